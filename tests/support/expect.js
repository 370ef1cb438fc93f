import { RiataError } from "riata";
import { expect } from "vitest";
import { createKktChecker } from "./kkt.js";

/** Numbers, or arrays or records of them, agree to `tolerance` times the larger of `floor` and their size. */
export function expectClose(actual, expected, tolerance, floor = 1, label = "") {
  if (typeof expected === "number") {
    const error =
      actual === expected ? 0 : Math.abs(actual - expected) / Math.max(floor, Math.abs(expected));
    if (!(error <= tolerance))
      expect.fail(`${label}: ${actual} is not ${expected} (error ${error})`);
    return;
  }
  expect(Object.keys(actual).sort(), label).toEqual(Object.keys(expected).sort());
  for (const key of Object.keys(expected))
    expectClose(actual[key], expected[key], tolerance, floor, `${label}[${key}]`);
}

/** The call, or promise, fails with this code and a message that has every one of `words`. */
export async function expectFailure(call, code, ...words) {
  const error = await (async () => (typeof call === "function" ? call() : call))().then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(RiataError);
  expect(error.code, error.message).toBe(code);
  for (const word of words) expect(error.message).toContain(word);
  return error;
}

export const findDiagnostic = (result, code) =>
  result.diagnostics.find((found) => found.code === code);

/** The tolerance may be exceeded only by roundoff, and then the result must report it. */
export function expectOptimal(path, columns, y, options, label) {
  const check = createKktChecker(columns, y, options);
  const maxMagnitudes = columns.map((x) => Math.max(...x.map(Math.abs)));
  const columnScale = options.standardize === false ? Math.max(1, ...maxMagnitudes) : 1;
  for (const [k, lambda] of path.lambda.entries()) {
    const b = path.coefficients(k);
    const error = check(lambda, path.intercept[k], b);
    if (error < 1e-6 && path.kktError[k] <= 1e-6) continue;
    const roundoff =
      Number.EPSILON *
      columnScale *
      b.reduce(
        (sum, value, j) => sum + Math.abs(value) * maxMagnitudes[j],
        Math.max(...y.map(Math.abs)),
      );
    const context = `${label}, λ = ${lambda}`;
    if (!(Math.max(error, path.kktError[k]) * lambda < 20 * roundoff))
      return expect.soft(error, context).toBeLessThan(0);
    if (!findDiagnostic(path, "NOT_CONVERGED"))
      return expect.soft(error, `${context}, unreported`).toBeLessThan(0);
  }
}

export const listChosenVariables = (fit) =>
  Object.fromEntries(
    fit.criteria.map((criterion) => [criterion, fit.model(criterion).variables.toSorted()]),
  );
