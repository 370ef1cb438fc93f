// The cumulative baseline hazard of a Cox model, by Breslow's estimator or its form for Efron's ties.
import type { TextFormat } from "../table/format.ts";
import { computeMean } from "../terms/term-encoder.ts";
import { createAccumulator, type ModelTerm } from "../terms/terms.ts";
import type { Design } from "./design.ts";

export interface HazardCurve {
  /** The level of each of `strataColumns`. */
  stratum: string[];
  /** The distinct event times, in increasing order. */
  times: number[];
  /** At each of them, for a row whose linear predictor is 0. */
  cumulativeHazard: number[];
}

export interface Baseline {
  /** The name of the status column. */
  status: string;
  strataColumns: { name: string; format: TextFormat }[];
  curves: HazardCurve[];
}

/** The intercept makes the fitted rows' mean linear predictor 0. */
export type BaselineEstimator = (terms: ModelTerm[]) => { intercept: number; baseline: Baseline };

/** Beyond this, the hazard of a row, or of all others, is negligible. */
const MAX_PREDICTOR = 600;
/** More tied events than this are summed by the midpoint rule. Only frequencies give that many. */
const MAX_TIE_TERMS = 1e6;

/** One stratum. Its row i is at risk at the times with indices from begins[i] to ends[i] − 1. */
interface Stratum {
  rows: number[];
  times: Float64Array;
  begins: number[];
  ends: number[];
}

/** The number of the sorted `values` that are at most `limit`. */
export function countAtMost(values: ArrayLike<number>, limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function listStrata({ y, status, strata, rowValues: { start } }: Design): Stratum[] {
  const rowLists = Array.from({ length: strata?.labels.length ?? 1 }, (): number[] => []);
  for (let row = 0; row < y.length; row++) rowLists[strata?.indices[row] ?? 0].push(row);
  return rowLists.map((rows) => {
    const eventTimes = new Float64Array(rows.filter((row) => status?.[row]).map((row) => y[row]));
    const times = eventTimes.sort().filter((time, i) => time !== eventTimes[i - 1]);
    const begins = rows.map((row) => (start ? countAtMost(times, start[row]) : 0));
    return { rows, times, begins, ends: rows.map((row) => countAtMost(times, y[row])) };
  });
}

/** The sum of `risks` over each risk set. A segment tree avoids subtraction, which would cancel. */
function sumRiskSets({ rows, times, begins, ends }: Stratum, risks: Float64Array): Float64Array {
  const size = times.length;
  const tree = new Float64Array(2 * size);
  for (const [i, row] of rows.entries()) {
    for (let begin = size + begins[i], end = size + ends[i]; begin < end; begin >>= 1, end >>= 1) {
      if (begin & 1) tree[begin++] += risks[row];
      if (end & 1) tree[--end] += risks[row];
    }
  }
  for (let node = 2; node < 2 * size; node++) tree[node] += tree[node >> 1];
  return tree.subarray(size);
}

function computeCumulativeHazard(design: Design, stratum: Stratum, risks: Float64Array): number[] {
  const { status, sample, rowValues, options } = design;
  const [weights, tiedRisks, counts] = [0, 0, 0].map(() => new Float64Array(stratum.times.length));
  for (const [i, row] of stratum.rows.entries()) {
    if (!status?.[row]) continue;
    const t = stratum.ends[i] - 1;
    weights[t] += sample.weights[row];
    tiedRisks[t] += risks[row];
    counts[t] += rowValues.frequencies?.[row] ?? 1;
  }
  let cumulative = 0;
  return Array.from(sumRiskSets(stratum, risks), (total, t) => {
    const count = options.ties === "breslow" ? 1 : counts[t];
    const termCount = Math.min(count, MAX_TIE_TERMS);
    for (let l = 0; l < termCount; l++) {
      const fraction = (l + 0.5) / termCount - 0.5 / count;
      cumulative += weights[t] / termCount / (total - fraction * tiedRisks[t]);
    }
    return cumulative;
  });
}

/** Undefined unless the response is a duration. The estimator keeps a reference to `design`. */
export function createBaselineEstimator(design: Design): BaselineEstimator | undefined {
  const { status } = design.options;
  if (status === undefined) return undefined;
  const fitted = { ...design, options: { ...design.options } };
  const { sample, rowValues } = fitted;
  const strata = listStrata(fitted);
  const strataColumns = (design.strata?.columns ?? []).map(({ name, format }) => ({
    name,
    format,
  }));
  return (terms) => {
    const eta = rowValues.offset?.slice() ?? new Float64Array(sample.rowCount);
    createAccumulator(terms)(sample, eta);
    const intercept = 0 - computeMean(eta, sample.weights);
    const risks = eta.map((value, row) => {
      const predictor = Math.max(-MAX_PREDICTOR, Math.min(value + intercept, MAX_PREDICTOR));
      return sample.weights[row] * Math.exp(predictor);
    });
    const curves = strata.map((stratum, index) => ({
      stratum: fitted.strata?.labels[index] ?? [],
      times: Array.from(stratum.times),
      cumulativeHazard: computeCumulativeHazard(fitted, stratum, risks),
    }));
    return { intercept, baseline: { status, strataColumns, curves } };
  };
}
