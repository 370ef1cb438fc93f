import { formatCount, formatNumber } from "../common/format.ts";
import type { MetricName } from "../family/family-spec.ts";
import type { Criterion } from "./criteria.ts";
import type { Metric, Metrics } from "./metrics.ts";
import { type FitReport, formatFitSummary, joinLines, MAX_VARIABLE_ROWS } from "./summary.ts";
import { formatTextTable, type TextTable } from "./text-table.ts";

export interface ValidationReport extends FitReport {
  criterion: Criterion;
  folds: number;
  repeats: number;
  metrics: Metrics;
  baseline: Metrics;
  frequency: Record<string, number>;
}

const formatEstimate = (value: number): string => formatNumber(value, Math.abs(value) < 1 ? 3 : 4);

/** The estimate, and its standard error to the same decimal. */
function formatMetric(metric: Metric | undefined): string {
  if (!metric) return "";
  const { estimate, standardError } = metric;
  const magnitude = Math.abs(estimate);
  const isPlain = magnitude < 1e7 && (magnitude >= 0.01 || magnitude === 0);
  if (!isPlain) return `${formatEstimate(estimate)} ± ${formatNumber(standardError, 2)}`;
  const decimalCount = formatEstimate(estimate).split(".")[1]?.length ?? 0;
  return `${formatEstimate(estimate)} ± ${standardError.toFixed(decimalCount)}`;
}

export function createMetricTable({ metrics, baseline }: ValidationReport): TextTable {
  return {
    head: ["", "chosen model", "null model"],
    rows: (Object.keys(metrics) as MetricName[]).map((name) => [
      name,
      formatMetric(metrics[name]),
      formatMetric(baseline[name]),
    ]),
  };
}

export function summarizeValidation(validation: ValidationReport): string {
  const { criterion, folds, repeats, frequency } = validation;
  const repetition = repeats > 1 ? `, repeated ${repeats} times` : "";
  const chosen = Object.entries(frequency)
    .filter(([, proportion]) => proportion > 0)
    .sort(([, a], [, b]) => b - a);
  const frequencyTable = formatTextTable({
    head: ["", "chosen in folds"],
    rows: chosen
      .slice(0, MAX_VARIABLE_ROWS)
      .map(([name, proportion]) => [name, proportion.toFixed(2)]),
  });
  const omitted = chosen.slice(MAX_VARIABLE_ROWS);
  return formatFitSummary(validation, [
    `Held-out performance of ${criterion} in ${formatCount(folds, "fold")}${repetition}, ± one standard error:\n${formatTextTable(createMetricTable(validation))}`,
    joinLines([
      chosen.length > 0 ? frequencyTable : "No fold chose a variable.",
      omitted.length > 0 &&
        `The next ${formatCount(omitted.length, "variable")}: at most ${omitted[0][1].toFixed(2)}.`,
    ]),
  ]);
}
