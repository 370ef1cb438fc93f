// Term encoders. Derived terms have no public option, so these tests import the source.
import { lassoPath } from "riata";
import { loadModel } from "riata/model";
import { describe, expect, test } from "vitest";
import { addDerivedTerms } from "../../web/src/design/derived-terms.ts";
import { createDesign } from "../../web/src/design/design.ts";
import { subsetDesignSpec } from "../../web/src/design/design-spec.ts";
import { expectClose } from "../support/expect.js";
import { makeRandom } from "../support/random.js";
import { generateArray, replaceCells } from "./calls.js";

const ROW_COUNT = 120;
const random = makeRandom(5);
const age = generateArray(ROW_COUNT, () => 20 + 60 * random.uniform());
const data = {
  age: replaceCells(age, null, (row) => row % 30 === 4),
  days: generateArray(ROW_COUNT, (i) => (i % 3 === 0 ? 999 : random.integer(1, 25))),
  area: generateArray(ROW_COUNT, (i) => ["a", "b", "c", null][i % 4]),
  w: generateArray(ROW_COUNT, () => 0.5 + random.uniform()),
  y: age.map((value) => (value - 50) ** 2 / 100 + random.normal()),
};
const base = createDesign(data, { y: "y", weights: "w", missing: "impute" });
const findTerm = ({ spec }, name) => spec.terms.findIndex((term) => term.name === name);
const [AGE, DAYS, AREA_A, AREA_B] = ["age", "days", "area=a", "area=b"].map((name) =>
  findTerm(base, name),
);
const design = addDerivedTerms(base, [
  { type: "spline", inputs: [AGE], knots: new Float64Array([26, 50, 74]) },
  { type: "function", inputs: [DAYS], function: "log", lower: 2 },
  { type: "product", inputs: [AGE, AREA_A] },
  { type: "product", inputs: [AGE, AREA_B] },
  { type: "product", inputs: [base.spec.terms.length, DAYS] },
]);

function readColumn({ matrix }, j) {
  const values = new Float64Array(matrix.rows);
  matrix.fill(j, values);
  return values;
}

/** A model with the design's terms, as it is saved and loaded. */
function createModel({ spec }, coefficients, intercept = 0) {
  const terms = spec.terms
    .map((term, j) => ({ ...term, coefficient: coefficients[j] }))
    .filter(({ coefficient }) => coefficient);
  const fit = { response: "y", family: "gaussian", link: "identity", event: null, rowCount: 1 };
  return loadModel({
    format: 2,
    ...fit,
    estimator: "refit",
    lambda: 0,
    intercept,
    ...subsetDesignSpec(spec, terms),
  });
}

const createTermModel = (source, j) => createModel(source, { [j]: 1 });

test("the design has a term of every type", () => {
  expect(new Set(design.spec.terms.map(({ type }) => type))).toEqual(
    new Set(["numeric", "missingCode", "categorical", "spline", "function", "product"]),
  );
});

describe.each(design.spec.terms.map(({ name }, j) => [name, j]))("the term %s", (_, j) => {
  test("has the same values in prediction as in the fit", () => {
    expect(createTermModel(design, j).predict(data)).toEqual(readColumn(design, j));
  });

  test("saves its weighted mean", () => {
    const sum = readColumn(design, j).reduce((total, value, row) => total + value * data.w[row], 0);
    expectClose(design.spec.terms[j].fill, sum / data.w.reduce((a, b) => a + b), 1e-12);
  });
});

test("a curve joins its variable, and the products of two variables form one", () => {
  const firstDerived = base.spec.terms.length;
  expect(
    design.spec.terms.slice(firstDerived).map(({ name, variable }) => [name, variable]),
  ).toEqual([
    ["curve(age)", "age"],
    ["curve(days)", "days"],
    ["age:area=a", "age:area"],
    ["age:area=b", "age:area"],
    ["curve(age):days", "age:days"],
  ]);
  expect([...design.groups.slice(firstDerived)]).toEqual([0, 1, 3, 3, 4]);
  expect(createTermModel(design, firstDerived + 2).variables).toEqual(["age", "area"]);
});

test("a derived term's name never repeats a column's", () => {
  const source = createDesign({ a: age, "curve(a)": data.w, y: data.y }, { y: "y" });
  const { spec } = addDerivedTerms(source, [{ type: "spline", inputs: [0], knots: [30, 50, 70] }]);
  expect(spec.terms.map(({ name }) => name)).toEqual(["a", "curve(a)", "curve(a)_2"]);
});

describe("a spline", () => {
  const curve = createTermModel(design, findTerm(design, "curve(age)"));

  test("follows the truncated power formula", () => {
    const cube = (value) => Math.max(value, 0) ** 3;
    const points = generateArray(60, (i) => 2.5 * i - 10);
    const expected = points.map(
      (x) => (cube(x - 26) - (cube(x - 50) * 48) / 24 + cube(x - 74)) / 48 ** 2,
    );
    expectClose([...curve.predict({ age: points })], expected, 1e-12);
  });

  test("stays linear far above its last knot, where the cubes would cancel", () => {
    expectClose(curve.predict({ age: [1e15] })[0], 1.5e15, 1e-12);
  });

  test("with five knots spans R's natural splines", async () => {
    // fitted(lm(y ~ splines::ns(x, knots = c(8, 15, 21), Boundary.knots = c(3, 27)))) at rows 1, 10, 18, 30
    const expected = [0.343326134671, 0.640983282298, -0.941199992104, 1.08297778832];
    const x = generateArray(30, (i) => i + 1);
    const y = x.map((value) => Math.sin(value / 4));
    const splines = addDerivedTerms(createDesign({ x, y }, { y: "y", x: "x" }), [
      { type: "spline", inputs: [0], knots: [3, 8, 15, 21, 27] },
    ]);
    const cells = new Float64Array(30 * 4);
    splines.matrix.fill(0, cells);
    const path = await lassoPath({ data: cells, rows: 30, columns: 4 }, y, { lambda: [0] });
    const model = createModel(splines, path.coefficients(0), path.intercept[0]);
    expectClose([...model.predict({ x: [1, 10, 18, 30] })], expected, 1e-9);
  });
});

test("a logarithm continues by its tangent below its lower bound", () => {
  const curve = createTermModel(design, findTerm(design, "curve(days)"));
  const expected = [Math.log(20), Math.log(2), Math.log(2) - 1, Math.log(2) - 3];
  expectClose([...curve.predict({ days: [20, 2, 0, -4] })], expected, 1e-14);
});
