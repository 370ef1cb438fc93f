import type { Diagnostic } from "../common/errors.ts";
import { formatCount, formatNumber } from "../common/format.ts";
import type { Measures } from "../engine/jobs.ts";
import { FAMILIES, type Family } from "../family/families.ts";
import { formatSummary } from "./summary.ts";
import { formatTextTable } from "./text-table.ts";

const SELECTION_MEASURES = ["correct", "contained", "significant", "size"] as const;

export interface SimulationReport {
  family: Family;
  rowCount: number;
  replicates: number;
  results: Record<string, Measures & { standardError: Measures }>;
  diagnostics: readonly Diagnostic[];
}

export function summarizeSimulation(study: SimulationReport): string {
  const table = formatTextTable({
    head: ["", ...SELECTION_MEASURES, FAMILIES[study.family].labels.simulationError],
    rows: Object.entries(study.results).map(([name, { standardError, ...means }]) => [
      name,
      ...SELECTION_MEASURES.map(
        (measure) => `${means[measure].toFixed(2)} (${standardError[measure].toFixed(2)})`,
      ),
      `${formatNumber(means.error, 3)} (${formatNumber(standardError.error, 2)})`,
    ]),
  });
  const heading = `${formatCount(study.replicates, "data set")} (${study.family}) of ${formatCount(study.rowCount, "row")}`;
  return formatSummary([heading, table], study.diagnostics);
}
