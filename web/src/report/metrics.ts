// Measures of predictive performance. Each is a function of the cases' weights, so that the
// jackknife can leave out a fold by setting its weights to 0.
import { FAMILIES } from "../family/families.ts";
import type { MetricName } from "../family/family-spec.ts";
import type { Cases, WeightedMetric } from "./cases.ts";
import { createAucMetric, createConcordanceMetric } from "./ranking.ts";

export interface Metric {
  estimate: number;
  standardError: number;
}
export type Metrics = Partial<Record<MetricName, Metric>>;

/** Probabilities are kept this far from 0 and 1, so that a log loss is finite. */
const MIN_PROBABILITY = 1e-15;
const TIE_TOLERANCE = 1e-9;
const MAX_JACKKNIFE_GROUP_COUNT = 40;

function computeWeightedMean(values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    if (weights[i] === 0) continue;
    sum += weights[i] * values[i];
    total += weights[i];
  }
  return sum / total;
}

/** The mean over cases of `computeLoss`, summed over the series. */
function averageLoss(
  { series }: Cases,
  computeLoss: (observed: number, predicted: number) => number,
): WeightedMetric {
  const losses = series[0].observed.map((_, i) =>
    series.reduce(
      (sum, { observed, predicted }) => sum + computeLoss(observed[i], predicted[i]),
      0,
    ),
  );
  return (weights) => computeWeightedMean(losses, weights);
}

const averageSquaredError = (cases: Cases): WeightedMetric =>
  averageLoss(cases, (observed, predicted) => (observed - predicted) ** 2);

/** The cases with a series for each class: a binomial model's has only that of the event. */
function addComplement(cases: Cases): Cases {
  const [first, ...others] = cases.series;
  if (others.length > 0) return cases;
  const [observed, predicted] = [first.observed, first.predicted].map((values) =>
    values.map((value) => 1 - value),
  );
  return { ...cases, series: [first, { ...first, observed, predicted }] };
}

const computeLogLoss = (observed: number, predicted: number): number =>
  -observed * Math.log(Math.max(predicted, MIN_PROBABILITY));

/** The slope of the logistic regression of `observed` on `x`, by Newton's method with step halving. */
function fitLogisticSlope(observed: Float64Array, x: Float64Array, weights: Float64Array): number {
  const MAX_ITERATIONS = 60;
  const TOLERANCE = 1e-9;
  let [intercept, slope, interceptStep, slopeStep, minLoss] = [0, 0, 0, 0, Infinity];
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    let [loss, g0, g1, h00, h01, h11] = [0, 0, 0, 0, 0, 0];
    for (let i = 0; i < x.length; i++) {
      const eta = intercept + interceptStep + (slope + slopeStep) * x[i];
      const mean = 1 / (1 + Math.exp(-eta));
      const residual = weights[i] * (observed[i] - mean);
      const information = weights[i] * mean * (1 - mean);
      loss +=
        weights[i] * (Math.max(eta, 0) - Math.log(Math.max(mean, 1 - mean)) - observed[i] * eta);
      g0 += residual;
      g1 += residual * x[i];
      h00 += information;
      h01 += information * x[i];
      h11 += information * x[i] * x[i];
    }
    if (!(loss <= minLoss * (1 + TOLERANCE))) {
      interceptStep /= 2;
      slopeStep /= 2;
      continue;
    }
    [intercept, slope, minLoss] = [intercept + interceptStep, slope + slopeStep, loss];
    const determinant = h00 * h11 - h01 * h01;
    if (!(determinant > TOLERANCE * h00 * h11)) break;
    interceptStep = (h11 * g0 - h01 * g1) / determinant;
    slopeStep = (h00 * g1 - h01 * g0) / determinant;
    if (Math.abs(slopeStep) <= TOLERANCE * (1 + Math.abs(slope))) return slope + slopeStep;
  }
  return Number.NaN;
}

/** The scores as log odds: unchanged for the logit link, and otherwise about the pooled center. */
function toLogOdds({ model, series: [{ scores, predicted }] }: Cases): Float64Array {
  if (model.link === "logit" || scores.every((score) => score === 0)) return scores;
  return predicted.map(
    (probability) => computeLogLoss(1, 1 - probability) - computeLogLoss(1, probability),
  );
}

