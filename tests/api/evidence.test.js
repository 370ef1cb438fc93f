// The default evidence on data that break the textbook assumptions.
import { bootstrap, loadModel, posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { mean } from "../support/algebra.js";
import {
  drawDesign,
  MAIN_DESIGNS,
  TRUE_VARIABLES,
  VARIATIONS,
} from "../support/evidence-designs.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { createVector, drawData, makeRandom } from "../support/random.js";

const mapColumns = (data, transform) =>
  Object.fromEntries(Object.entries(data).map(([name, values]) => [name, transform(values)]));
const computeRootMeanSquare = (a, b) =>
  Math.sqrt(mean(a.map((value, row) => (value - b[row]) ** 2)));

test("over all designs, the true set is usual and strong noise is rare", async () => {
  const runs = [];
  for (const name of Object.keys({ ...MAIN_DESIGNS, ...VARIATIONS })) {
    for (const seed of [1, 2, 3]) {
      const { data, options } = drawDesign(name, 31 * runs.length + seed);
      const { variables } = (await select(data, { ...options, criteria: ["bayesFactor"] })).model();
      const post = await posterior(data, { ...options, method: "gibbs", sweeps: 16 });
      runs.push({
        isExact: variables.join() === TRUE_VARIABLES.join(),
        isStrong: post.variables.some(
          (x) => !TRUE_VARIABLES.includes(x) && post.regularInclusion[x] >= 0.95,
        ),
      });
    }
  }
  expect(mean(runs.map(({ isExact }) => isExact))).toBeGreaterThan(0.8);
  expect(mean(runs.map(({ isStrong }) => isStrong))).toBeLessThan(0.04);
});

test.each([
  "40 unequal clusters",
  "AR(0.9), 5 rows for each date",
  "a U-shaped effect",
  "one outlier, rare 0/1 columns",
  "variance grows with a lognormal column",
  "overdispersed counts, unequal exposure",
])("the order of rows and columns changes nothing: %s", async (name) => {
  const { data, options } = drawDesign(name, 11);
  const order = makeRandom(1).shuffled(data.y.keys());
  const reordered = mapColumns(Object.fromEntries(Object.entries(data).reverse()), (values) =>
    order.map((row) => values[row]),
  );
  const [first, second] = [await select(data, options), await select(reordered, options)];
  expectClose(second.model().coefficients, first.model().coefficients, 1e-4);
});

test.each(["40 clusters of 12", "a U-shaped effect", "variance depends on 0/1 columns"])(
  "frequencies are repeated rows: %s",
  async (name) => {
    const { data, options } = drawDesign(name, 5);
    const frequencies = data.y.map((_, row) => 1 + (row % 3));
    const rows = [...frequencies].flatMap((count, row) => new Array(count).fill(row));
    const repeated = await posterior(
      mapColumns(data, (values) => rows.map((row) => values[row])),
      options,
    );
    expectClose(
      (await posterior(data, { ...options, frequencies })).inclusion,
      repeated.inclusion,
      1e-6,
    );
  },
);

describe("curves", () => {
  const { data, options } = drawDesign("a U-shaped effect", 2);
  const fresh = drawDesign("a U-shaped effect", 3).data;

  test.each([select, posterior])("a U is found, reported, saved and predicted", async (call) => {
    const fit = await call(data, options);
    expect(Object.keys(fit.model().coefficients)).toContain("curve(x1)");
    expect(findDiagnostic(fit, "CURVED_EFFECT").columns).toEqual(["x1"]);
    expectClose(mean(fit.model().predict(data)), mean(data.y), 1e-9);
    const predictions = loadModel(JSON.stringify(fit.model())).predict(fresh);
    expect(predictions).toEqual(fit.model().predict(fresh));
    expect(computeRootMeanSquare(predictions, fresh.y)).toBeLessThan(1.1);
  });

  test("they stay out of the path, the other criteria and the textbook model", async () => {
    const fit = await select(data, options);
    const textbook = await select(data, { ...options, classical: true });
    expect(fit.terms).toEqual(textbook.terms);
    expect(fit.model("bic").coefficients).toEqual(textbook.model("bic").coefficients);
    for (const given of [{ classical: true }, { nonlinear: false }])
      expect(
        findDiagnostic(await select(data, { ...options, ...given }), "CURVED_EFFECT"),
      ).toBeUndefined();
    expect(
      findDiagnostic(
        await select(data, { ...options, classical: true, nonlinear: true }),
        "CURVED_EFFECT",
      ),
    ).toBeDefined();
  });

  test("the sampler, the intervals and the bootstrap see them", async () => {
    const weak = { ...data, y: data.y.map((value, row) => value - 0.24 * data.x1[row] ** 2) };
    const exact = await posterior(weak, options);
    const sampled = await posterior(weak, { ...options, method: "gibbs" });
    expect(Object.keys(exact.derivedInclusion)).toEqual(["curve(x1)"]);
    expectClose(sampled.inclusion, exact.inclusion, 0.02);
    const intervals = await (await posterior(data, options)).intervals({ data: fresh });
    expectClose(
      mean(intervals.map(({ lower, upper }, row) => lower < fresh.y[row] && fresh.y[row] < upper)),
      0.95,
      0.03,
    );
    expect((await bootstrap(data, { ...options, replicates: 10 })).frequency.bayesFactor.x1).toBe(
      1,
    );
  });

  test("a logarithm beats its proxy, and predicts below the fitted range", async () => {
    const design = drawDesign("log x, with a proxy", 1);
    const model = (await select(design.data, design.options)).model();
    expect(model.variables).toEqual(TRUE_VARIABLES);
    expectClose(model.coefficients["curve(x1)"], 1 / 1.5, 0.15);
    expect(model.predict([{ x1: 0, x2: 0, x3: 0 }])[0]).toBeGreaterThan(-10);
  });

  test("a forced variable gets its curve", async () => {
    const model = (await select(data, { ...options, force: "x1" })).model();
    expect(Object.keys(model.coefficients)).toContain("curve(x1)");
  });
});

describe("interactions", () => {
  const data = drawData(6, "gaussian", 300, 10, [0, 0, 0.5], {});
  const group = Array.from(data.y, (_, row) => "abc"[row % 3]);

  test.each([select, posterior])(
    "a product with no main effect is found on request",
    async (call) => {
      const product = {
        ...data,
        y: data.y.map((value, row) => value + 0.7 * data.x1[row] * data.x2[row]),
      };
      const { coefficients } = (await call(product, { y: "y", interactions: true })).model();
      expectClose(coefficients["x1:x2"], 0.7, 0.15);
      expect((await call(product, { y: "y" })).model().coefficients).not.toHaveProperty("x1:x2");
    },
  );

  test("a slope within one level, of a column far from 0", async () => {
    const y = data.y.map((value, row) => value + (group[row] === "b" ? 1.2 * data.x1[row] : 0));
    const shifted = { ...data, x1: data.x1.map((value) => value + 1e6), group, y };
    const model = (await select(shifted, { y: "y", interactions: true })).model();
    expectClose(model.coefficients["x1:group=b"], 1.2, 0.25);
    expect(computeRootMeanSquare(model.predict(shifted), y)).toBeLessThan(1.1);
  });
});

describe("outliers", () => {
  const data = drawData(2, "gaussian", 200, 8, [0.5, 0.5, 0.5], {});
  const mistyped = { ...data, y: data.y.map((value, row) => value + (row === 41 ? 100 : 0)) };

  test.each([select, posterior])("a mistyped response is left out and named", async (call) => {
    const fit = await call(mistyped, { y: "y" });
    expect(findDiagnostic(fit, "OUTLIER_ROWS").rows).toEqual([42]);
    const without = await call(
      mapColumns(data, (values) => values.filter((_, row) => row !== 41)),
      { y: "y" },
    );
    expectClose(fit.model().coefficients, without.model().coefficients, 1e-9);
    for (const given of [{ outliers: "keep" }, { classical: true }])
      expect((await call(mistyped, { y: "y", ...given })).rowCount).toBe(200);
  });

  test("so it is for counts, resamples and any criterion", async () => {
    const counts = drawData(2, "poisson", 200, 5, [0.5]);
    counts.y[9] = 700;
    expect((await select(counts, { y: "y", family: "poisson" })).rowCount).toBe(199);
    expect((await bootstrap(mistyped, { y: "y", replicates: 2 })).rowCount).toBe(199);
    expect((await select(mistyped, { y: "y", l1Ratio: 0.5 })).rowCount).toBe(199);
  });

  test("the tail of a skewed response and rare claims stay", async () => {
    for (let seed = 0; seed < 30; seed++) {
      const { y, ...columns } = drawData(seed, "gaussian", 200, 4, [0.5]);
      const skewed = y.map((value) => Math.exp(1.8 * value));
      const claims = skewed.map((value, row) => (row % 40 === 0 ? value : 0));
      for (const response of [skewed, claims])
        expect((await select({ ...columns, y: response }, { y: "y" })).rowCount).toBe(200);
    }
  });

  test("a term that rests on one or two rows is never strong", async () => {
    for (const rowCount of [1, 2]) {
      const flag = createVector(200, (row) => Number(row < rowCount));
      const y = data.y.map((value, row) => value + 9 * flag[row]);
      const post = await posterior({ ...data, flag, y }, { y: "y" });
      expect(post.inclusion.flag).toBeLessThan(0.5);
      expect(findDiagnostic(post, "DESIGN_EFFECT")).toMatchObject({
        columns: ["flag"],
        rows: [1, 2].slice(0, rowCount),
      });
    }
  });
});

describe("clusters", () => {
  const { data, options } = drawDesign("40 clusters of 12", 4);

  test.each(["subject", "Patient", "school"])(
    "a column named %s is an identifier",
    async (name) => {
      const { site_id, ...others } = data;
      const fit = await select({ ...others, [name]: site_id }, options);
      expect(findDiagnostic(fit, "CLUSTER_COLUMN").columns).toEqual([name]);
      expect(fit.model().coefficients).toEqual((await select(data, options)).model().coefficients);
    },
  );

  test("a repeated identifier is found, whatever x and exclude say", async () => {
    for (const given of [{}, { exclude: "site_id" }, { x: ["x1", "x2", "x3", "x4"] }]) {
      const fit = await select(data, { ...options, ...given });
      expect(findDiagnostic(fit, "CLUSTER_COLUMN").columns).toEqual(["site_id"]);
      expect(fit.variables).not.toContain("site_id");
      expect(findDiagnostic(fit, "DESIGN_EFFECT").message).toContain("cluster");
    }
    expect(
      findDiagnostic(await select(data, { ...options, cluster: false }), "DESIGN_EFFECT"),
    ).toBeUndefined();
  });

  test("the coarsest is taken, and one of few values is categorical", async () => {
    const ward_id = data.site_id.map((site, row) => 2 * site + (row % 2));
    const region_id = data.site_id.map((site) => site % 4);
    const fit = await select({ ...data, ward_id, region_id }, options);
    expect(findDiagnostic(fit, "CLUSTER_COLUMN").columns).toEqual(["site_id"]);
    expect(fit.variables).not.toContain("ward_id");
    expect(fit.terms).toContain("region_id=3");
  });

  test("folds and resamples keep clusters whole", async () => {
    const byCluster = await select(data, { ...options, cv: { folds: 40 } });
    const byLabel = await select(data, { ...options, cv: { foldIds: data.site_id } });
    expectClose(byCluster.cv.mean, byLabel.cv.mean, 1e-9);
    const { draws, frequency } = await bootstrap(data, {
      ...options,
      replicates: 30,
      criteria: ["bayesFactor", "aic"],
    });
    const independent = await bootstrap(data, {
      ...options,
      cluster: false,
      replicates: 30,
      criteria: ["aic"],
    });
    const computeStandardDeviation = (values) =>
      computeRootMeanSquare(
        values,
        values.map(() => mean(values)),
      );
    expect(computeStandardDeviation(draws.aic.x3)).toBeGreaterThan(
      1.5 * computeStandardDeviation(independent.draws.aic.x3),
    );
    expect(frequency.bayesFactor.x1).toBe(1);
  });

  test("intervals of a cluster-level effect widen", async () => {
    const getWidth = async (given) => {
      const { x3 } = await (
        await posterior(data, { ...options, x: TRUE_VARIABLES, ...given })
      ).intervals();
      return x3.upper - x3.lower;
    };
    expect(await getWidth({})).toBeGreaterThan(1.7 * (await getWidth({ classical: true })));
  });

  test("bad options name their cause", async () => {
    await expectFailure(select(data, { ...options, cluster: "site" }), "UNKNOWN_COLUMN", "cluster");
    await expectFailure(
      select(data, { ...options, cluster: "y" }),
      "INVALID_OPTION",
      "both y and cluster",
    );
    const single = { ...data, site: data.y.map(() => 1) };
    await expectFailure(
      select(single, { ...options, cluster: "site" }),
      "INVALID_OPTION",
      "one value",
    );
  });
});

describe("time", () => {
  const { data, options } = drawDesign("AR(0.8) columns and noise", 4);

  test("correlated residuals make the folds contiguous", async () => {
    const fit = await select(data, { ...options, cv: true });
    expect(findDiagnostic(fit, "TIME_ORDER").columns).toEqual(["date"]);
    const foldIds = data.date.map((_, row) => Math.floor(row / 30));
    expectClose(fit.cv.mean, (await select(data, { ...options, cv: { foldIds } })).cv.mean, 1e-9);
  });

  test("a date changes nothing if the residuals are independent along it", async () => {
    const independent = drawData(3, "gaussian", 300, 6, [0.5]);
    const dated = await select({ ...independent, date: data.date }, { y: "y", cv: true });
    const plain = await select(independent, { y: "y", cv: true });
    expect(findDiagnostic(dated, "TIME_ORDER")).toBeUndefined();
    expect(dated.cv.mean).toEqual(plain.cv.mean);
    expect(dated.model().coefficients).toEqual(plain.model().coefficients);
  });

  test("orderBy takes any column, and the file's order is never time", async () => {
    const { date, ...undated } = data;
    expect(
      findDiagnostic(await select(undated, options), "DESIGN_EFFECT")?.message ?? "",
    ).not.toContain("time");
    const ordered = await select(
      { ...undated, step: date.map((_, row) => 3 * row) },
      { ...options, orderBy: "step" },
    );
    expect(ordered.model().coefficients).toEqual(
      (await select(data, options)).model().coefficients,
    );
    expect((await bootstrap(data, { ...options, replicates: 10 })).frequency.bayesFactor.x1).toBe(
      1,
    );
  });
});

describe("what is not known", () => {
  test("near-copies form a credible set", async () => {
    const random = makeRandom(99);
    const { x1, ...others } = drawData(1, "gaussian", 200, 6, [1, 0.8], {});
    const copies = Object.fromEntries(
      [..."abcd"].map((name) => [name, x1.map((value) => value + 0.002 * random.normal())]),
    );
    for (const method of ["exact", "gibbs"]) {
      const post = await posterior({ ...copies, ...others }, { y: "y", method });
      expect(post.median).toEqual(["x2"]);
      expect(post.credibleSets.map(({ variables }) => variables)).toEqual([[..."abcd"]]);
      expectClose([post.credibleSets[0].probability, post.inclusionOf([..."abcd"])], [1, 1], 1e-6);
      expect(post.inclusionOf("a")).toBe(post.regularInclusion.a);
      expect(post.summary()).toMatch(/or more\): x2\.\nAt least one of a, b, c and d matters/);
      await expectFailure(() => post.inclusionOf(["e"]), "UNKNOWN_COLUMN", '"e"');
    }
  });

  test("many weak effects are reported, and noise is not", async () => {
    const countReports = async (effect) => {
      let count = 0;
      for (let seed = 0; seed < 20; seed++) {
        const data = drawData(seed, "gaussian", 250, 100, new Array(50).fill(effect), {});
        if (
          findDiagnostic(await select(data, { y: "y", criteria: ["bayesFactor"] }), "WEAK_EFFECTS")
        )
          count++;
      }
      return count;
    };
    expect(await countReports(0.12)).toBeGreaterThanOrEqual(16);
    expect(await countReports(0)).toBeLessThanOrEqual(1);
  });

  test("a skewed or count response gets a suggestion", async () => {
    const data = drawData(1, "gaussian", 300, 3, [0.5]);
    const counts = drawData(1, "poisson", 300, 3, [0.5]);
    const getCodes = async (table, given) =>
      (await select(table, { y: "y", ...given })).diagnostics
        .map(({ code }) => code)
        .filter((code) => code.endsWith("_RESPONSE"));
    expect(await getCodes({ ...data, y: data.y.map(Math.exp) })).toEqual(["SKEWED_RESPONSE"]);
    expect(await getCodes(counts)).toEqual(["COUNT_RESPONSE"]);
    expect(await getCodes(counts, { family: "poisson" })).toEqual([]);
    expect(await getCodes({ ...data, y: data.y.map((value) => value + 10) })).toEqual([]);
  });
});
