import { formatNumber } from "../common/format.ts";
import { type FitReport, formatFitSummary } from "./summary.ts";
import { formatTextTable } from "./text-table.ts";

const PATH_ROW_COUNT = 10;

export interface BridgeReport extends FitReport {
  exponent: number;
  path: { lambda: Float64Array; size: Int32Array; deviance: Float64Array };
}

export function summarizeBridge(fit: BridgeReport): string {
  const { lambda, size, deviance } = fit.path;
  const stride = Math.ceil(lambda.length / PATH_ROW_COUNT);
  const rows = [...lambda.keys()]
    .filter((k) => k % stride === 0 || k === lambda.length - 1)
    .map((k) => [formatNumber(lambda[k]), String(size[k]), formatNumber(deviance[k])]);
  const table = formatTextTable({ head: ["λ", "terms", "deviance"], rows });
  return formatFitSummary(fit, [`Bridge estimates with exponent ${fit.exponent}:\n${table}`]);
}