const METRICS: Record<MetricName, (cases: Cases) => WeightedMetric> = {
  rmse(cases) {
    const computeError = averageSquaredError(cases);
    return (weights) => Math.sqrt(computeError(weights));
  },
  mae: (cases) => averageLoss(cases, (observed, predicted) => Math.abs(observed - predicted)),
  r2(cases) {
    const computeError = averageSquaredError(cases);
    const [{ observed }] = cases.series;
    return (weights) => {
      const mean = computeWeightedMean(observed, weights);
      const squares = observed.map((value) => (value - mean) ** 2);
      return 1 - computeError(weights) / computeWeightedMean(squares, weights);
    };
  },
  deviance(cases) {
    const { computeDeviance } = FAMILIES[cases.model.family];
    return averageLoss(
      cases,
      (observed, predicted) => computeDeviance?.(observed, predicted, cases.model) ?? Number.NaN,
    );
  },
  auc: (cases) => createAucMetric(cases, cases.series[0]),
  brier: (cases) =>
    averageLoss(
      cases,
      (observed, predicted) => observed * (1 - predicted) ** 2 + (1 - observed) * predicted ** 2,
    ),
  logLoss: (cases) => averageLoss(addComplement(cases), computeLogLoss),
  calibrationSlope(cases) {
    const logOdds = toLogOdds(cases);
    return (weights) => fitLogisticSlope(cases.series[0].observed, logOdds, weights);
  },
  // Classes that tie for the largest probability share the credit.
  accuracy(cases) {
    const { series } = addComplement(cases);
    const credits = cases.weights.map((_, i) => {
      const max = Math.max(...series.map(({ predicted }) => predicted[i]));
      const best = series.filter(({ predicted }) => predicted[i] >= max - TIE_TOLERANCE);
      return best.reduce((sum, { observed }) => sum + observed[i], 0) / best.length;
    });
    return (weights) => computeWeightedMean(credits, weights);
  },
  concordance: createConcordanceMetric,
};

/** The standard error of the jackknife that deletes each group in turn. Undefined without two values. */
function computeJackknifeError(
  metric: WeightedMetric,
  weights: Float64Array,
  groups: Float64Array,
): number | undefined {
  const values = Array.from(new Set(groups), (group) =>
    metric(weights.map((weight, i) => (groups[i] === group ? 0 : weight))),
  ).filter(Number.isFinite);
  if (values.length < 2) return undefined;
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const sumOfSquares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return Math.sqrt(sumOfSquares * (1 - 1 / values.length));
}

/** Spreads consecutive integers as if at random, since a file may be sorted by its response. */
function hashInteger(value: number): number {
  const mixed = Math.imul(value ^ (value >>> 15), 0x9e3779b1);
  const remixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return (remixed ^ (remixed >>> 13)) >>> 0;
}

/**
 * The larger of two jackknives. That over folds sees how their models differ, but has few degrees
 * of freedom. That over groups of independent units is more precise, but takes the models as fixed.
 */
function computeStandardError(
  metric: WeightedMetric,
  { weights, folds }: Cases,
  units: Int32Array | undefined,
): number {
  const partitions = [folds, ...(units ? [Float64Array.from(units, hashInteger)] : [])];
  const errors = partitions.flatMap(
    (labels) =>
      computeJackknifeError(
        metric,
        weights,
        labels.map((label) => label % MAX_JACKKNIFE_GROUP_COUNT),
      ) ?? [],
  );
  return errors.length > 0 ? Math.max(...errors) : Infinity;
}

/** The family's metrics of one repeat. `units` has each case's row or cluster. An undefined metric is absent. */
export function computeMetrics(cases: Cases, units?: Int32Array): Metrics {
  const metrics: Metrics = {};
  for (const name of FAMILIES[cases.model.family].metrics) {
    const metric = METRICS[name](cases);
    const estimate = metric(cases.weights);
    if (Number.isNaN(estimate)) continue;
    metrics[name] = {
      estimate,
      standardError: computeStandardError(metric, cases, units),
    };
  }
  return metrics;
}

/** Repeats share their rows, so the standard error is the repeats' mean too, and does not shrink. */
export function averageMetrics(repeats: Metrics[]): Metrics {
  const metrics: Metrics = {};
  for (const name of Object.keys(METRICS) as MetricName[]) {
    const values = repeats.flatMap((repeat) => repeat[name] ?? []);
    if (values.length === 0) continue;
    const average = (field: keyof Metric): number =>
      values.reduce((sum, value) => sum + value[field], 0) / values.length;
    metrics[name] = { estimate: average("estimate"), standardError: average("standardError") };
  }
  return metrics;
}
