// Summaries of a fitted column, and contrasts between its values.
import type { CoefficientLayout } from "../design/coefficient-layout.ts";
import { createTermSource } from "../design/sample.ts";
import { MISSING_INDEX } from "../table/column.ts";
import { computeQuantiles } from "../terms/quantiles.ts";
import { computeMean, type Sample } from "../terms/term-encoder.ts";
import { encodePartialTerm, type Term } from "../terms/terms.ts";

/** The multiplier of each term's coefficient. */
export type Weights = [termIndex: number, weight: number][];

export interface Contrast {
  weights: Weights;
  /** For multinomial: the coefficients are those of the first class less those of the second. */
  classIndices?: [number, number];
}

/** The contrast over the entries of `layout`. `termIndices` maps its terms to the layout's. */
export function toLayoutWeights(
  layout: CoefficientLayout,
  { weights, classIndices }: Contrast,
  termIndices?: readonly number[],
): Weights {
  const sums = new Map<number, number>();
  for (const [j, weight] of weights) {
    for (const [position, classIndex] of (classIndices ?? [0]).entries()) {
      for (const [index, factor] of layout.listEntries(termIndices?.[j] ?? j, classIndex))
        sums.set(index, (sums.get(index) ?? 0) + (position === 0 ? weight : -weight) * factor);
    }
  }
  return [...sums].filter(([, weight]) => weight !== 0);
}

/** A number of the data's own scale, to four significant digits without trailing zeros. */
export const formatValueOfColumn = (value: number): string =>
  String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));

/**
 * 1, 2 or 5 times a power of ten, nearest to the standard deviation. It is at least 1 for integers,
 * and the difference for a column of two values.
 */
export function chooseStep(values: Float64Array, weights: Float64Array): number {
  const [first] = values;
  const second = values.find((value) => value !== first);
  if (second === undefined) return 1;
  if (values.every((value) => value === first || value === second))
    return Number(Math.abs(second - first).toPrecision(12));
  const mean = computeMean(values, weights);
  const variance = computeMean(
    values.map((value) => (value - mean) ** 2),
    weights,
  );
  const logDeviation = Math.log10(variance) / 2;
  const exponent = Math.floor(logDeviation);
  const mantissa = [1, 2, 5, 10][Math.round(3 * (logDeviation - exponent))];
  const step = Number(`${mantissa}e${exponent}`) || 1;
  // An imputed mean is no integer.
  const isInteger = values.every(
    (value) => Number.isInteger(value) || Math.abs(value - mean) <= 1e-9 * step,
  );
  return isInteger ? Math.max(step, 1) : step;
}

export function countNonzeroRows({ frequencies }: Sample, values: Float64Array): number {
  return values.reduce((count, value, row) => count + (value ? (frequencies?.[row] ?? 1) : 0), 0);
}

/** The number of observations of each level, with null for that of missing cells. */
export function countLevels(sample: Sample, column: string): Map<string | null, number> {
  const { levels, codes } = sample.getLevelCodes(column);
  const counts = new Float64Array(levels.length + 1);
  for (let row = 0; row < codes.length; row++)
    counts[codes[row] - MISSING_INDEX] += sample.frequencies?.[row] ?? 1;
  return new Map([null, ...levels].map((level, i) => [level, counts[i]]));
}

/** The quantiles at `tail` and 1 − `tail` or, if those are equal, the next wider pair that differ. */
export function findRange(sample: Sample, column: string, tail: number): [number, number] {
  const tails = [tail, ...[0.1, 0.025, 0].filter((other) => other < tail)];
  const probabilities = tails.flatMap((probability) => [probability, 1 - probability]);
  const limits = computeQuantiles(sample.getNumbers(column), probabilities, sample.frequencies);
  const index = tails.findIndex((_, i) => limits[2 * i] < limits[2 * i + 1]);
  return limits.slice(2 * Math.max(index, 0)).slice(0, 2) as [number, number];
}

export function spaceEvenly([from, to]: [number, number], count: number): number[] {
  return Array.from({ length: count }, (_, i) => from + ((to - from) * i) / (count - 1));
}

/**
 * For each of `values`, the change in the terms at `indices` when `column` goes from `reference` to
 * that value. A product's other factors are at their means.
 */
export function createContrasts<Value extends number | string | null>(
  terms: readonly Term[],
  indices: readonly number[],
  column: string,
  reference: Value,
  values: readonly Value[],
): Weights[] {
  const points = [reference, ...values];
  const numbers: Parameters<typeof createTermSource>[1] = new Map();
  const levelCodes: Parameters<typeof createTermSource>[2] = new Map();
  if (typeof reference === "number")
    numbers.set(column, {
      values: new Float64Array(points as number[]),
      format: { type: "number" },
    });
  else {
    const levels = [...new Set(points as (string | null)[])].filter((level) => level !== null);
    const codes = new Map<unknown, number>(levels.map((level, code) => [level, code]));
    const getCode = (level: Value): number => codes.get(level) ?? MISSING_INDEX;
    levelCodes.set(column, { levels, codes: Int32Array.from(points, getCode) });
  }
  const source = createTermSource(points.length, numbers, levelCodes);
  const contrasts = values.map((): Weights => []);
  for (const j of indices) {
    const encoded = encodePartialTerm(terms[j], source, column);
    for (const [i, weights] of contrasts.entries())
      if (encoded[i + 1] !== encoded[0]) weights.push([j, encoded[i + 1] - encoded[0]]);
  }
  return contrasts;
}
