import { posterior } from "riata";
import { describe, expect, test } from "vitest";
import { readDataTable, readGolden } from "../support/data.js";
import { expectClose } from "../support/expect.js";

describe.each(readGolden("posterior").cases)("$name", async (expected) => {
  const data = expected.columns ?? (await readDataTable(expected.file));
  const options = { y: expected.y, family: "gaussian", classical: true, ...expected.options };

  test("enumeration gives the golden values", async () => {
    const post = await posterior(data, options);
    expect(post.method).toBe("exact");
    expect(post.best).toEqual(expected.best);
    for (const field of [
      "inclusion",
      "regularInclusion",
      "dimension",
      "bestProbability",
      "singularProbability",
      "logC",
      "coefficients",
    ]) {
      if (field in expected) expectClose(post[field], expected[field], 1e-8, 1, field);
    }
  });

  test("the sampler comes close", async () => {
    const post = await posterior(data, { ...options, method: "gibbs" });
    expect(post.converged).toBe(true);
    expect(post.best).toEqual(expected.best);
    for (const field of ["inclusion", "dimension", "singularProbability"])
      expectClose(post[field], expected[field], 0.025, 1, field);
    expect(Math.abs(post.logC - expected.logC)).toBeLessThan(0.1);
  });
});
