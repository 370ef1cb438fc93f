// The protections of bayesFactor and posterior hold for the families that are not separable.
import { posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { findDiagnostic } from "../support/expect.js";
import { createFamilyTable } from "../support/family-data.js";
import { FAMILY_DESIGNS } from "../support/family-designs.js";

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

async function countRuns(run) {
  let count = 0;
  for (const seed of SEEDS) if (await run(seed)) count++;
  return count;
}

describe.each(["cox", "multinomial"])("%s", (family) => {
  test.each(["40 clusters", "6 clusters"])(
    "noise that is constant in %s is not chosen",
    async (name) => {
      const countExactRuns = (extra) =>
        countRuns(async (seed) => {
          const { data, options } = FAMILY_DESIGNS[name](family, seed);
          const fit = await select(data, { ...options, criteria: ["bayesFactor"], ...extra });
          return fit.model().variables.join() === "x1,x2";
        });
      expect(await countExactRuns({ cluster: false, exclude: "site" })).toBeLessThanOrEqual(5);
      expect(await countExactRuns()).toBeGreaterThanOrEqual(6);
    },
  );

  test("a U-shaped effect is found", async () => {
    const { data, options } = FAMILY_DESIGNS["U shape"](family, 1);
    const fit = await select(data, options);
    expect(Object.keys(fit.model().coefficients)).toEqual(["x1", "x2", "curve(x1)"]);
    expect(findDiagnostic(fit, "CURVED_EFFECT").columns).toEqual(["x1"]);
    const result = await posterior(data, { ...options, x: ["x1", "x2", "x3"] });
    expect(result.derivedInclusion["curve(x1)"]).toBeGreaterThan(0.99);
  });

  test("a product is found", async () => {
    const { data, options } = createFamilyTable(1, family, 400, 5, [1.2]);
    const { x1: product, x5: first, ...others } = data;
    // The response depends on first × second alone.
    const factor = first.map((x) => Math.sign(x) * (0.5 + Math.abs(x)));
    const table = { ...others, first: factor, second: product.map((x, i) => x / factor[i]) };
    const fit = await select(table, { ...options, exclude: "x2", interactions: true });
    expect(Object.keys(fit.model().coefficients)).toContain("first:second");
  });

  test("noise does not enter near separation", async () => {
    const exactCount = await countRuns(async (seed) => {
      const { data, options } = createFamilyTable(seed, family, 90, 30, [4, 0, 0, -4]);
      return (await select(data, options)).model().variables.join() === "x1,x4";
    });
    expect(exactCount).toBeGreaterThanOrEqual(7);
  });

  test("no row is left out as an outlier", async () => {
    const { data, options } = createFamilyTable(1, family, 200, 3, [3]);
    data.x1[0] = -30 * Math.sign(data.x1[0]);
    expect((await select(data, options)).rowCount).toBe(200);
  });
});
