import { bootstrap, bridge, fitModel, posterior, RiataError, select, validate } from "riata";
import { loadModel } from "riata/model";
import { describe, expect, test } from "vitest";
import { generateArray, replaceCells } from "../design/calls.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { makeRandom } from "../support/random.js";
import { expected, rows, table } from "./support.js";

const fitFormula = (formula, data = table, options = {}) => fitModel(data, { formula, ...options });
const listTermNames = async (...args) => Object.keys((await fitFormula(...args)).coefficients);
const pickColumns = (...names) =>
  Object.fromEntries(names.map((name) => [name, table.column(name)]));

/** Each term's values in `data`, from the saved model. */
function encodeTerms(model, data) {
  const saved = JSON.parse(JSON.stringify(model));
  return saved.terms.map((term) => [
    ...loadModel({ ...saved, intercept: 0, terms: [{ ...term, coefficient: 1 }] }).predict(data),
  ]);
}

test.each(expected.matrices)("$formula has the columns of R's model.matrix", async (matrix) => {
  const data = matrix.rows.map((row, i) => ({ ...rows[row], a: matrix.a[i], b: matrix.b[i] }));
  const model = (await fitFormula(matrix.formula)).model();
  expectClose(encodeTerms(model, data), matrix.columns, 1e-9);
});

describe("the terms", () => {
  test("of the dot omit the response, removed columns, identifiers and the weights", async () => {
    const data = {
      id: generateArray(table.rowCount, (i) => i + 1),
      ...pickColumns("a", "b", "h", "w", "y"),
    };
    expect(await listTermNames("y ~ . - b", data, { weights: "w" })).toEqual(["a", "h=yes"]);
    expect(await listTermNames("y ~ . - b - w + id + log(b)", data)).toEqual([
      "id",
      "a",
      "h=yes",
      "log(b)",
    ]);
    expect(await listTermNames("y ~ 1 + (. - b - w)^2", data)).toEqual(["a", "h=yes", "a:h=yes"]);
  });

  test("may name any column in backticks", async () => {
    const { a, b, y } = pickColumns("a", "b", "y");
    const data = { "net ~ income": y, "2nd `x`": a, ".": b, größe: b.map(Math.sqrt) };
    const formula = "`net ~ income` ~ `2nd \\`x\\`` + log(`.`) + größe";
    expect(await listTermNames(formula, data)).toEqual(["2nd `x`", "log(.)", "größe"]);
  });

  test("of a spline or a factor replace the column's linear term", async () => {
    const data = pickColumns("a", "c", "y");
    const fit = await fitFormula("y ~ . + spline(a, df = 3) + factor(c)", data);
    const same = await fitFormula("y ~ spline(a, 3) + c", data, { categorical: "c" });
    expect(fit.variables).toEqual(["a", "c"]);
    expect(fit.diagnostics).toEqual([]);
    expectClose(fit.coefficients, same.coefficients, 1e-12);
  });

  test("count a row as often as its frequency", async () => {
    const formula = "y ~ spline(b, 4) + poly(a, 3)";
    const repeated = await fitFormula(
      formula,
      rows.flatMap((row) => Array(row.f).fill(row)),
    );
    const counted = await fitFormula(formula, table, { frequencies: "f" });
    expectClose(counted.coefficients, repeated.coefficients, 1e-9);
    expectClose(counted.standardError, repeated.standardError, 1e-9);
  });

  test("of a spline keep their number where quantiles are tied, or the tail is long", async () => {
    const random = makeRandom(3);
    const zeros = generateArray(400, (i) => (i % 3 ? 0 : random.uniform()));
    const skewed = generateArray(400, () => Math.exp(2.5 * random.normal()));
    const data = { zeros, skewed, y: generateArray(400, random.normal) };
    expect(await listTermNames("y ~ spline(zeros, 4) + spline(skewed, 8)", data)).toHaveLength(12);
  });
});

