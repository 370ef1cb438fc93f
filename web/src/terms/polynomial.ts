// Orthonormal polynomials, by the three-term recurrence
//
//   q_0 = 1 / norms[0],    q_{k+1} = ((x − centers[k]) q_k − norms[k] q_{k−1}) / norms[k + 1].
import { isArrayOf } from "../common/predicates.ts";
import type { DerivedSpec, TermEncoder } from "./term-encoder.ts";

export interface PolynomialSpec extends DerivedSpec {
  type: "polynomial";
  /** The term is q_degree. */
  degree: number;
  centers: number[];
  /** One more than `centers`. */
  norms: number[];
}

export const polynomialEncoder: TermEncoder<
  PolynomialSpec,
  Omit<PolynomialSpec, "type" | "fill">
> = {
  reads: 1,
  fit: (options) => [{ type: "polynomial", ...options }],
  encode({ degree, centers, norms }, target, _source, [x]) {
    for (let row = 0; row < target.length; row++) {
      let previous = 0;
      let current = 1 / norms[0];
      for (let k = 0; k < degree; k++) {
        const next = ((x[row] - centers[k]) * current - norms[k] * previous) / norms[k + 1];
        previous = current;
        current = next;
      }
      target[row] = current;
    }
  },
  isValid: ({ degree, centers, norms }) =>
    isArrayOf(Number.isFinite)(centers) &&
    isArrayOf((norm) => Number.isFinite(norm) && Number(norm) > 0)(norms) &&
    norms.length === centers.length + 1 &&
    Number.isInteger(degree) &&
    degree >= 1 &&
    degree <= centers.length,
};
