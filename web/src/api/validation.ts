import type { Diagnostic } from "../common/errors.ts";
import { formatCount, formatList } from "../common/format.ts";
import { attachState } from "../common/state.ts";
import { zipToRecord } from "../common/values.ts";
import type { Design } from "../design/design.ts";
import { type Cases, concatenateCases } from "../report/cases.ts";
import type { Criterion } from "../report/criteria.ts";
import { averageMetrics, computeMetrics, type Metrics } from "../report/metrics.ts";
import { summarizeValidation } from "../report/validation.ts";
import { Fit } from "./fit.ts";

export interface FoldResult {
  /** The table's rows that were held out. */
  rows: Int32Array;
  /** Of those rows, under the fold's model and under its null model. */
  cases: Cases;
  baselineCases: Cases;
  variables: Set<string>;
  diagnostics: readonly Diagnostic[];
}

/** For the rows that a fit leaves out, but that are scored when they are held out. */
const SCORED_ROW_MESSAGES: Record<string, (rows: number[]) => string> = {
  INCOMPLETE_ROWS: (rows) =>
    `The fits leave out ${formatCount(rows.length, "row")} with missing values. When held out they are scored, with the fitted mean in each missing cell.`,
  OUTLIER_ROWS: (rows) =>
    `The fits leave out ${formatCount(rows.length, "row")} as outliers (${formatList(rows)}). When held out they are scored, and may dominate the error. Check them.`,
};

function diagnoseScoredRows(folds: FoldResult[]): Diagnostic[] {
  return Object.entries(SCORED_ROW_MESSAGES).flatMap(([code, createMessage]) => {
    const [rowSet, columnSet] = [new Set<number>(), new Set<string>()];
    for (const diagnostic of folds.flatMap(({ diagnostics }) => diagnostics)) {
      if (diagnostic.code !== code) continue;
      for (const row of diagnostic.rows ?? []) rowSet.add(row);
      for (const column of diagnostic.columns ?? []) columnSet.add(column);
    }
    const rows = [...rowSet].sort((a, b) => a - b);
    return rows.length > 0
      ? [{ code, message: createMessage(rows), columns: [...columnSet], rows }]
      : [];
  });
}

/** Each case's row or cluster. Undefined if only the folds are independent units. */
function listUnits(
  { rows, rowGroups, rowValues }: Design,
  folds: FoldResult[],
): Int32Array | undefined {
  const units = new Int32Array(folds.flatMap((fold) => Array.from(fold.rows)));
  if (!rowGroups) return rowValues.frequencies?.some((count) => count > 1) ? undefined : units;
  if (rowGroups.kind === "time") return undefined;
  const clusters = new Map(Array.from(rows, (row, i) => [row, rowGroups.indices[i]]));
  return units.map((row) => clusters.get(row) as number);
}

function scoreRepeats(
  design: Design,
  repeats: FoldResult[][],
  field: "cases" | "baselineCases",
): Metrics {
  return averageMetrics(
    repeats.map((folds) =>
      computeMetrics(concatenateCases(folds.map((fold) => fold[field])), listUnits(design, folds)),
    ),
  );
}

/** By row of the table. A row of several observations can be in several folds, and gets their mean. */
function scatterPredictions(
  folds: FoldResult[],
  rowCount: number,
  seriesIndex: number,
): Float64Array {
  const predictions = new Float64Array(rowCount).fill(Number.NaN);
  const totalWeights = new Float64Array(rowCount);
  for (const { rows, cases } of folds) {
    const { predicted } = cases.series[seriesIndex];
    for (const [i, row] of rows.entries()) {
      totalWeights[row] += cases.weights[i];
      const fraction = cases.weights[i] / totalWeights[row];
      predictions[row] =
        fraction === 1
          ? predicted[i]
          : predictions[row] + fraction * (predicted[i] - predictions[row]);
    }
  }
  return predictions;
}

/** How well the model that `select` returns predicts rows that it has not seen. */
export class Validation extends Fit {
  /** The criterion whose model was scored. */
  readonly criterion: Criterion;
  readonly folds: number;
  readonly repeats: number;
  /** By name, averaged over the repeats. */
  readonly metrics: Metrics;
  /** The same for the null model, which has the intercept, any offset and the forced variables. */
  readonly baseline: Metrics;
  /** For each row of the data, its prediction when held out in the first repeat; NaN if it has no response. */
  readonly predictions: Float64Array;
  /** For multinomial: by class, its probability in each row. `predictions` has that of the observed class. */
  declare readonly classProbabilities?: Record<string, Float64Array>;
  /** For each row, its fold in the first repeat, counted from 1; 0 if it has no response. */
  readonly foldIds: Int32Array;
  /** By variable, the fraction of the folds whose model has it. */
  readonly frequency: Record<string, number>;
  /** @internal */
  declare private readonly getState: () => { cases: Cases };

  /** `repeats` has the folds of each repeat. @internal */
  constructor(design: Design, criterion: Criterion, repeats: FoldResult[][]) {
    const [firstRepeat] = repeats;
    const folds = repeats.flat();
    super(
      { ...design, diagnostics: [...design.diagnostics, ...diagnoseScoredRows(folds)] },
      { diagnostics: [] },
    );
    this.criterion = criterion;
    this.folds = firstRepeat.length;
    this.repeats = repeats.length;
    this.metrics = scoreRepeats(design, repeats, "cases");
    this.baseline = scoreRepeats(design, repeats, "baselineCases");
    const { rowCount } = design.table;
    const columns = firstRepeat[0].cases.series.map((_, k) =>
      scatterPredictions(firstRepeat, rowCount, k),
    );
    this.predictions = columns[0];
    if (design.classes) {
      this.classProbabilities = zipToRecord(design.classes, columns);
      this.predictions = columns[0].slice();
      for (const [i, row] of design.rows.entries())
        this.predictions[row] = columns[design.y[i]][row];
    }
    this.foldIds = new Int32Array(rowCount);
    for (const [fold, { rows }] of firstRepeat.entries())
      for (const row of rows) this.foldIds[row] ||= fold + 1;
    const counts = new Map(design.variables.map(({ name }) => [name, 0]));
    for (const { variables } of folds)
      for (const name of variables) counts.set(name, (counts.get(name) ?? 0) + 1);
    this.frequency = Object.fromEntries(
      Array.from(counts, ([name, count]) => [name, count / folds.length]),
    );
    attachState(this, { cases: concatenateCases(firstRepeat.map(({ cases }) => cases)) });
  }

  /** Those of the first repeat. @internal */
  getCases(): Cases {
    return this.getState().cases;
  }

  /** The metrics beside the null model's, and how often each variable was chosen. */
  summary(): string {
    return summarizeValidation(this);
  }
}
