import { select } from "riata";
import { describe, expect, test } from "vitest";
import { readDataTable, readGolden } from "../support/data.js";
import { expectClose } from "../support/expect.js";

describe.each(readGolden("criteria").cases)("$name", async (expected) => {
  const { file, y, family, options } = expected;
  const fit = await select(await readDataTable(file), { y, family, ...options });
  const findLambdaIndex = (lambda) =>
    fit.path.lambda.findIndex((other) => Math.abs(other / lambda - 1) < 1e-6);
  const nonZero = (k) => fit.terms.filter((_, j) => fit.path.coefficients(k)[j] !== 0);

  test("terms and dispersion", () => {
    expect(fit.terms).toEqual(expected.columns);
    expectClose(fit.dispersion, expected.dispersion, 1e-6, 0);
  });

  test("knots", () => {
    const knots = fit.path.lambda.filter((_, k) => Number.isFinite(fit.scores.aic[k]));
    expectClose(
      [...knots],
      expected.knots.map(({ lambda }) => lambda),
      1e-6,
      0,
    );
    for (const { lambda, active } of expected.knots)
      expect(nonZero(findLambdaIndex(lambda)).sort()).toEqual(active.toSorted());
  });

  // The scores at these points, which are not knots, are tested in tests/cpp/criteria.
  test("coefficients between knots", () => {
    for (const { lambda, intercept, coefficients } of expected.points) {
      const model = fit.model({ lambda });
      expectClose(model.intercept, intercept, 1e-6);
      expectClose(
        fit.terms.map((term) => model.coefficients[term] ?? 0),
        coefficients,
        1e-6,
      );
    }
  });

  test("chosen models", () => {
    for (const [criterion, { lambda, variables }] of Object.entries(expected.selected)) {
      const model = fit.model(criterion);
      expectClose(model.lambda, lambda, 1e-6, 0, criterion);
      expect(Object.keys(model.coefficients).sort()).toEqual(variables.toSorted());
    }
  });
});
