// Weighted cross-validation, against a coordinate descent that shares no code with the core.
import { select } from "riata";
import { expect, test } from "vitest";
import { generateArray, takeRows } from "../design/calls.js";
import { dot } from "../support/algebra.js";
import { expectClose } from "../support/expect.js";
import { drawData, makeRandom } from "../support/random.js";

const ROW_COUNT = 90;
const FOLD_COUNT = 3;
const foldIds = generateArray(ROW_COUNT, (i) => i % FOLD_COUNT);
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** `maxVariance` bounds the variance function, so that each coordinate step is a majorization. */
const FAMILIES = {
  gaussian: { inverseLink: (eta) => eta, maxVariance: 1, deviance: (y, mu) => (y - mu) ** 2 },
  binomial: {
    inverseLink: (eta) => 1 / (1 + Math.exp(-eta)),
    maxVariance: 1 / 4,
    deviance: (y, mu) => -2 * Math.log(y ? mu : 1 - mu),
  },
};

/** The linear predictor of every row, from the lasso under `weights`, which are 0 in held-out rows. */
function solveWeightedLasso({ inverseLink, maxVariance }, columns, y, weights, lambda) {
  const w = weights.map((weight) => weight / sum(weights));
  const standardize = (x) => {
    const centered = Array.from(x, (value) => value - dot(w, x));
    const variance = dot(
      w,
      centered.map((value) => value ** 2),
    );
    return centered.map((value) => value / Math.sqrt(variance));
  };
  const design = [w.map(() => 1), ...columns.map(standardize)];
  const coefficients = design.map(() => 0);
  const eta = w.map(() => 0);
  for (let maxStep = Infinity; maxStep > 1e-11;) {
    maxStep = 0;
    for (const [j, x] of design.entries()) {
      const gradient = sum(x.map((value, i) => w[i] * value * (y[i] - inverseLink(eta[i]))));
      const target = coefficients[j] + gradient / maxVariance;
      const threshold = j === 0 ? 0 : lambda / maxVariance;
      const step = Math.sign(target) * Math.max(Math.abs(target) - threshold, 0) - coefficients[j];
      coefficients[j] += step;
      for (const i of eta.keys()) eta[i] += step * x[i];
      maxStep = Math.max(maxStep, Math.abs(step));
    }
  }
  return eta;
}

test.each(Object.keys(FAMILIES))(
  "the %s curve is the weighted mean of held-out deviances",
  async (family) => {
    const { y, ...columns } = drawData(6, family, ROW_COUNT, 4, [1, -0.7]);
    const { uniform } = makeRandom(7);
    const weights = foldIds.map((fold) => (1 + fold) * (0.2 + 3 * uniform() ** 2));
    const { cv } = await select({ ...columns, y }, { y: "y", weights, cv: { foldIds } });
    const { inverseLink, deviance } = FAMILIES[family];
    for (const k of [0, 5, 15, 30, cv.lambda.length - 1]) {
      const folds = generateArray(FOLD_COUNT, (fold) => {
        const trainingWeights = weights.map((weight, i) => (foldIds[i] === fold ? 0 : weight));
        const testWeights = weights.map((weight, i) => weight - trainingWeights[i]);
        const eta = solveWeightedLasso(
          FAMILIES[family],
          Object.values(columns),
          y,
          trainingWeights,
          cv.lambda[k],
        );
        const deviances = eta.map((value, i) => deviance(y[i], inverseLink(value)));
        return {
          fraction: sum(testWeights) / sum(weights),
          loss: dot(testWeights, deviances) / sum(testWeights),
        };
      });
      const mean = sum(folds.map(({ fraction, loss }) => fraction * loss));
      const variance = sum(folds.map(({ fraction, loss }) => fraction * (loss - mean) ** 2));
      expectClose(cv.mean[k], mean, 1e-6, 0, `mean ${k}`);
      expectClose(
        cv.standardError[k],
        Math.sqrt(variance / (FOLD_COUNT - 1)),
        1e-6,
        mean,
        `error ${k}`,
      );
    }
  },
);

test("frequencies give the curve of the repeated rows", async () => {
  const data = drawData(8, "poisson", ROW_COUNT, 4, [0.5]);
  const frequencies = generateArray(ROW_COUNT, (i) => 1 + (i % 4));
  const rows = frequencies.flatMap((count, row) => generateArray(count, () => row));
  const options = { y: "y", family: "poisson" };
  const { cv } = await select(data, { ...options, frequencies, cv: { foldIds } });
  const repeated = await select(takeRows(data, rows), {
    ...options,
    cv: { foldIds: rows.map((row) => foldIds[row]) },
  });
  expect(cv.lambda).toHaveLength(100);
  expectClose(cv.mean, repeated.cv.mean, 1e-6, 0);
  expectClose(cv.standardError, repeated.cv.standardError, 1e-6);
});
