import { formatCount } from "../common/format.ts";
import type { ByCriterion, Criterion } from "./criteria.ts";
import { type FitReport, formatFitSummary, MAX_VARIABLE_ROWS } from "./summary.ts";
import { formatTextTable } from "./text-table.ts";

export interface BootstrapReport extends FitReport {
  selection: { variables: string[]; criterion: Criterion };
  criteria: Criterion[];
  replicates: number;
  frequency: ByCriterion<Record<string, number>>;
}

export function summarizeBootstrap(bootstrap: BootstrapReport): string {
  const { criteria, selection } = bootstrap;
  const getFrequency = (name: string, criterion = selection.criterion): number =>
    bootstrap.frequency[criterion]?.[name] ?? 0;
  const table = formatTextTable({
    head: ["", ...criteria],
    rows: selection.variables
      .toSorted((a, b) => getFrequency(b) - getFrequency(a))
      .slice(0, MAX_VARIABLE_ROWS)
      .map((name) => [
        name,
        ...criteria.map((criterion) => getFrequency(name, criterion).toFixed(2)),
      ]),
  });
  const omittedCount = selection.variables.length - MAX_VARIABLE_ROWS;
  return formatFitSummary(bootstrap, [
    `Proportion of ${formatCount(bootstrap.replicates, "resample")} in which each variable was chosen:\n${table}`,
    omittedCount > 0
      ? `${selection.criterion} chose the other ${formatCount(omittedCount, "variable")} no more often.`
      : "",
  ]);
}
