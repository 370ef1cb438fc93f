// One source column's effect along its values, with the column's distribution.
import { RiataError } from "../common/errors.ts";
import { formatValue, suggestName } from "../common/format.ts";
import { createMemberValidator } from "../common/validators.ts";
import { formatLevel } from "../terms/categorical.ts";
import { computeQuantiles } from "../terms/quantiles.ts";
import type { Sample } from "../terms/term-encoder.ts";
import { listSourceColumns } from "../terms/terms.ts";
import {
  type Contrast,
  countLevels,
  createContrasts,
  findRange,
  spaceEvenly,
  type Weights,
} from "./contrasts.ts";
import {
  type EffectContext,
  estimateContrast,
  getLevels,
  getRatioName,
  getReferenceLevel,
  listPredictors,
  type Uncertainty,
} from "./effects.ts";

export interface PartialEffectPoint {
  /** A number, or a level. */
  value: number | string;
  /** The change in the linear predictor from the reference. */
  estimate: number;
  lower?: number;
  upper?: number;
  /** Of a level. */
  rowCount?: number;
}

export interface PartialEffect {
  variable: string;
  response: string;
  /** For multinomial: the effect is on the odds of `class` against `referenceClass`. */
  class?: string;
  referenceClass?: string;
  /** The median, or the reference level. */
  reference: number | string;
  /** The name of exp(estimate), where the link makes that a ratio. */
  ratioName?: string;
  /** The columns that it interacts with. The effect is that at their means. */
  averagedOver: string[];
  points: PartialEffectPoint[];
  /** The coverage of the points' intervals, if they have any. */
  intervalLevel?: number;
  /** Of a numeric column, over the range of `points`. Empty for a categorical one. */
  histogram: { from: number; to: number; rowCount: number }[];
}

const POINT_COUNT = 61;
const BIN_COUNT = 30;
/** The fraction of the rows at each end that a curve does not cover. */
const TAIL_FRACTION = 0.005;

/** Integers of a short range get a bin each. */
function createHistogram(
  { frequencies }: Sample,
  values: Float64Array,
  [min, max]: [number, number],
): PartialEffect["histogram"] {
  const isInteger = values.every((value) => !(value % 1));
  const width = isInteger ? Math.ceil((max - min + 1) / BIN_COUNT) : (max - min) / BIN_COUNT;
  const start = isInteger ? Math.floor(min) - 0.5 : min;
  const bins = Array.from({ length: Math.ceil((max - start) / width - 1e-9) }, (_, i) => ({
    from: start + i * width,
    to: start + (i + 1) * width,
    rowCount: 0,
  }));
  for (const [row, value] of values.entries()) {
    const bin = bins[Math.min(Math.floor((value - start) / width), bins.length - 1)];
    if (bin && value <= max) bin.rowCount += frequencies?.[row] ?? 1;
  }
  return bins;
}

/** Returns the effect without intervals, and the contrast of each of its points. */
export function createPartialEffect(
  context: EffectContext,
  variable: string,
  className?: string,
): { effect: PartialEffect; contrasts: Contrast[] } {
  const predictors = listPredictors(context);
  const classNames = predictors.flatMap(({ classFields }) => classFields.class ?? []);
  if (className !== undefined) createMemberValidator(classNames)(className, "class");
  const predictor = predictors[className === undefined ? 0 : classNames.indexOf(className)];
  const toContrast = (weights: Weights): Contrast => ({
    weights,
    classIndices: predictor.classIndices,
  });
  const { terms, sample, model } = context;
  const indices = [...terms.keys()].filter((j) => listSourceColumns([terms[j]]).includes(variable));
  if (indices.length === 0) {
    const message = `The model has no column ${formatValue(variable)}. ${suggestName(String(variable), listSourceColumns(terms))}`;
    throw new RiataError("UNKNOWN_COLUMN", message.trim(), { columns: [String(variable)] });
  }
  const ratioName = getRatioName(model);
  const description = {
    variable,
    response: model.response,
    ...predictor.classFields,
    ...(ratioName && { ratioName }),
    averagedOver: listSourceColumns(indices.map((j) => terms[j])).filter(
      (name) => name !== variable,
    ),
  };
  const estimate = (weights: Weights): number => estimateContrast(predictor, weights) ?? 0;

  const levels = getLevels(context, variable);
  if (levels) {
    const reference = getReferenceLevel(context, variable);
    const contrasts = createContrasts(terms, indices, variable, reference, levels);
    const counts = countLevels(sample, variable);
    const points = levels.map((level, i) => ({
      value: formatLevel(level),
      estimate: estimate(contrasts[i]),
      rowCount: counts.get(level),
    }));
    return {
      effect: { ...description, reference: formatLevel(reference), points, histogram: [] },
      contrasts: contrasts.map(toContrast),
    };
  }
  const observed = sample.getNumbers(variable);
  const range = findRange(sample, variable, TAIL_FRACTION);
  // The deciles resolve the curve where a skewed column has most of its rows.
  const deciles = computeQuantiles(
    observed,
    [1, 2, 3, 4, 5, 6, 7, 8, 9].map((i) => i / 10),
    sample.frequencies,
  );
  const reference = deciles[4];
  const values = [...new Set([...spaceEvenly(range, POINT_COUNT), ...deciles])].sort(
    (a, b) => a - b,
  );
  const contrasts = createContrasts(terms, indices, variable, reference, values);
  const points = values.map((value, i) => ({ value, estimate: estimate(contrasts[i]) }));
  const histogram = createHistogram(sample, observed, range);
  return {
    effect: { ...description, reference, points, histogram },
    contrasts: contrasts.map(toContrast),
  };
}

export function addIntervals(effect: PartialEffect, uncertainties?: Uncertainty[]): PartialEffect {
  const points = effect.points.map((point, i) => {
    const { lower, upper } = uncertainties?.[i] ?? {};
    return lower === undefined ? point : { ...point, lower, upper };
  });
  const intervalLevel = uncertainties?.find(
    (uncertainty) => uncertainty.intervalLevel,
  )?.intervalLevel;
  return { ...effect, points, ...(intervalLevel && { intervalLevel }) };
}
