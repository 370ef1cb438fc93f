// The KKT conditions, from their definition on the raw columns and independent of the solver.

export const MEANS = {
  gaussian: (eta) => eta,
  binomial: (eta) => 1 / (1 + Math.exp(-eta)),
  poisson: Math.exp,
};

/** Φ by its series, or by Simpson's rule in a far tail. */
export function normalCdf(x) {
  if (x > 0) return 1 - normalCdf(-x);
  if (x > -3) {
    let series = 0;
    for (let term = x, power = 3; power < 120; term *= (x * x) / power, power += 2) series += term;
    return 0.5 + (series * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
  }
  const steps = 20000;
  const width = Math.min(9, 36 / Math.abs(x)) / steps;
  let sum = 0;
  for (let i = 0; i <= steps; i++)
    sum += (i % steps === 0 ? 1 : 2 + 2 * (i % 2)) * Math.exp(-((x - i * width) ** 2) / 2);
  return (sum * width) / 3 / Math.sqrt(2 * Math.PI);
}

/** The derivative in η of a row's log-likelihood. */
export function computeRowScore({ family = "gaussian", link }, y, eta) {
  const sign = 2 * y - 1;
  if (link === "probit")
    return (sign * Math.exp((-eta * eta) / 2)) / Math.sqrt(2 * Math.PI) / normalCdf(sign * eta);
  if (link === "cloglog")
    return y ? Math.exp(eta - Math.exp(eta)) / -Math.expm1(-Math.exp(eta)) : -Math.exp(eta);
  return y - MEANS[family](eta);
}

/** Returns a function that gives a solution's largest KKT residual, divided by λ. That of a group is
 * the Euclidean norm, and a coefficient outside its limits gives Infinity. */
export function createKktChecker(columns, y, options = {}) {
  const {
    family = "gaussian",
    weights,
    offset,
    standardize = true,
    intercept = true,
    l1Ratio = 1,
  } = options;
  const total = weights ? weights.reduce((a, b) => a + b) : y.length;
  const normalizedWeights = Float64Array.from(y, (_, i) => (weights?.[i] ?? 1) / total);
  const mean = (term) => {
    let sum = 0;
    for (let i = 0; i < normalizedWeights.length; i++) sum += normalizedWeights[i] * term(i);
    return sum;
  };
  const centers = columns.map((x) => mean((i) => x[i]));
  const deviations = columns.map((x, j) => Math.sqrt(mean((i) => (x[i] - centers[j]) ** 2)));
  const isUsed = (j) =>
    deviations[j] > 1e-13 * Math.abs(centers[j]) ||
    (!intercept && !standardize && centers[j] !== 0);
  const userFactors = columns.map((_, j) => options.penaltyFactors?.[j] ?? 1);
  const positive = userFactors.filter((factor, j) => factor > 0 && isUsed(j));
  const factors = userFactors.map(
    (factor) => factor && (factor * positive.length) / positive.reduce((a, b) => a + b),
  );

  const scales = deviations.map((deviation) => (standardize ? deviation : 1));
  const usedColumns = [...columns.keys()].filter(isUsed);
  const groups = [
    ...Map.groupBy(
      usedColumns,
      (j) => (factors[j] * l1Ratio > 0 ? options.groups?.[j] : undefined) ?? `${j}`,
    ).values(),
  ];
  const getLimit = (limits, fallback) => (j) =>
    typeof limits === "number" ? limits : (limits?.[j] ?? fallback);
  const lower = getLimit(options.lowerLimits, -Infinity);
  const upper = getLimit(options.upperLimits, Infinity);

  const response = (i) => y[i] - (offset?.[i] ?? 0);
  const responseMean = intercept ? mean(response) : 0;
  const responseScale =
    family === "gaussian" ? Math.sqrt(mean((i) => (response(i) - responseMean) ** 2)) : 1;

  return (lambda, b0, b) => {
    const eta = Float64Array.from(y, (_, i) => b0 + (offset?.[i] ?? 0));
    for (const [j, x] of columns.entries())
      if (b[j] !== 0) for (let i = 0; i < eta.length; i++) eta[i] += b[j] * x[i];
    const residuals = eta.map(
      (value, i) => normalizedWeights[i] * computeRowScore(options, y[i], value),
    );
    let maxError = intercept ? Math.abs(residuals.reduce((a, c) => a + c)) : Math.abs(b0);
    const gradients = columns.map((x, j) => {
      const center = intercept ? centers[j] : 0;
      let gradient = 0;
      for (let i = 0; i < eta.length; i++) gradient += (x[i] - center) * residuals[i];
      const ridge = (lambda * factors[j] * (1 - l1Ratio) * b[j] * scales[j]) / responseScale;
      return gradient / scales[j] - ridge;
    });
    if (b.some((value, j) => value < lower(j) || value > upper(j))) return Infinity;
    /** 0 if a limit blocks the direction of `gradient`. */
    const restrict = (gradient, j) =>
      b[j] === (gradient > 0 ? upper(j) : lower(j)) ? 0 : gradient;
    for (const group of groups) {
      const level = lambda * l1Ratio * Math.sqrt(group.length);
      const norm = Math.hypot(...group.map((j) => factors[j] * scales[j] * b[j]));
      const subgradient = (j) => (norm > 0 ? (factors[j] ** 2 * scales[j] * b[j]) / norm : 0);
      let error = Math.hypot(
        ...group.map((j) => restrict(gradients[j] - level * subgradient(j), j)),
      );
      if (norm === 0 && factors[group[0]] > 0 && error > 0)
        error *=
          1 - level / Math.hypot(...group.map((j) => restrict(gradients[j], j) / factors[j]));
      maxError = Math.max(maxError, error);
    }
    return lambda > 0 ? maxError / lambda : maxError;
  };
}

/** The largest such error along a path. */
export function computePathKktError(path, columns, y, options) {
  const check = createKktChecker(columns, y, options);
  return path.lambda.reduce(
    (maxError, lambda, k) =>
      Math.max(maxError, check(lambda, path.intercept[k], path.coefficients(k))),
    0,
  );
}