describe("selection", () => {
  const random = makeRandom(11);
  const data = generateArray(500, () => {
    const [a, b, noise] = generateArray(3, random.normal);
    const [g, area] = [random.pick(["p", "q", "r"]), Math.exp(random.normal() / 2)];
    return { a, b, noise, g, area, y: Math.exp(a * b + Math.sin(2 * area) + random.normal() / 2) };
  });
  const formula = "log(y) ~ . + spline(area, 4) + a*b + g:noise";

  test("takes a spline whole, and an interaction only with its main effects", async () => {
    const fit = await select(data, { formula });
    expect(fit.response).toBe("log(y)");
    expect(fit.variables).toEqual(["a", "b", "noise", "g", "area", "a:b", "noise:g"]);
    const splineTerms = [1, 2, 3, 4].map((j) => `spline(area, 4)[${j}]`);
    expect(Object.keys(fit.model().coefficients)).toEqual(["a", "b", ...splineTerms, "a:b"]);
    expect(fit.summary()).toMatch(/\na:b +x/);

    const post = await posterior(data, { formula });
    expect(post.variables.filter((name) => post.inclusion[name] > 0.95)).toEqual([
      "a",
      "b",
      "area",
      "a:b",
    ]);
    for (const { variables } of post.models)
      for (const name of variables)
        expect(variables).toEqual(expect.arrayContaining(name.split(":")));
  });

  test("on the path says if an interaction lacks a main effect, and with groupLevels takes a spline whole", async () => {
    const fit = await select(data, { formula, criterion: "ebic", groupLevels: true });
    expect(findDiagnostic(fit, "MISSING_MAIN_EFFECT").message).toContain('"a:b"');
    expect(findDiagnostic(await select(data, { formula }), "MISSING_MAIN_EFFECT")).toBeUndefined();
    const counts = Array.from(
      fit.path.lambda,
      (lambda) =>
        Object.keys(fit.model({ lambda }).coefficients).filter((name) => name.startsWith("spline"))
          .length,
    );
    expect(new Set(counts)).toEqual(new Set([0, 4]));
  });

  test("predicts on the response's transformed scale, from a saved model", async () => {
    const model = (await select(data, { formula })).model();
    const predictions = loadModel(JSON.stringify(model)).predict(data);
    expect(predictions).toEqual(model.predict(data));
    const squares = data.map(({ y }, i) => (Math.log(y) - predictions[i]) ** 2);
    expectClose(squares.reduce((a, b) => a + b) / data.length, 0.25, 0.15, 0);
  });

  test("forces a term by its name, and its main effects with it", async () => {
    const post = await posterior(data, { formula, force: ["g : noise", "area"] });
    expect(post.variables).toEqual(["a", "b", "a:b"]);
    expect(Object.keys(post.coefficients)).toContain("noise:g=q");
    await expectFailure(posterior(data, { formula, force: "a:g" }), "UNKNOWN_COLUMN", "a:g");
  });

  test.each([
    [
      "bootstrap",
      (options) => bootstrap(data, { ...options, replicates: 5 }),
      (fit) => fit.frequency,
    ],
    ["bridge", (options) => bridge(data, { ...options, exponent: 2 }), (fit) => fit.path.deviance],
  ])("%s gives the result of the equivalent options", async (_, run, getValues) => {
    const [byFormula, byOptions] = [
      await run({ formula: "y ~ . - b" }),
      await run({ y: "y", exclude: "b" }),
    ];
    expect(getValues(byFormula)).toEqual(getValues(byOptions));
  });
});

