import { bootstrap, bridge, lassoPath, loadModel, posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { expectClose, expectFailure, expectOptimal, findDiagnostic } from "../support/expect.js";
import { computePathKktError } from "../support/kkt.js";
import { drawProblem } from "../support/problems.js";
import { createVector, drawData, FAMILIES, makeRandom, toMatrix } from "../support/random.js";
import {
  drawGenotypeMatrix,
  drawLevelData,
  drawSparseResponse,
  drawTextMatrix,
  encodeLevelData,
  toDenseColumns,
  toSparse,
} from "../support/sparse.js";

const SEEDS = Array.from({ length: Number(process.env.RIATA_SEEDS ?? 90) }, (_, seed) => seed);
const listNames = (count) => Array.from({ length: count }, (_, j) => `w${j}`);

describe("lassoPath", () => {
  test("the KKT conditions hold on random problems with zeroed cells", async () => {
    for (const seed of SEEDS) {
      const { label, columns: dense, y, options } = drawProblem(seed);
      const random = makeRandom(seed);
      const columns = dense.map((column) => {
        const density = random.pick([0.1, 0.3, 0.3, 1]);
        return column.map((value) => (random.uniform() < density ? value : 0));
      });
      const path = await lassoPath(toSparse(columns), y, options);
      expectOptimal(path, columns, y, options, label);
      const expected = await lassoPath(toMatrix(columns), y, options);
      expectClose(path.lambda, expected.lambda, 1e-9, 0, label);
      expectClose(path.deviance, expected.deviance, 1e-5, expected.deviance[0], label);
    }
  });

  const weights = createVector(450, (i) => i % 4);
  const variants = {
    "the lasso": {},
    "the elastic net": { l1Ratio: 0.3 },
    "ridge regression": { l1Ratio: 0 },
    "weights, raw columns and no intercept": { weights, standardize: false, intercept: false },
    "forced columns": {
      weights,
      penaltyFactors: createVector(900, (j) => (j < 3 ? 0 : 1 + (j % 3))),
    },
    limits: { lowerLimits: 0, upperLimits: 0.5 },
    groups: { groups: createVector(900, (j) => j % 300) },
  };
  test.each(Object.entries(variants))("hundreds of active words: %s", async (_, variant) => {
    for (const family of FAMILIES) {
      const random = makeRandom(1);
      const x = drawTextMatrix(random, 450, 900, 15);
      const y = drawSparseResponse(random, family, x, 20, 100);
      const options = { family, ...variant };
      const path = await lassoPath(x, y, options);
      const points = [5, 30, 60, 99];
      const sample = {
        lambda: points.map((k) => path.lambda[k]),
        intercept: points.map((k) => path.intercept[k]),
        coefficients: (i) => path.coefficients(points[i]),
      };
      expect(Math.max(...path.kktError), family).toBeLessThan(1e-6);
      expect(computePathKktError(sample, toDenseColumns(x), y, options), family).toBeLessThan(1e-6);
      expect(path.size[99], family).toBeGreaterThan(100);
    }
  });

  test.each(["cox", "multinomial"])(
    "%s has the path of the same data given dense",
    async (family) => {
      const random = makeRandom(7);
      const x = drawTextMatrix(random, 450, 500, 15);
      const scores = drawSparseResponse(random, "gaussian", x, 20, 100);
      const y = scores.map((value) =>
        family === "cox" ? Math.exp(-value) : (value > -0.5) + (value > 0.5),
      );
      const options = { family, status: family === "cox" ? y.map((_, i) => i % 4 > 0) : undefined };
      const lambda = (await lassoPath(x, y, options)).lambda.subarray(0, 50);
      const path = await lassoPath(x, y, { ...options, lambda });
      const expected = await lassoPath(toMatrix(toDenseColumns(x)), y, { ...options, lambda });
      expect(Math.max(...path.kktError)).toBeLessThan(1e-6);
      expectClose(path.deviance, expected.deviance, 1e-6);
    },
  );

  test("a wide path has the models of the same data given dense", async () => {
    const random = makeRandom(2);
    const x = drawGenotypeMatrix(random, 500, 1200);
    const y = drawSparseResponse(random, "gaussian", x, 10);
    const path = await lassoPath(x, y);
    const expected = await lassoPath(toMatrix(toDenseColumns(x)), y);
    expectClose(path.deviance, expected.deviance, 1e-6, expected.deviance[0]);
    expect(path.size.subarray(0, 40)).toEqual(expected.size.subarray(0, 40));
    expect(findDiagnostic(path, "CONSTANT_COLUMN")).toEqual(
      findDiagnostic(expected, "CONSTANT_COLUMN"),
    );
  });

  test("the size limit counts stored values, and no allocation is quadratic", async () => {
    const size = 70_000;
    const x = {
      rows: size,
      columns: size,
      values: createVector(2 * size, (i) => 1 + (i % 3)),
      rowIndices: Int32Array.from({ length: 2 * size }, (_, i) => ((i + 1) >> 1) % size),
      columnPointers: Int32Array.from({ length: size + 1 }, (_, j) => 2 * j),
    };
    const y = createVector(size, makeRandom(1).normal);
    const path = await lassoPath(x, y, { l1Ratio: 0, lambda: [1] });
    expect(path.size[0]).toBe(size);
    expect(path.kktError[0]).toBeLessThan(1e-6);
    const penaltyFactors = createVector(size, (j) => j > 50_000);
    await expectFailure(lassoPath(x, y, { penaltyFactors }), "TOO_LARGE", "1.25 GB");
  });

  const valid = {
    rows: 4,
    columns: 2,
    values: [1, 2, 3],
    rowIndices: [2, 0, 1],
    columnPointers: [0, 2, 3],
  };
  const y = [1, 2, 4, 3];

  test("plain arrays, unsorted rows and stored zeros are accepted", async () => {
    const expected = await lassoPath(toMatrix(toDenseColumns(valid)), y);
    const padded = { ...valid, values: [1, 2, 3, 0], rowIndices: [2, 0, 1, 3] };
    for (const x of [valid, { ...padded, columnPointers: [0, 2, 4] }])
      expectClose((await lassoPath(x, y)).coefficients(50), expected.coefficients(50), 1e-9);
  });

  test.each([
    [{ rows: 2.5 }, "x.rows"],
    [{ values: undefined }, "x.values must be an array"],
    [{ values: [1, "2", 3] }, "x.values[1]"],
    [{ columnPointers: [0, 1, 2, 3, 3] }, "not by row"],
    [{ columnPointers: [1, 2, 3] }, "x.columnPointers[0] is 1"],
    [{ columnPointers: [0, 4, 3] }, "x.columnPointers[1] is 4"],
    [{ columnPointers: [0, -1, 3] }, "x.columnPointers[1] is -1"],
    [{ columnPointers: [0, 1, 2] }, "end at the number of values, 3"],
    [{ rowIndices: [0, 1] }, "x.rowIndices has 2 numbers"],
    [{ rowIndices: [0, 4, 1] }, "x.rowIndices[1] is 4"],
    [{ rowIndices: [0, -1, 1] }, "from 0 to 3"],
    [{ rowIndices: [0, 0.5, 1] }, "x.rowIndices[1] is 0.5"],
    [{ rowIndices: [2, 2, 1] }, "repeats the row index 2"],
  ])("%j is refused", (change, text) =>
    expectFailure(lassoPath({ ...valid, ...change }, y), "INVALID_DATA", text),
  );

  test("a value that is not finite is located", async () => {
    const x = { ...valid, values: [1, 2, Number.NaN] };
    await expectFailure(lassoPath(x, y), "NON_FINITE", "Column 2", "row 2");
  });
});

describe.each(FAMILIES)("the option sparse, %s", async (family) => {
  const random = makeRandom(3);
  const x = drawTextMatrix(random, 300, 40, 8);
  const sparse = { ...x, names: listNames(40) };
  const table = {
    age: createVector(300, (i) => (i % 29 === 3 ? Number.NaN : random.normal())),
    y: drawSparseResponse(random, family, x, 4, 20),
  };
  const dense = {
    ...table,
    ...Object.fromEntries(toDenseColumns(x).map((column, j) => [`w${j}`, column])),
  };
  const options = { y: "y", family, force: "w7", exclude: "w9", missing: "drop" };
  const fit = await select(table, { ...options, sparse, cv: true });

  test("select equals select on dense columns", async () => {
    const expected = await select(dense, { ...options, cv: true });
    expect(fit.rowCount).toBe(289);
    expect(fit.terms).toEqual(expected.terms);
    expect(fit.criteria).toEqual(expected.criteria);
    expectClose(fit.cv.mean, expected.cv.mean, 1e-6);
    for (const criterion of fit.criteria)
      expectClose(fit.model(criterion).coefficients, expected.model(criterion).coefficients, 1e-6);
  });

  test("a saved model predicts from sparse or dense columns alike", () => {
    const model = loadModel(JSON.stringify(fit.model("aic")));
    expect(model.variables.length).toBeGreaterThan(3);
    expectClose(model.predict(table, { sparse }), model.predict(dense), 1e-12);
  });

  test("posterior and its intervals equal those of dense columns", async () => {
    const few = { y: "y", family, x: listNames(8) };
    const [actual, expected] = [
      await posterior(table, { ...few, sparse }),
      await posterior(dense, few),
    ];
    expectClose(actual.inclusion, expected.inclusion, 1e-6);
    expectClose(actual.predict({}, { sparse }), expected.predict(dense), 1e-6);
    const intervals = await actual.intervals({ data: table, sparse });
    expectClose(intervals, await expected.intervals({ data: dense }), 1e-5);
  });

  test("bootstrap and bridge equal those of dense columns", async () => {
    const resampling = { ...options, replicates: 4, criteria: ["bic"] };
    const resampled = await bootstrap(table, { ...resampling, sparse });
    expect(resampled.frequency).toEqual((await bootstrap(dense, resampling)).frequency);
    const power = { ...options, exponent: 1.5, lambda: [0.05] };
    const { path } = await bridge(table, { ...power, sparse });
    expectClose(path.coefficients(0), (await bridge(dense, power)).path.coefficients(0), 1e-5);
  });
});

describe("the option sparse", async () => {
  const columns = [
    createVector(40, (i) => (i % 3 === 0 ? i : 0)),
    createVector(40, (i) => i % 5 === 0),
  ];
  const sparse = { ...toSparse(columns), names: ["a", "b"] };
  const data = { y: createVector(40, (i) => columns[0][i] + Math.sin(i)) };
  const model = (await select(data, { y: "y", sparse })).model();

  test("it must fit the table", async () => {
    const fail = (changed, ...words) =>
      expectFailure(select(data, { y: "y", sparse: changed }), "INVALID_DATA", ...words);
    await fail({ ...sparse, rows: 41 }, "41 rows", "40 rows");
    await fail({ ...sparse, names: ["a"] }, "sparse.names", "2 strings");
    await fail({ ...sparse, names: ["a", "a"] }, '"a"', "twice");
    await fail({ ...sparse, names: ["a", "y"] }, '"y"', "ambiguous");
    await fail([], "columnPointers");
    const infinite = { ...sparse, values: sparse.values.with(-1, Infinity) };
    await expectFailure(select(data, { y: "y", sparse: infinite }), "NON_FINITE", '"b"', "row 36");
  });

  test("predict matches columns by name, and reads their cells as a table's", async () => {
    const reordered = { ...toSparse(columns.toReversed()), names: ["b", "a"] };
    expect(model.predict([], { sparse: reordered })).toEqual(model.predict({ a: columns[0] }));
    const a = [Number.NaN, 0, Infinity];
    const options = { sparse: { ...toSparse([a]), names: ["a"] }, onInvalid: "nan" };
    expect(model.predict({}, options)).toEqual(model.predict({ a }, { onInvalid: "nan" }));
    expect(model.checkRows({}, options)).toEqual(model.checkRows({ a }));
    const renamed = { ...sparse, names: ["c", "b"] };
    await expectFailure(() => model.predict(data, { sparse: renamed }), "UNKNOWN_COLUMN", '"a"');
  });
});

test("a grid replaces the knots of a large dense logistic problem", async () => {
  const { y, ...columns } = drawData(1, "binomial", 3000, 420, [0.5, 0, 0, -0.5]);
  const fit = await select({ ...columns, y }, { y: "y" });
  expect(findDiagnostic(fit, "GRID_PATH")).toBeDefined();
  expect(fit.model().variables).toEqual(["x1", "x4"]);
  const error = computePathKktError(fit.path, Object.values(columns), y, { family: "binomial" });
  expect(error).toBeLessThan(1e-6);
});

describe("many levels", () => {
  const encodeDensely = (levelData, fit, levelCount) => {
    const columns = toDenseColumns(encodeLevelData(levelData, levelCount));
    return fit.terms.map((term, j) => columns[j < 10 ? j : 10 + Number(term.slice(7))]);
  };

  test.each(FAMILIES)("codes give the path of indicator columns, %s", async (family) => {
    const levelData = drawLevelData(makeRandom(4), family, 600, 50);
    const { data } = levelData;
    const fit = await select(data, { y: "y", family });
    const columns = encodeDensely(levelData, fit, 50);
    expect(findDiagnostic(fit, "GRID_PATH")).toBeUndefined();
    expect(computePathKktError(fit.path, columns, data.y, { family })).toBeLessThan(1e-6);
  });

  test("a grid replaces too many knots, however the data are stored", async () => {
    const levelData = drawLevelData(makeRandom(5), "binomial", 9000, 240);
    const { data } = levelData;
    const options = { y: "y", criteria: ["bic", "aic", "cml", "fbcFlat"] };
    const fit = await select(data, options);
    expect(findDiagnostic(fit, "GRID_PATH").message).toContain("grid");
    const columns = encodeDensely(levelData, fit, 240);
    const dense = Object.fromEntries(fit.terms.map((term, j) => [term, columns[j]]));
    const expected = await select({ ...dense, y: data.y }, options);
    expectClose(fit.path.lambda.subarray(0, 100), expected.path.lambda.subarray(0, 100), 1e-9, 0);
    for (const criterion of options.criteria)
      expectClose(fit.model(criterion).coefficients, expected.model(criterion).coefficients, 1e-4);
  });

  test("3,000 levels on 60,000 rows are within the size limit, and their effects are found", async () => {
    const { data } = drawLevelData(makeRandom(6), "gaussian", 60_000, 3000, 0);
    data.y = data.y.map((value, i) => value + 3 * ["s5", "s77"].includes(data.store[i]));
    const fit = await select(data, { y: "y" });
    const terms = Object.keys(fit.model().coefficients);
    expect(terms.toSorted()).toEqual(["store=s5", "store=s77", "x1", "x2", "x3"]);
    expectClose(fit.dispersion, 1, 0.03);
    expect(fit.criteria).not.toContain("cml");
  });
});
