// The nonlinear terms of a restricted (natural) cubic spline, in the truncated power basis.
// With knots k_1 < … < k_K, a = k_{K−1}, b = k_K and (u)₊ = max(u, 0), term j = 1 … K − 2 is
//
//   ((x − k_j)₊³ − (x − a)₊³ (b − k_j)/(b − a) + (x − b)₊³ (a − k_j)/(b − a)) / (b − k_1)²
//
// It is 0 below k_j and linear above b. With x itself, the terms span the natural cubic splines.
import {
  areIncreasing,
  type BaseSpec,
  type DerivedSpec,
  type TermEncoder,
} from "./term-encoder.ts";

export interface SplineSpec extends DerivedSpec {
  type: "spline";
  knots: number[];
  /** j − 1 */
  basisIndex: number;
}

type Options = { inputs: BaseSpec[]; knots: ArrayLike<number> };

const cubePositivePart = (value: number): number => (value > 0 ? value * value * value : 0);

export const splineEncoder: TermEncoder<SplineSpec, Options> = {
  reads: 1,
  fit: ({ inputs, knots }) =>
    Array.from({ length: knots.length - 2 }, (_, basisIndex) => ({
      type: "spline",
      name: `curve(${inputs[0].name})`,
      inputs,
      knots: Array.from(knots),
      basisIndex,
    })),
  encode({ knots, basisIndex }, target, _source, [x]) {
    // In units of the knots' range the cubes cannot overflow. Above b they would cancel, so the
    // tangent at b replaces them.
    const range = knots[knots.length - 1] - knots[0];
    const normalize = (value: number): number => (value - knots[0]) / range;
    const k = normalize(knots[basisIndex]);
    const a = normalize(knots[knots.length - 2]);
    const ratio = (1 - k) / (1 - a);
    const tailSlope = 3 * (1 - k) * (a - k);
    for (let row = 0; row < target.length; row++) {
      const u = normalize(x[row]);
      const inner = Math.min(u, 1);
      const cubic = cubePositivePart(inner - k) - ratio * cubePositivePart(inner - a);
      target[row] = range * (cubic + tailSlope * (u - inner));
    }
  },
  isValid: ({ knots, basisIndex }) =>
    areIncreasing(knots) &&
    Number.isInteger(basisIndex) &&
    basisIndex >= 0 &&
    basisIndex < knots.length - 2,
};
