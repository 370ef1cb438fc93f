import { lassoPath, select } from "riata";
import { describe, expect, test } from "vitest";
import { computeGram, dot, solve, standardize } from "../support/algebra.js";
import { createNumericDesign, RESPONSES, readDataTable } from "../support/data.js";
import { expectOptimal } from "../support/expect.js";
import { computePathKktError, createKktChecker, MEANS } from "../support/kkt.js";
import { drawProblem } from "../support/problems.js";
import { drawData, FAMILIES, toData, toMatrix } from "../support/random.js";

const SEEDS = Array.from({ length: Number(process.env.RIATA_SEEDS ?? 300) }, (_, seed) => seed);

describe.each(Object.entries(RESPONSES))("%s", async (name, options) => {
  const table = await readDataTable(name);
  const fit = await select(table, options);
  const { family } = fit;
  const { columns, y } = createNumericDesign(table, fit);

  test("the KKT conditions hold at every knot", () => {
    expect(computePathKktError(fit.path, columns, y, { family })).toBeLessThan(1e-6);
  });

  test("the KKT conditions hold on the grid", async () => {
    const path = await lassoPath(toMatrix(columns), y, { family });
    expect(path.lambda).toHaveLength(100);
    expect(computePathKktError(path, columns, y, { family })).toBeLessThan(1e-6);
  });

  test("a model between knots is the solution there", async () => {
    const knots = [...fit.path.lambda];
    const lambda = knots.slice(1).map((below, k) => 0.4 * below + 0.6 * knots[k]);
    const path = await lassoPath(toMatrix(columns), y, { family, lambda });
    const predictor = (coefficients, i) =>
      coefficients.reduce((sum, b, j) => sum + b * columns[j][i], 0);
    for (const [k, value] of lambda.entries()) {
      const { coefficients } = fit.model({ lambda: value });
      const between = fit.terms.map((term) => coefficients[term] ?? 0);
      const solved = path.coefficients(k);
      const size = Math.max(...solved.map((b, j) => Math.abs(b) * path.scale[j]), value);
      // All levels of a text variable together are not identified, but their differences are.
      const errors =
        name === "credit"
          ? [1, 2, 3].map(
              (i) =>
                predictor(between, i) -
                predictor(between, 0) -
                predictor(solved, i) +
                predictor(solved, 0),
            )
          : between.map((b, j) => (b - solved[j]) * path.scale[j]);
      expect(Math.max(...errors.map(Math.abs)) / size, `λ = ${value}`).toBeLessThan(1e-5);
    }
  });
});

test("the KKT conditions hold on the grid for random problems", async () => {
  for (const { label, columns, y, options } of SEEDS.map(drawProblem)) {
    const path = await lassoPath(toMatrix(columns), y, options);
    expectOptimal(path, columns, y, options, label);
  }
});

test("the KKT conditions hold at the knots of random problems, whose events give each support", async () => {
  for (const { label, columns, y, options } of SEEDS.map(drawProblem)) {
    const { intercept: _, penaltyFactors, ...shared } = options;
    const byName =
      penaltyFactors && Object.fromEntries(columns.map((_, j) => [`x${j + 1}`, penaltyFactors[j]]));
    const data = toData(columns, y);
    const fit = await select(data, { y: "y", ...shared, penaltyFactors: byName, cv: false });
    const columnIndices = fit.terms.map((term) => Number(term.slice(1)) - 1);
    const used = columnIndices.map((j) => columns[j]);
    const factors = penaltyFactors && columnIndices.map((j) => penaltyFactors[j]);
    expectOptimal(fit.path, used, y, { ...shared, penaltyFactors: factors }, label);

    const active = new Set(fit.terms.filter((_, j) => factors?.[j] === 0 || options.l1Ratio === 0));
    for (const [k, lambda] of fit.path.lambda.entries()) {
      const events = fit.events.filter((event) => event.lambda === lambda);
      for (const { term, change } of events) if (change === "leave") active.delete(term);
      const coefficients = fit.path.coefficients(k);
      expect
        .soft(
          fit.terms.filter((term, j) => coefficients[j] !== 0 && !active.has(term)),
          label,
        )
        .toEqual([]);
      for (const { term, change } of events) if (change === "enter") active.add(term);
    }
  }
});

/** Solves the KKT equations of the `support`, for fixed `signs`, by Newton's method from `start`. */
function solveOnSupport(family, support, y, lambda, signs, start) {
  let b = start;
  for (let iteration = 0; iteration < 6; iteration++) {
    const means = y.map((_, i) =>
      MEANS[family](support.reduce((sum, x, j) => sum + b[j] * x[i], 0)),
    );
    const roots = means.map((mean) =>
      Math.sqrt({ gaussian: 1, binomial: mean * (1 - mean), poisson: mean }[family]),
    );
    const step = solve(
      computeGram(support.map((x) => x.map((value, i) => value * roots[i]))),
      support.map((x, j) => dot(x, y) - dot(x, means) - y.length * lambda * signs[j]),
    );
    b = b.map((value, j) => value + step[j]);
  }
  return b;
}

// If a knot were missed, the support that the events give would be wrong on some interval. There
// its solution would have a wrong sign, or an inactive term would violate its condition.
test.each(FAMILIES)("%s: no knot is missed", async (family) => {
  let leaveCount = 0;
  for (let seed = 0; seed < 12; seed++) {
    const { y, ...named } = drawData(seed, family, 40, 10, [0.7, -0.7, 0.4], { chain: 0.95 });
    const columns = Object.values(named).map(standardize);
    const fit = await select(toData(columns, y), { y: "y", family });
    const computeKktError = createKktChecker(columns, y, { family });
    leaveCount += fit.events.filter(({ change }) => change === "leave").length;
    const minLambda = Math.max(fit.path.lambda.at(-1), 1e-4 * fit.path.lambda[0]);
    for (let lambda = 0.99 * fit.path.lambda[0]; lambda > minLambda; lambda *= 0.94) {
      const terms = fit.terms.filter(
        (term) =>
          fit.events.findLast((event) => event.term === term && event.lambda > lambda)?.change ===
          "enter",
      );
      const { intercept, coefficients } = fit.model({ lambda });
      const start = terms.map((term) => coefficients[term]);
      const [b0, ...slopes] = solveOnSupport(
        family,
        [y.map(() => 1), ...terms.map((term) => columns[fit.terms.indexOf(term)])],
        y,
        lambda,
        [0, ...start.map(Math.sign)],
        [intercept, ...start],
      );
      const b = fit.terms.map((term) => slopes[terms.indexOf(term)] ?? 0);
      expect(computeKktError(lambda, b0, b), `seed ${seed}, λ = ${lambda}`).toBeLessThan(1e-8);
    }
  }
  expect(leaveCount).toBeGreaterThan(0);
});
