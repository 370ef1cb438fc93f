// Suggests another scale or family for a gaussian response. The response itself is never changed.
import type { Diagnostic } from "../common/errors.ts";
import { formatList, formatNumber, quote } from "../common/format.ts";

const MIN_ROW_COUNT = 30;
const MAX_DISCRETE_VALUES = 6;
const MIN_SKEWNESS = 1.5;
/** Counts are integers that start at 0 or 1, and have at least this skewness. */
const MIN_COUNT_SKEWNESS = 0.6;

/** `weights` sum to 1. */
function computeSkewness(values: Float64Array, weights: Float64Array): number {
  let mean = 0;
  for (let row = 0; row < values.length; row++) mean += weights[row] * values[row];
  let variance = 0;
  let thirdMoment = 0;
  for (let row = 0; row < values.length; row++) {
    const deviation = values[row] / mean - 1;
    variance += weights[row] * deviation * deviation;
    thirdMoment += weights[row] * deviation * deviation * deviation;
  }
  return (Math.sign(mean) * thirdMoment) / variance ** 1.5;
}

/** For a response that was taken as gaussian by default. */
export function diagnoseDiscreteResponse(name: string, y: Float64Array): Diagnostic[] {
  const values = new Set<number>();
  for (const value of y) {
    if (!Number.isInteger(value) || values.add(value).size > MAX_DISCRETE_VALUES) return [];
  }
  if (values.size < 3 || y.length < 2 * values.size) return [];
  const list = formatList([...values].sort((a, b) => a - b).map(String), MAX_DISCRETE_VALUES);
  const message = `The response ${quote(name)} has only the values ${list}, and was taken as a number. If they are classes, set the option family to "multinomial", and if they are counts, to "poisson". To compare one value with the others, use the option event.`;
  return [{ code: "DISCRETE_RESPONSE", message, columns: [name] }];
}

export function diagnoseResponseShape(
  name: string,
  y: Float64Array,
  weights: Float64Array,
  isFamilyGiven: boolean,
): Diagnostic[] {
  if (y.length < MIN_ROW_COUNT || y.some((value) => value < 0)) return [];
  const skewness = computeSkewness(y, weights);
  const columns = [name];
  const isCount = y.every(Number.isInteger) && y.some((value) => value <= 1);
  if (isCount && !isFamilyGiven && skewness > MIN_COUNT_SKEWNESS) {
    const message = `The response ${quote(name)} looks like a count, and was fitted as a measurement of constant variance. For rate ratios, set the option family to "poisson".`;
    return [{ code: "COUNT_RESPONSE", message, columns }];
  }
  if (!(skewness > MIN_SKEWNESS) || y.includes(0)) return [];
  if (!(Math.abs(computeSkewness(y.map(Math.log), weights)) < skewness / 2)) return [];
  const message = `The response ${quote(name)} is skewed (skewness ${formatNumber(skewness, 2)}), and was fitted on its own scale. Its logarithm is nearly symmetric, and may show effects more clearly.`;
  return [{ code: "SKEWED_RESPONSE", message, columns }];
}
