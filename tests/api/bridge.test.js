import { bridge, bridgeLimit, lassoPath } from "riata";
import { describe, expect, test } from "vitest";
import {
  center,
  computeGram,
  computeStandardDeviation,
  dot,
  mean,
  solve,
  standardize,
} from "../support/algebra.js";
import { RESPONSES, readDataTable } from "../support/data.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { computePathKktError, computeRowScore } from "../support/kkt.js";
import {
  computeLinearPredictor,
  drawColumns,
  drawData,
  drawResponse,
  FAMILIES,
  makeRandom,
  toData,
  toMatrix,
} from "../support/random.js";

const splitData = ({ y, ...columns }) => [Object.values(columns), y];

test.each(FAMILIES)("%s, exponent 1: the lasso's KKT conditions hold", async (family) => {
  const data = drawData(1, family, 30, 50, [1, -1]);
  const { path } = await bridge(data, { y: "y", family, exponent: 1 });
  expect(path.size[99]).toBeGreaterThan(5);
  expect(computePathKktError(path, ...splitData(data), { family })).toBeLessThan(1e-6);
});

test("exponent 2 is ridge regression's closedForm form", async () => {
  const data = drawData(1, "gaussian", 30, 50, [1, -1]);
  const [columns, y] = splitData(data);
  const z = columns.map(standardize);
  const matrix = computeGram(z).map((row, i) =>
    row.map((value, j) => value / 30 + (i === j ? 2 * 0.1 : 0)),
  );
  const closedForm = solve(
    matrix,
    z.map((x) => dot(x, y) / 30),
  ).map((b, j) => b / computeStandardDeviation(columns[j]));
  expectClose(
    (await bridge(data, { y: "y", exponent: 2, lambda: [0.1] })).path.coefficients(0),
    closedForm,
    1e-6,
  );
  expectClose(
    (await bridge(data, { y: "y", exponent: 2 + 1e-9, lambda: [0.1] })).path.coefficients(0),
    closedForm,
    1e-6,
  );
  expectClose(
    (
      await lassoPath(toMatrix(columns), y, {
        l1Ratio: 0,
        lambda: [0.2 * computeStandardDeviation(y)],
      })
    ).coefficients(0),
    closedForm,
    1e-6,
  );
});

test.each(
  FAMILIES.flatMap((family) => [0.3, 0.8, 1.2, 1.5, 4].map((exponent) => [family, exponent])),
)("%s, exponent %f: every point is stationary", async (family, exponent) => {
  for (const [rows, count] of [
    [60, 9],
    [15, 40],
  ]) {
    const data = drawData(2, family, rows, count, [0.8, -0.6]);
    const [columns, y] = splitData(data);
    const fit = await bridge(data, { y: "y", family, exponent });
    expect(findDiagnostic(fit, "NOT_CONVERGED")).toBeUndefined();
    for (const k of [5, 40, 99]) {
      const b = fit.path.coefficients(k);
      const scores = computeLinearPredictor(columns, b, fit.path.intercept[k]).map((eta, i) =>
        computeRowScore({ family }, y[i], eta),
      );
      for (const [j, x] of columns.entries()) {
        const size = b[j] * computeStandardDeviation(x);
        if (size !== 0)
          expectClose(
            dot(standardize(x), scores) / rows,
            (fit.path.lambda[k] * exponent * Math.abs(size) ** exponent) / size,
            1e-5,
            0.01,
          );
      }
    }
  }
});

/** The smallest objective that coordinate descent on a fine grid reaches from many starts. */
function minimizeByMultistart(hessian, linearTerm, lambda, exponent, random) {
  const computeObjective = (b) =>
    dot(
      b,
      hessian.map((row) => dot(row, b)),
    ) /
      2 -
    dot(linearTerm, b) +
    lambda * b.reduce((sum, value) => sum + Math.abs(value) ** exponent, 0);
  let best = 0;
  for (let start = 0; start < 150; start++) {
    const b = linearTerm.map(() => (random.uniform() < 0.5 ? 0 : 2 * random.normal()));
    for (let step = 0; step < 30 * b.length; step++) {
      const j = step % b.length;
      const w = linearTerm[j] - dot(hessian[j], b) + b[j];
      let u = Math.abs(w);
      for (let i = 0; i < 12 && u > 0; i++)
        u = Math.abs(w) - lambda * exponent * u ** (exponent - 1);
      b[j] =
        u > 0 && (u * u) / 2 - Math.abs(w) * u + lambda * u ** exponent < 0 ? Math.sign(w) * u : 0;
    }
    best = Math.min(best, computeObjective(b));
  }
  return { best, computeObjective };
}

