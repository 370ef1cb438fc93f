// The contract of a FamilySpec, for every family of the registry.
import { posterior, select, simulateData } from "riata";
import { describe, expect, test } from "vitest";
import { FAMILIES, MEASURES } from "../../web/src/family/families.ts";
import { FAMILY_OPTIONS } from "../../web/src/family/family-spec.ts";
import { INVERSE_LINKS } from "../../web/src/family/links.ts";
import { mean } from "../support/algebra.js";
import { expectClose, expectFailure } from "../support/expect.js";

describe.each(Object.entries(FAMILIES))("%s", async (family, spec) => {
  const { data } = await simulateData({ design: { family, rows: 300, coefficients: [0.8, 0, 0] } });
  const options = { y: "y", family, status: data.status && "status" };

  test.each(Object.keys(INVERSE_LINKS))("fits the link %s only if it lists it", async (link) => {
    const fitting = select(data, { ...options, link });
    if (!spec.links.includes(link)) return expectFailure(fitting, "INVALID_OPTION", link);
    // The null model's prediction is the mean response, whatever the link.
    const nullModel = (await fitting).model({ lambda: 1e9 });
    if (nullModel.classes)
      expectClose(
        nullModel.predictProbabilities(data)[1][0],
        mean(data.y.map((y) => y === 1)),
        1e-9,
      );
    else expectClose(nullModel.predict(data)[0], spec.hasIntercept ? mean(data.y) : 1, 1e-9);
  });

  test.each(FAMILY_OPTIONS)("takes the option %s only if it lists it", async (option) => {
    const ones = data.y.map(() => 1);
    const value = { status: "status", strata: "one", ties: "breslow", theta: 2 }[option];
    const table = { status: ones, ...data, one: ones };
    const given = { exposure: ones, trials: ones, start: ones.map(() => 0) }[option] ?? value;
    const fitting = select(table, { ...options, x: ["x1", "x2"], [option]: given });
    if (spec.options.includes(option)) expect((await fitting).model().variables).toEqual(["x1"]);
    else await expectFailure(fitting, "INVALID_OPTION", `The option ${option} requires`);
  });

  test.each(MEASURES)("cross-validates by %s only if it lists it", async (measure) => {
    const fitting = select(data, { ...options, cv: { folds: 3, measure } });
    if (spec.measures.includes(measure)) expect((await fitting).cv.measure).toBe(measure);
    else await expectFailure(fitting, "INVALID_OPTION");
  });

  test("estimates a dispersion, takes an event and covers observations only if it says so", async () => {
    const succeeds = (promise) =>
      promise.then(
        () => true,
        () => false,
      );
    const result = await posterior({ ...data, y: data.y.map((y) => 3 * y) }, options);
    expect({
      estimatesDispersion: result.dispersion !== 1,
      hasEvent: await succeeds(select(data, { ...options, event: 1 })),
      hasObservationIntervals: await succeeds(result.intervals({ data, covers: "observation" })),
    }).toEqual({
      estimatesDispersion: spec.estimatesDispersion,
      hasEvent: spec.hasEvent,
      hasObservationIntervals: spec.hasObservationIntervals,
    });
  });

  test("estimates a positive cost that does not decrease with the rows", () => {
    for (const estimate of Object.values(spec.cost)) {
      const smallCost = estimate({ rows: 100, columns: 10 });
      expect(smallCost).toBeGreaterThan(0);
      expect(estimate({ rows: 1e5, columns: 10 })).toBeGreaterThanOrEqual(smallCost);
    }
  });
});
