// The KKT conditions of the Cox, multinomial and further separable families, from their definitions.
import { createVector } from "./random.js";

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** The partial likelihood's gradient, one term of Efron's or Breslow's product at a time. */
function computeCoxScores(y, eta, weights, { status, start, strata, ties }) {
  const scores = createVector(y.length, (i) => weights[i] * status[i]);
  const rows = [...scores.keys()];
  const visited = new Set();
  for (const event of rows.filter((i) => status[i] && weights[i] > 0)) {
    const key = `${strata?.[event]} ${y[event]}`;
    if (visited.has(key)) continue;
    visited.add(key);
    const atRisk = rows.filter(
      (i) => strata?.[i] === strata?.[event] && y[i] >= y[event] && !(start?.[i] >= y[event]),
    );
    const isTied = (i) => y[i] === y[event] && status[i] && weights[i] > 0;
    const tied = atRisk.filter(isTied);
    const shift = Math.max(...atRisk.map((i) => eta[i]));
    const meanWeight = sum(tied.map((i) => weights[i])) / tied.length;
    for (let l = 0; l < tied.length; l++) {
      const fraction = ties === "breslow" ? 0 : l / tied.length;
      const risks = atRisk.map(
        (i) => weights[i] * Math.exp(eta[i] - shift) * (isTied(i) ? 1 - fraction : 1),
      );
      const total = sum(risks);
      for (const [position, i] of atRisk.entries())
        scores[i] -= (meanWeight * risks[position]) / total;
    }
  }
  return scores;
}

/** For each linear predictor, the derivative of the mean log-likelihood in each row's η. */
function computeScores(y, etas, weights, options) {
  const { family, theta, trials } = options;
  if (family === "cox") return [computeCoxScores(y, etas[0], weights, options)];
  const computeRowScore = {
    binomial: (eta, i) => y[i] / trials[i] - 1 / (1 + Math.exp(-eta)),
    gamma: (eta, i) => y[i] * Math.exp(-eta) - 1,
    negativeBinomial: (eta, i) => (y[i] - Math.exp(eta)) / (1 + Math.exp(eta) / theta),
    multinomial: (eta, i, c) =>
      (y[i] === c) - 1 / sum(etas.map((other) => Math.exp(other[i] - eta))),
  }[family];
  return etas.map((eta, c) => eta.map((value, i) => weights[i] * computeRowScore(value, i, c)));
}

/**
 * The largest KKT residual along a path, divided by λ. A column's coefficients for all classes are
 * one group. `path` needs `lambda`, `intercept` and `coefficients(k)`.
 */
export function computeFamilyKktError(path, columns, y, options) {
  const { offset, trials, l1Ratio = 1, penaltyFactors = columns.map(() => 1) } = options;
  const [n, p] = [y.length, columns.length];
  const rawWeights = createVector(n, (i) => (options.weights?.[i] ?? 1) * (trials?.[i] ?? 1));
  const totalWeight = sum(rawWeights);
  const weights = rawWeights.map((weight) => weight / totalWeight);
  const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
  const centered = columns.map((x) => {
    const mean = dot(x, weights);
    return x.map((value) => value - mean);
  });
  const deviations = centered.map((x) =>
    Math.sqrt(
      dot(
        weights,
        x.map((value) => value ** 2),
      ),
    ),
  );
  const meanFactor = sum(penaltyFactors) / penaltyFactors.filter(Boolean).length;

  let maxError = 0;
  for (const [k, lambda] of path.lambda.entries()) {
    const b = path.coefficients(k);
    const count = b.length / p;
    const etas = Array.from({ length: count }, (_, c) => {
      const eta = createVector(
        n,
        (i) => path.intercept[k * count + c] + (offset?.[c * n + i] ?? 0),
      );
      for (const [j, x] of columns.entries())
        if (b[c * p + j] !== 0) for (let i = 0; i < n; i++) eta[i] += b[c * p + j] * x[i];
      return eta;
    });
    const scores = computeScores(y, etas, weights, options);
    maxError = Math.max(maxError, Math.hypot(...scores.map(sum)) / lambda);
    for (const [j, x] of centered.entries()) {
      const level = (lambda * penaltyFactors[j]) / meanFactor;
      const values = scores.map((_, c) => b[c * p + j] * deviations[j]);
      const norm = Math.hypot(...values);
      const residuals = scores.map(
        (score, c) =>
          dot(x, score) / deviations[j] -
          level * values[c] * (1 - l1Ratio + (norm > 0 ? l1Ratio / norm : 0)),
      );
      const error = Math.hypot(...residuals) - (norm > 0 ? 0 : level * l1Ratio);
      maxError = Math.max(maxError, error / lambda);
    }
  }
  return maxError;
}