describe("an error", () => {
  test.each([
    ["y ~ a + * b", 9, "a column's name"],
    ["y ~ a b", 7, "backticks"],
    ["y ~ (a + b", 11, '")"'],
    ["y a", 3, '"~"'],
    ["", 1, "a column's name"],
    ["y ~ `a", 5, "never closed"],
    ["y ~ a + I(b^2)", 9, "poly(x, 2)"],
    ["y ~ a + b^2", 10, "poly(x, 2)"],
    ["y ~ lgo(a)", 5, '"log"'],
    ["y ~ spline(a)", 13, "spline(x, df)"],
    ["y ~ poly(a, 2.5)", 13, "an integer"],
    ["y ~ a - 1", 9, "intercept"],
    ["y ~ log(factor(c))", 5, "cannot take"],
    ["y ~ a + log(y)", 13, "response"],
    ["y ~ factor(c) + c:a", 17, "throughout"],
    ["poly(y, 2) ~ a", 1, "response"],
  ])("in %j is at position %i", (formula, position, remedy) =>
    expectFailure(fitFormula(formula), "INVALID_FORMULA", `position ${position} `, remedy),
  );

  test("without options, or without y and formula, names both", async () => {
    for (const run of [select, posterior, bootstrap, bridge, validate, fitModel])
      for (const options of [undefined, {}])
        await expectFailure(run(table, options), "INVALID_OPTION", "y is required", "formula");
  });

  test("names an unknown column, text under a function, and too few values", async () => {
    await expectFailure(fitFormula("y ~ a + log(sit)"), "UNKNOWN_COLUMN", "position 13", '"site"');
    await expectFailure(fitFormula("y ~ log(g)"), "NOT_NUMERIC", "log(g)");
    await expectFailure(fitFormula("y ~ poly(c, 7)"), "INVALID_FORMULA", "7 distinct values");
    await expectFailure(fitFormula("y ~ a - a"), "NO_CANDIDATES");
    await expectFailure(fitFormula("y ~ a", table, { exclude: "b" }), "INVALID_OPTION", "exclude");
  });

  test.each([
    ["y ~ log(b)", "b", 0],
    ["y ~ spline(sqrt(b), 3):g", "b", -2],
    ["y ~ log(log(a))", "a", 1],
    ["log(positive) ~ a", "positive", -1],
  ])("outside the domain of %s names the column and the row", async (formula, column, value) => {
    const data = rows.map((row, i) => ({
      ...row,
      ...(i === 2 && { y: null }),
      ...(i === 6 && { [column]: value }),
    }));
    const error = await expectFailure(
      select(data, { formula }),
      "OUT_OF_DOMAIN",
      `"${column}"`,
      "row 7",
    );
    expect([error.columns, error.rows]).toEqual([[column], [7]]);
  });

  test("outside the domain in a new row follows onInvalid, and spares the fitted table", async () => {
    const { b, y } = pickColumns("b", "y");
    const isUnfitted = (row) => row === 4;
    const data = { b: replaceCells(b, -3, isUnfitted), y: replaceCells(y, null, isUnfitted) };
    const model = loadModel(JSON.stringify((await fitFormula("y ~ log(b)", data)).model()));
    expect(model.predict(data).every(Number.isFinite)).toBe(true);
    const newRows = { b: [2, 0] };
    await expectFailure(() => model.predict(newRows), "OUT_OF_DOMAIN", '"b"', "row 2");
    expect(model.predict(newRows, { onInvalid: "nan" })[1]).toBeNaN();
    expect(model.checkRows(newRows)).toEqual([
      { row: 2, column: "b", value: 0, reason: "outOfDomain" },
    ]);
  });

  test("comes before a huge expansion or a deep recursion", async () => {
    const wide = Object.fromEntries(generateArray(900, (j) => [`x${j}`, [1, 2, j]]));
    await expectFailure(select(wide, { formula: "x0 ~ .*." }), "TOO_LARGE", "interactions");
    await expectFailure(fitFormula(`y ~ ${"(".repeat(1e5)}a`), "INVALID_FORMULA", "nest");
    await expectFailure(fitFormula(`y ~ ${"log(".repeat(1e5)}a`), "INVALID_FORMULA", "nest");
  });
});

test("any text gives a model that saves and predicts, or an error with a position in the text", async () => {
  const random = makeRandom(1);
  const data = pickColumns("a", "b", "c", "g", "h", "y");
  const FACTORS = [
    "a",
    "b",
    "g",
    "h",
    "`c`",
    ".",
    "log(b)",
    "sqrt(c)",
    "factor(c)",
    "poly(a, 2)",
    "spline(b, 3)",
  ];
  const FRAGMENTS = [
    ..."~+-*:^(),.`\\ 01\n\0é😀",
    "log(",
    "spline(",
    "__proto__",
    "constructor(",
    "y",
    "df=",
  ];
  const generateSum = (depth) =>
    depth === 0 || random.uniform() < 0.3
      ? random.pick(FACTORS)
      : `(${generateSum(depth - 1)}${random.pick(["+", "+", "-", "*", ":"])}${generateSum(depth - 1)})`;
  let modelCount = 0;
  for (let run = 0; run < 1500; run++) {
    const characters = [...`y ~ ${generateSum(run % 10 === 0 ? 2 : 1)}`];
    for (let edit = 0; edit < run % 5; edit++)
      characters.splice(
        random.integer(0, characters.length),
        random.integer(0, 1),
        random.pick(FRAGMENTS),
      );
    const formula = characters.join("");
    const fit = await fitFormula(formula, data).catch((error) => {
      expect(error, formula).toBeInstanceOf(RiataError);
      expect(error.code, `${formula}: ${error.message}`).toMatch(
        /^(INVALID_FORMULA|UNKNOWN_COLUMN|NO_CANDIDATES|NOT_NUMERIC|OUT_OF_DOMAIN|TOO_FEW_ROWS)$/,
      );
      const position = Number(/position (\d+)/.exec(error.message)?.[1] ?? 1);
      expect(position, formula).toBeLessThanOrEqual([...formula].length + 1);
    });
    if (!fit) continue;
    modelCount++;
    expect(loadModel(JSON.stringify(fit.model())).predict(data), formula).toEqual(
      fit.model().predict(data),
    );
    expect(fit.summary(), formula).not.toMatch(/NaN|undefined/);
  }
  expect(modelCount).toBeGreaterThan(200);
});
