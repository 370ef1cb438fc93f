// Plain dense linear algebra, for brute-force answers.

export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
export const computeStandardDeviation = (values) =>
  Math.sqrt(mean(center(values).map((value) => value ** 2)));

export function center(values) {
  const average = mean(values);
  return values.map((value) => value - average);
}

export function standardize(values) {
  const scale = computeStandardDeviation(values);
  return center(values).map((value) => value / scale);
}

export const computeGram = (columns) => columns.map((a) => columns.map((b) => dot(a, b)));

/** By Gauss–Jordan elimination, for a positive definite matrix. */
export function solve(matrix, rightHandSide) {
  const rows = matrix.map((row, i) => [...row, rightHandSide[i]]);
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      for (const j of row.keys()) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}

/** The logistic fit with an intercept, which comes first. */
export function fitLogistic(columns, y) {
  const all = [y.map(() => 1), ...columns];
  let b = all.map(() => 0);
  const probabilities = () =>
    y.map(
      (_, i) =>
        1 /
        (1 +
          Math.exp(
            -dot(
              b,
              all.map((x) => x[i]),
            ),
          )),
    );
  for (let step = 0; step < 12; step++) {
    const p = probabilities();
    const hessian = computeGram(
      all.map((x) => x.map((value, i) => value * Math.sqrt(p[i] * (1 - p[i])))),
    );
    const change = solve(
      hessian,
      all.map((x) => dot(x, y) - dot(x, p)),
    );
    b = b.map((value, j) => value + change[j]);
  }
  return {
    b,
    deviance: -2 * probabilities().reduce((sum, p, i) => sum + Math.log(y[i] ? p : 1 - p), 0),
  };
}

export const listSubsets = (count) =>
  Array.from({ length: 2 ** count }, (_, bits) =>
    [...Array(count).keys()].filter((j) => (bits >> j) & 1),
  );
