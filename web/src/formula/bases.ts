// The columns of poly(x, degree) and spline(x, df), which equal those of R's poly and splines::ns.
import { getExtendedKnot } from "../terms/natural-spline.ts";
import { computeQuantiles } from "../terms/quantiles.ts";
import { areIncreasing, type BaseSpec, type Sample } from "../terms/term-encoder.ts";
import { encodeTerm, fitTerms, type TermSpec } from "../terms/terms.ts";

/** The recurrence of the polynomials that are orthonormal over the observations (Stieltjes). */
export function fitPolynomial(
  input: BaseSpec,
  degree: number,
  label: string,
  sample: Sample,
): TermSpec[] {
  const x = encodeTerm(input, sample);
  const { frequencies } = sample;
  const sumRows = (getValue: (row: number) => number): number =>
    x.reduce((sum, _, row) => sum + (frequencies?.[row] ?? 1) * getValue(row), 0);
  const norms = [Math.sqrt(sumRows(() => 1))];
  const centers: number[] = [];
  let previous = x.map(() => 0);
  let current = x.map(() => 1 / norms[0]);
  for (let k = 0; k < degree; k++) {
    centers.push(sumRows((row) => x[row] * current[row] ** 2));
    const next = x.map(
      (value, row) => (value - centers[k]) * current[row] - norms[k] * previous[row],
    );
    norms.push(Math.sqrt(sumRows((row) => next[row] ** 2)));
    [previous, current] = [current, next.map((value) => value / norms[k + 1])];
  }
  return centers.flatMap((_, k) =>
    fitTerms(
      "polynomial",
      { name: `${label}[${k + 1}]`, inputs: [input], degree: k + 1, centers, norms },
      sample,
    ),
  );
}

/** The Householder reflection that zeroes the entries of `column` after index `pivot`. */
function createReflection(column: number[], pivot: number): (vector: number[]) => number[] {
  const tail = column.map((value, i) => (i < pivot ? 0 : value));
  const norm = Math.hypot(...tail) * (tail[pivot] < 0 ? -1 : 1);
  const normal = tail.map((value, i) => value / norm + Number(i === pivot));
  return (vector) => {
    const factor = normal.reduce((sum, value, i) => sum + value * vector[i], 0) / normal[pivot];
    return vector.map((value, i) => value - factor * normal[i]);
  };
}

/**
 * An orthonormal basis of the B-spline weights for which the first weight, and the second
 * derivative at each boundary knot, are 0: the trailing columns of Q in the QR factorization of
 * those two constraints.
 */
function computeNaturalWeights(knots: number[]): number[][] {
  const count = knots.length + 2;
  /** The difference between entries `first` + 1 and `first` of the derivative's weights. */
  const createConstraint = (first: number): number[] => {
    const [lower, upper] = [first, first + 1].map(
      (i) => 1 / (getExtendedKnot(knots, i + 4) - getExtendedKnot(knots, i + 1)),
    );
    const constraint = Array<number>(count).fill(0);
    constraint.splice(first, 3, lower, -lower - upper, upper);
    return constraint.slice(1);
  };
  const reflectFirst = createReflection(createConstraint(0), 0);
  const reflectSecond = createReflection(reflectFirst(createConstraint(count - 3)), 1);
  return Array.from({ length: count - 3 }, (_, j) => {
    const unitVector = Array.from({ length: count - 1 }, (_, i) => Number(i === j + 2));
    return [0, ...reflectFirst(reflectSecond(unitVector))];
  });
}

/**
 * `observed` has the input's values, with NaN for a missing one, and over `size` distinct ones. The
 * knots are its evenly spaced quantiles or, if some of those are equal, those of its distinct values.
 */
export function fitSpline(
  input: BaseSpec,
  observed: Float64Array,
  size: number,
  label: string,
  sample: Sample,
): TermSpec[] {
  const probabilities = Array.from({ length: size + 1 }, (_, i) => i / size);
  let knots = computeQuantiles(observed, probabilities, sample.frequencies);
  if (!areIncreasing(knots))
    knots = computeQuantiles(Float64Array.from(new Set(observed)), probabilities);
  return computeNaturalWeights(knots).flatMap((weights, j) =>
    fitTerms(
      "naturalSpline",
      { name: `${label}[${j + 1}]`, inputs: [input], knots, weights },
      sample,
    ),
  );
}
