// How well the chosen model predicts rows that it has not seen.
import { formatCount, formatNumber } from "../../common/format.ts";
import type { MetricName } from "../../family/family-spec.ts";
import type { Validation } from "../../index.ts";
import { getCriterionLabel } from "../../report/criteria.ts";
import { createMetricTable } from "../../report/validation.ts";
import { type Child, h, renderHint } from "../dom.ts";
import { adaptMessage } from "../messages.ts";
import { renderTaskProgress } from "../status.ts";
import { renderTable } from "../tables.ts";
import type { View, ViewContext } from "./view.ts";

interface MetricLabel {
  label: string;
  /** Its value for a perfect model. By default 0. */
  perfect?: number;
}

/** The first of these that a family has heads the answer. */
const METRIC_LABELS: Record<MetricName, MetricLabel> = {
  auc: { label: "AUC", perfect: 1 },
  concordance: { label: "concordance", perfect: 1 },
  r2: { label: "R²", perfect: 1 },
  accuracy: { label: "accuracy", perfect: 1 },
  deviance: { label: "mean deviance" },
  rmse: { label: "RMS error" },
  mae: { label: "mean abs. error" },
  brier: { label: "Brier score" },
  logLoss: { label: "log loss" },
  calibrationSlope: { label: "calibration slope", perfect: 1 },
};

function formatMetric(value: number): string {
  if (Math.abs(value) >= 10) return formatNumber(value, 3).replace("-", "−");
  return (Math.abs(value) < 0.005 ? 0 : value).toFixed(2).replace("-", "−");
}

function renderHeadline(
  { metrics, baseline, criterion, folds }: Validation,
  hasForced: boolean,
): Child {
  const name = (Object.keys(METRIC_LABELS) as MetricName[]).find((other) => metrics[other]);
  const metric = name && metrics[name];
  if (!metric || !baseline[name]) return renderHint("These rows give no measure of it.");
  const { label, perfect = 0 } = METRIC_LABELS[name];
  const nullEstimate = baseline[name].estimate;
  const nullModel = hasForced ? "only the forced variables" : "no variable";
  const gain = Math.abs(nullEstimate - perfect) - Math.abs(metric.estimate - perfect);
  const comparison = `${formatMetric(nullEstimate)} with ${nullModel}`;
  const verdict =
    gain > metric.standardError
      ? `It is ${comparison}, and ${perfect} if perfect.`
      : `That is not clearly better than the ${comparison}.`;
  return [
    h(
      "p",
      { class: "metric" },
      h("b", {}, `${label} ${formatMetric(metric.estimate)}`),
      Number.isFinite(metric.standardError) && ` ± ${formatMetric(metric.standardError)}`,
    ),
    h(
      "p",
      {},
      `${verdict} The choice by ${getCriterionLabel(criterion)} was repeated in ${formatCount(folds, "fold")}.`,
    ),
  ];
}

/** The progress of the validation, or why it failed. The analysis stands without it. */
export function renderValidationStatus({ analysis, tasks }: ViewContext): Child {
  const error = tasks.validation?.error;
  if (error) return renderHint(`It could not be measured. ${adaptMessage(error.message)}`);
  if (!tasks.validation) return renderHint("It is measured once the probabilities are known.");
  return renderTaskProgress(analysis, "validation");
}

export const renderPerformance: View = (context) => {
  const { validation, state } = context;
  return [
    h("h3", {}, "Prediction of new rows"),
    validation
      ? renderHeadline(validation, Boolean(state.roles.force?.length))
      : renderValidationStatus(context),
    validation?.diagnostics
      .filter(({ code }) => code === "OUTLIER_ROWS")
      .map(({ message }) => h("p", {}, message)),
  ];
};

export function renderMetricTable(validation: Validation): HTMLElement {
  const { head, rows } = createMetricTable(validation);
  return renderTable({
    label: "Held-out performance",
    className: "metrics",
    head: ["± 1 s.e.", ...head.slice(1)],
    items: rows,
    renderRow: ([name, ...cells]) => [METRIC_LABELS[name as MetricName].label, ...cells],
  });
}
