// A natural cubic spline, as a combination of the cubic B-splines whose boundary knots have the
// multiplicity 4. It is linear outside its knots.
import { isArrayOf } from "../common/predicates.ts";
import { areIncreasing, type DerivedSpec, type TermEncoder } from "./term-encoder.ts";

export interface NaturalSplineSpec extends DerivedSpec {
  type: "naturalSpline";
  /** The boundary knots and those between them. */
  knots: number[];
  /** One for each B-spline: two more than the knots. */
  weights: number[];
}

/** Entry `index` of the knot sequence in which each boundary knot stands four times. */
export function getExtendedKnot(knots: readonly number[], index: number): number {
  return knots[Math.max(0, Math.min(index - 3, knots.length - 1))];
}

export const naturalSplineEncoder: TermEncoder<
  NaturalSplineSpec,
  Omit<NaturalSplineSpec, "type" | "fill">
> = {
  reads: 1,
  fit: (options) => [{ type: "naturalSpline", ...options }],
  // De Boor's algorithm.
  encode({ knots, weights }, target, _source, [x]) {
    const last = knots.length - 1;
    const lowerSlope = (3 * (weights[1] - weights[0])) / (knots[1] - knots[0]);
    const upperSlope =
      (3 * (weights[last + 2] - weights[last + 1])) / (knots[last] - knots[last - 1]);
    const extended = Float64Array.from({ length: last + 7 }, (_, i) => getExtendedKnot(knots, i));
    const points = new Float64Array(4);
    for (let row = 0; row < target.length; row++) {
      const inner = Math.max(knots[0], Math.min(x[row], knots[last]));
      let span = 0;
      while (inner > knots[span + 1]) span++;
      for (let j = 0; j < 4; j++) points[j] = weights[span + j];
      for (let depth = 1; depth < 4; depth++) {
        for (let j = 3; j >= depth; j--) {
          const start = extended[span + j];
          const fraction = (inner - start) / (extended[span + j + 4 - depth] - start);
          points[j] = points[j - 1] + fraction * (points[j] - points[j - 1]);
        }
      }
      target[row] = points[3] + (x[row] - inner) * (x[row] < inner ? lowerSlope : upperSlope);
    }
  },
  isValid: ({ knots, weights }) =>
    areIncreasing(knots) &&
    knots.length >= 2 &&
    isArrayOf(Number.isFinite)(weights) &&
    weights.length === knots.length + 2,
};