test.each([3, 6, 10])(
  "below exponent 1, no start of a brute-force search does better at p = %i",
  async (count) => {
    for (let seed = 0; seed < 6; seed++) {
      const data = drawData(seed, "gaussian", 25, count, [1, -1, 0.5], { chain: 0.8 });
      const [columns, y] = splitData(data);
      const z = columns.map(standardize);
      const exponent = [0.2, 0.5][seed % 2];
      const { path } = await bridge(data, { y: "y", exponent, lambda: [0.2, 0.05, 0.01] });
      for (const [k, lambda] of path.lambda.entries()) {
        const { best, computeObjective } = minimizeByMultistart(
          computeGram(z).map((row) => row.map((value) => value / 25)),
          z.map((x) => dot(x, center(y)) / 25),
          lambda,
          exponent,
          makeRandom(seed),
        );
        expect(
          computeObjective([...path.coefficients(k)].map((b, j) => b * path.scale[j])),
          `seed ${seed}, λ ${lambda}`,
        ).toBeLessThan(best + 1e-9);
      }
    }
  },
);

test("a model exists only at a λ of the list, and the exponent must be above 0", async () => {
  const heart = await readDataTable("heart");
  const fit = await bridge(heart, { ...RESPONSES.heart, exponent: 0.5 });
  expect([fit.path.size[0], fit.path.size[2]]).toEqual([0, 1]);
  expectClose(mean(fit.model({ lambda: fit.path.lambda[20] }).predict(heart)), 160 / 462, 1e-8);
  await expectFailure(() => fit.model({ lambda: 0.123 }), "INVALID_OPTION", "path.lambda");
  await expectFailure(bridge(heart, { y: "chd", exponent: 0 }), "INVALID_OPTION", "exponent");
});

test("weights that amount to one row are refused", () =>
  expectFailure(
    bridge({ a: [0, 0, 1], y: [9, 8, 6] }, { y: "y", weights: [4, 1e18, 8], exponent: 1.5 }),
    "TOO_FEW_ROWS",
  ));

describe("limit distributions", () => {
  const rows = 4000;
  const beta = [1, 0];
  const information = [
    [1, 0.5],
    [0.5, 1],
  ];
  const drawDataSet = (random, family, count) => {
    const columns = drawColumns(random, count, 2, { chain: 0.5 });
    return toData(columns, drawResponse(random, family, computeLinearPredictor(columns, beta)));
  };
  const estimateSlopes = async (data, options) =>
    (await bridge(data, { y: "y", standardize: false, ...options })).path.coefficients(0);
  const computeEmpiricalCdf = (values, x) =>
    values.filter((value) => value <= x).length / values.length;

  test.each([0.5, 1, 2])(
    "√n (β̂ − β) has the sampler's distribution at exponent %f",
    async (exponent) => {
      const random = makeRandom(11);
      const lambda = [0.8 * rows ** (Math.min(exponent, 1) / 2 - 1)];
      const errors = [];
      for (let i = 0; i < 1000; i++)
        errors.push(
          (await estimateSlopes(drawDataSet(random, "gaussian", rows), { exponent, lambda })).map(
            (b, j) => Math.sqrt(rows) * (b - beta[j]),
          ),
        );
      const limit = await bridgeLimit({ coefficients: beta, information, exponent, lambda: 0.8 });
      // For ν < 1 the penalty's bias on a nonzero coefficient decays only as n^((ν − 1)/2).
      const tolerance =
        0.055 + (exponent < 1 ? 0.4 * 0.8 * exponent * rows ** ((exponent - 1) / 2) : 0);
      for (const j of [0, 1]) {
        const actual = errors.map((error) => error[j]);
        expectClose(mean(actual.map((value) => value === 0)), limit.zeroShare[j], 0.055);
        for (const x of [-3, -2, -1, -0.3, 0, 0.3, 1, 2])
          expectClose(
            computeEmpiricalCdf(actual, x),
            computeEmpiricalCdf(limit.draws[j], x),
            tolerance,
          );
      }
    },
  );

  test("with λ fixed the estimate tends to the penalized limit, and with λ → 0 to the truth", async () => {
    const data = drawDataSet(makeRandom(2), "gaussian", 200_000);
    expectClose(
      await estimateSlopes(data, { exponent: 2, lambda: [0.25] }),
      solve(
        [
          [1.5, 0.5],
          [0.5, 1.5],
        ],
        [1, 0.5],
      ),
      0.01,
    );
    expectClose(await estimateSlopes(data, { exponent: 1, lambda: [0.25] }), [0.75, 0], 0.01);
    // The larger root of b + 0.125/√b = 1.
    expectClose(await estimateSlopes(data, { exponent: 0.5, lambda: [0.25] }), [0.8656, 0], 0.01);
    const binary = drawDataSet(makeRandom(3), "binomial", 200_000);
    for (const exponent of [0.5, 1, 2])
      expectClose(await estimateSlopes(binary, { exponent, lambda: [1e-4] }), beta, 0.025);
  });

  test("the information must be positive definite", () =>
    expectFailure(
      bridgeLimit({
        coefficients: beta,
        information: [
          [1, 1],
          [1, 1],
        ],
        exponent: 1,
        lambda: 1,
      }),
      "INVALID_OPTION",
      "information",
    ));
});
