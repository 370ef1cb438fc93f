// Observations beside their predictions, from which metrics and diagnostic figures are computed.
import { gatherRows } from "../common/values.ts";
import type { HazardCurve } from "../design/baseline-hazard.ts";
import type { Design } from "../design/design.ts";
import { FAMILIES } from "../family/families.ts";
import { applySoftmax } from "../family/links.ts";
import { listTermsByPredictor, type Model } from "../model/model.ts";
import { computeCumulativeHazard } from "../model/survival.ts";
import type { TermSource } from "../terms/term-encoder.ts";
import { createAccumulator } from "../terms/terms.ts";

/** The response of some rows, as the core takes it. */
export type Outcomes = Pick<Design, "y" | "status" | "strata" | "classes" | "rowValues">;

/** One predicted quantity. */
export interface Series {
  /** For multinomial, the class. */
  name?: string;
  /** A number, a proportion of trials, or the indicator of a class or an event. */
  observed: Float64Array;
  predicted: Float64Array;
  /**
   * The linear predictor less its value for the average fitted row. Models of different folds rank
   * rows by it alike, whereas their intercepts differ against the held-out rows.
   */
  scores: Float64Array;
}

/** A row of a Cox model. It is at risk on (start, time]. */
export interface Duration {
  start: number;
  time: number;
  stratum: number;
  /** The linear predictor, and the model's curve for the stratum, if it has one. */
  eta: number;
  curve: HazardCurve | undefined;
}

export interface Cases {
  /** The model, or one of the folds' models, for its family and labels. */
  model: Model;
  isHeldOut: boolean;
  /** Each case's weight times its number of observations. */
  weights: Float64Array;
  /** Each case's number of observations. */
  counts: Float64Array;
  /** Each case's trials, which are among its observations. */
  trials: Float64Array;
  /** Empty unless the family is cox. */
  durations: Duration[];
  /** Each case's fold, from 0. */
  folds: Float64Array;
  series: Series[];
}

/** A metric as a function of the cases' weights. It is NaN where it is undefined. */
export type WeightedMetric = (weights: Float64Array) => number;

/** The outcomes at the increasing indices `rows`, with `counts` as their frequencies. */
export function gatherOutcomes(
  { y, status, strata, classes, rowValues }: Outcomes,
  rows: Int32Array,
  counts: Float64Array,
): Outcomes {
  const entries = Object.entries(rowValues).map(([name, values]) => [
    name,
    gatherRows(values, rows),
  ]);
  return {
    y: gatherRows(y, rows),
    status: status && gatherRows(status, rows),
    strata: strata && { ...strata, indices: gatherRows(strata.indices, rows) },
    classes,
    rowValues: { ...Object.fromEntries(entries), frequencies: counts },
  };
}

function listDurations(
  model: Model,
  eta: Float64Array,
  { y, strata, rowValues }: Outcomes,
): Duration[] {
  const fitted = model.toJSON().baseline?.curves ?? [];
  const curvesByKey = new Map(fitted.map((curve) => [JSON.stringify(curve.stratum), curve]));
  const curves = (strata?.labels ?? [[]]).map((labels) => curvesByKey.get(JSON.stringify(labels)));
  return Array.from(y, (time, i) => {
    const stratum = strata?.indices[i] ?? 0;
    return {
      start: rowValues.start?.[i] ?? -Infinity,
      time,
      stratum,
      eta: eta[i],
      curve: curves[stratum],
    };
  });
}

function createSeries(model: Model, predictions: Float64Array[], outcomes: Outcomes): Series[] {
  const {
    y,
    status,
    classes,
    rowValues: { trials },
  } = outcomes;
  if (classes) {
    return classes.map((name, k) => {
      // A fold's model lacks a class whose rows are all held out.
      const predicted = predictions[model.classes?.indexOf(name) ?? -1] ?? y.map(() => 0);
      return {
        name,
        observed: y.map((value) => Number(value === k)),
        predicted,
        scores: predicted,
      };
    });
  }
  const [eta] = predictions;
  const center = model
    .toJSON()
    .terms.reduce((sum, term) => sum + term.coefficient * term.fill, model.intercept);
  return [
    {
      observed: status ?? (trials ? y.map((successes, i) => successes / trials[i]) : y),
      predicted: FAMILIES[model.family].predict(eta, model.link),
      scores: eta.map((value) => value - center),
    },
  ];
}

/** `predictions` has the model's linear predictor, or the probability of each of its classes. */
export function createCases(
  model: Model,
  predictions: Float64Array[],
  outcomes: Outcomes,
  isHeldOut: boolean,
): Cases {
  const { y, status, rowValues } = outcomes;
  const trials = rowValues.trials ?? y.map(() => 1);
  const counts = trials.map((count, i) => count * (rowValues.frequencies?.[i] ?? 1));
  return {
    ...{ model, isHeldOut, counts, trials },
    weights: counts.map((count, i) => count * (rowValues.weights?.[i] ?? 1)),
    durations: status ? listDurations(model, predictions[0], outcomes) : [],
    folds: y.map(() => 0),
    series: createSeries(model, predictions, outcomes),
  };
}

function concatenateArrays(parts: Float64Array[]): Float64Array {
  const joined = new Float64Array(parts.reduce((sum, { length }) => sum + length, 0));
  let start = 0;
  for (const part of parts) {
    joined.set(part, start);
    start += part.length;
  }
  return joined;
}

/** Each of `parts` becomes a fold. */
export function concatenateCases(parts: Cases[]): Cases {
  const [first] = parts;
  const join = (getValues: (cases: Cases) => Float64Array): Float64Array =>
    concatenateArrays(parts.map(getValues));
  return {
    ...first,
    weights: join(({ weights }) => weights),
    counts: join(({ counts }) => counts),
    folds: concatenateArrays(parts.map(({ folds }, fold) => folds.map(() => fold))),
    trials: join(({ trials }) => trials),
    durations: parts.flatMap(({ durations }) => durations),
    series: first.series.map((series, k) => ({
      ...series,
      observed: join((cases) => cases.series[k].observed),
      predicted: join((cases) => cases.series[k].predicted),
      scores: join((cases) => cases.series[k].scores),
    })),
  };
}

/** The cases of the rows that `model` was fitted to. */
export function createFittedCases(model: Model, sample: TermSource, outcomes: Outcomes): Cases {
  const { offset, exposure } = outcomes.rowValues;
  const saved = model.toJSON();
  const { intercept, classIntercepts = [intercept] } = saved;
  const predictors = listTermsByPredictor(saved).map((terms, k) => {
    const eta = outcomes.y.map(
      (_, row) => classIntercepts[k] + (offset?.[row] ?? 0) + Math.log(exposure?.[row] ?? 1),
    );
    createAccumulator(terms)(sample, eta);
    return eta;
  });
  return createCases(model, saved.classes ? applySoftmax(predictors) : predictors, outcomes, false);
}

/** For cox: the number of events that the model expects of each case while it is at risk. */
export function computeExpectedEvents({ durations }: Cases): Float64Array {
  return Float64Array.from(
    durations,
    ({ curve, eta, start, time }) =>
      computeCumulativeHazard(curve, eta, time) - computeCumulativeHazard(curve, eta, start),
  );
}
