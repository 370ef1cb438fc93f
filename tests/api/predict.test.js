// Prediction: new rows are read by the model's saved terms.
import { posterior, readCSV, select } from "riata";
import { loadModel } from "riata/model";
import { describe, expect, test } from "vitest";
import { generateArray, replaceCells, takeRows } from "../design/calls.js";
import { mean } from "../support/algebra.js";
import { readDataTable, toRows } from "../support/data.js";
import { expectClose, expectFailure } from "../support/expect.js";
import { drawData, makeRandom } from "../support/random.js";

const heart = await readDataTable("heart");
const model = (await select(heart, { y: "chd" })).model();
const rows = toRows(heart);
const replaceInRow3 = (changes) => rows.map((row, i) => (i === 2 ? { ...row, ...changes } : row));

/** The almost unpenalized model, after a round trip through JSON. */
async function fitFullModel(data, options = {}) {
  const fit = await select(data, { y: "y", ...options });
  return loadModel(JSON.stringify(fit.model({ lambda: fit.path.lambda.at(-1) })));
}

function toCsv(columns, delimiter = ",") {
  const lines = Object.values(columns)[0].map((_, i) =>
    Object.values(columns).map((cells) => `"${cells[i] ?? ""}"`),
  );
  return [Object.keys(columns), ...lines].map((cells) => cells.join(delimiter)).join("\n");
}

describe("columns", () => {
  test("are matched by name, and the others are ignored", () => {
    const reordered = rows.map((row) =>
      Object.fromEntries([["extra", {}], ...Object.entries(row).reverse()]),
    );
    expect(model.predict(reordered)).toEqual(model.predict(heart));
  });

  test("that the model uses are required", async () => {
    const used = Object.fromEntries(model.variables.map((name) => [name, heart.column(name)]));
    expect(model.predict(used)).toEqual(model.predict(heart));
    const { age, ...others } = used;
    await expectFailure(() => model.predict({ ...others, Age: age }), "UNKNOWN_COLUMN", '"age"');
  });

  test("that the model does not use may hold an ambiguous number", async () => {
    const x = generateArray(30);
    const line = await fitFullModel({ x, y: x.map((i) => 2 * i + Math.sin(i)) }, { x: "x" });
    const table = await readCSV('x,amount\n3,"1,234"\n5,"2,500"\n');
    expect(line.predict(table)).toEqual(line.predict({ x: [3, 5] }));
  });

  test("may have no rows", () => {
    expect(model.predict([])).toHaveLength(0);
    expect(model.checkRows([])).toEqual([]);
  });
});

describe("a cell", () => {
  const predictLink = (name, cells, onInvalid) =>
    model.predict(
      cells.map((cell) => ({ ...rows[0], [name]: cell })),
      { scale: "link", onInvalid },
    );

  test.each([
    ["age", null, undefined],
    ["age", "N/A", "nan"],
    ["famhist", "", undefined],
    ["age", ">25", "mean"],
    ["age", Infinity, "mean"],
    ["famhist", "Unsure", "mean"],
  ])("of %s that is %j counts as the fitted mean, with onInvalid %s", (name, cell, onInvalid) => {
    const expected = mean(predictLink(name, [...heart.column(name)]));
    expectClose(predictLink(name, [cell], onInvalid)[0], expected, 1e-12);
  });

  describe.each([
    ["age", ">25", "NOT_NUMERIC", "notNumeric"],
    ["age", "18.1 mo", "NOT_NUMERIC", "notNumeric"],
    ["age", "refused", "NOT_NUMERIC", "notNumeric"],
    ["age", Infinity, "NON_FINITE", "nonFinite"],
    ["famhist", "Presnet", "UNKNOWN_LEVEL", "unseenLevel"],
  ])("of %s that is %s", (column, value, code, reason) => {
    const data = replaceInRow3({ [column]: value });

    test("is an error that names the row, column and value, in a batch, alone and in a file", async () => {
      const words = [`"${column}"`, String(value), "onInvalid"];
      const error = await expectFailure(() => model.predict(data), code, "row 3", ...words);
      expect([error.rows, error.columns]).toEqual([[3], [column]]);
      await expectFailure(() => model.predict([data[2]]), code, "row 1", ...words);
      const file = toCsv(
        Object.fromEntries(model.variables.map((name) => [name, data.map((row) => row[name])])),
      );
      const table = await readCSV(file);
      await expectFailure(() => model.predict(table), code, "row 3", ...words);
    });

    test('gives NaN in its own row alone with onInvalid "nan"', () => {
      const expected = model.predict(rows).with(2, Number.NaN);
      expect(model.predict(data, { onInvalid: "nan" })).toEqual(expected);
    });

    test("is listed by checkRows", () => {
      expect(model.checkRows(data)).toEqual([{ row: 3, column, value, reason }]);
    });
  });

  test("with a misspelled level gets a suggestion", () =>
    expectFailure(
      () => model.predict(replaceInRow3({ famhist: "Presnet" })),
      "UNKNOWN_LEVEL",
      'mean "Present"',
    ));

  test("may spell a level differently", () => {
    expect(model.predict([{ ...rows[0], famhist: " PRESENT " }])).toEqual(model.predict([rows[0]]));
  });

  test("in the option missingValues is missing", () => {
    const data = replaceInRow3({ age: -1, ldl: "unknown", famhist: "unknown" });
    expect(model.predict(data, { missingValues: [-1, "unknown"] })).toEqual(
      model.predict(replaceInRow3({ age: null, ldl: null, famhist: null })),
    );
  });

  test("of the caller's array is never changed", () => {
    const age = heart.column("age").with(2, Infinity);
    model.predict({ ...heart.toJSON(), age }, { onInvalid: "mean" });
    expect(age[2]).toBe(Infinity);
  });
});

test("checkRows lists missing and invalid cells in order of row", () => {
  const data = [{ ...rows[0], age: null }, rows[1], { ...rows[2], ldl: "high", famhist: null }];
  expect(model.checkRows(data)).toEqual([
    { row: 1, column: "age", value: null, reason: "missing" },
    { row: 3, column: "ldl", value: "high", reason: "notNumeric" },
    { row: 3, column: "famhist", value: null, reason: "missing" },
  ]);
});

describe("a row's result does not depend on the other rows", () => {
  test("with levels that differ only in case, beside an unseen one", async () => {
    const levels = ["AA", "Aa", "aa"];
    const g = generateArray(90, (i) => levels[i % 3]);
    const fitted = await fitFullModel({ g, y: g.map((_, i) => 10 * (i % 3) + Math.sin(i) / 100) });
    const predictions = fitted.predict({ g: [...levels, "--"] }, { onInvalid: "mean" });
    expectClose([...predictions], [0, 10, 20, 10], 0.01);
  });

  test("with a percentage beside plain numbers", async () => {
    const rate = generateArray(60, (i) => (i % 20) / 50);
    const fitted = await fitFullModel({ rate, y: rate.map((x, i) => 80 * x + Math.sin(i) / 100) });
    const expected = fitted.predict({ rate: [0.05, 0.1, 0.2] });
    expect(fitted.predict({ rate: ["5%", 0.1, 0.2] })).toEqual(expected);
    expect(fitted.predict(await readCSV("rate\n5%\n0.1\n0.2"))).toEqual(expected);
    expect(fitted.predict({ rate: ["5%"] })[0]).toBe(expected[0]);
  });

  test.each([
    [["0", "1", "2", "3+"]],
    [["10%", "20%", "none", "all"]],
    [["EU", "US", "NA", "Other", "Rest"]],
    [["EU", "US", "NA"]],
    [["007", "7a", "070"]],
    [["1.1", "1.10", "1.2", "n/k"]],
  ])("with the levels %j, in any subset of rows", async (levels) => {
    const g = generateArray(100, (i) => levels[i % levels.length]);
    const y = generateArray(100, (i) => (i % levels.length) ** 2 + Math.sin(i) / 10);
    const fitted = await fitFullModel({ g, y }, { categorical: "g" });
    const all = fitted.predict({ g });
    for (let mask = 1; mask < 2 ** levels.length; mask++) {
      const subset = [...levels.keys()].filter((i) => (mask >> i) & 1);
      const data = { g: subset.map((row) => g[row]), other: subset.map((row) => row + 0.5) };
      const expected = subset.map((row) => all[row]);
      expect([...fitted.predict(data)]).toEqual(expected);
      expect([
        ...fitted.predict(await readCSV(toCsv(data), { header: true, footerRows: 0 })),
      ]).toEqual(expected);
    }
  });

  test.each([1, 2, 3])("with random batches of irregular cells (seed %d)", async (seed) => {
    const { pick, integer } = makeRandom(seed);
    const numbers = [
      "1,234",
      "1.234",
      "1,5",
      "2.5",
      "5%",
      "$1,200",
      "(3)",
      "9999",
      "-99",
      "NA",
      "",
      ">25",
      "7 kg",
      "<0.5",
      "12",
      "2024-03-01",
      "true",
    ];
    const levels = ["Present", "present", "Absent", "ABSENT", "NA", "", "--", "1", "1.0"];
    const options = { onInvalid: "nan", scale: "link" };
    const readBatch = (batch) =>
      readCSV(
        toCsv(
          Object.fromEntries(model.variables.map((name) => [name, batch.map((row) => row[name])])),
        ),
        { header: true },
      );
    for (let trial = 0; trial < 20; trial++) {
      const batch = generateArray(integer(2, 40), (i) => ({
        ...rows[i],
        age: integer(0, 1) ? pick(numbers) : rows[i].age,
        famhist: pick(levels),
      }));
      const expected = batch.map((row) => model.predict([row], options)[0]);
      expect([...model.predict(batch, options)]).toEqual(expected);
      // A file that shows another decimal mark than the fit makes 1,234 invalid, never another number.
      const fromFile = model.predict(await readBatch(batch), options);
      const isRejected = (i) => /^1[.,]234$/.test(batch[i].age) && Number.isNaN(fromFile[i]);
      expect([...fromFile]).toEqual(
        expected.map((value, i) => (isRejected(i) ? Number.NaN : value)),
      );
    }
  });
});

describe("the fitted table", () => {
  const ROW_COUNT = 200;
  const { x1, x2, x3, y } = drawData(4, "gaussian", ROW_COUNT, 3, [1, 1, 1]);
  const messy = {
    price: replaceCells(
      x1.map((value) => 10 + value),
      "refused",
      (row) => row % 50 === 7,
    ).map((cell) => (typeof cell === "number" ? cell.toFixed(2).replace(".", ",") : cell)),
    age: replaceCells(
      x2.map((value) => Math.round(50 + 10 * value)),
      9999,
      (row) => row % 40 === 3,
    ),
    dose: replaceCells(x3, Infinity, (row) => row === 0),
    site: replaceCells(
      generateArray(ROW_COUNT, (i) => ["north", "south", "North", null][i % 4]),
      "closed",
      (row) => row === 1,
    ),
    y: replaceCells(y, null, (row) => row < 2),
  };

  test.each(["objects", "a file"])("is predicted as it was fitted, from %s", async (form) => {
    const data = form === "objects" ? messy : await readCSV(toCsv(messy, ";"));
    const fit = await select(data, { y: "y", missing: "impute" });
    const fitted = loadModel(JSON.stringify(fit.model({ lambda: fit.path.lambda.at(-1) })));
    expect(fitted.variables).toEqual(["price", "age", "dose", "site"]);
    const residuals = fitted.predict(data).map((value, row) => y[row] - value);
    const residualSumOfSquares = residuals.slice(2).reduce((sum, value) => sum + value ** 2, 0);
    expectClose(residualSumOfSquares, fit.path.deviance.at(-1), 1e-9);
    expect(fitted.checkRows(data).slice(0, 2)).toEqual([
      { row: 1, column: "dose", value: Infinity, reason: "unfitted" },
      { row: 2, column: "site", value: "closed", reason: "unfitted" },
    ]);
  });

  test("lends its missing-value codes, non-numeric words and decimal mark to a single new row", async () => {
    const fitted = await fitFullModel(await readCSV(toCsv(messy, ";")));
    const predictRow = (changes) =>
      fitted.predict([{ price: 9, age: 50, dose: 0, site: "south", ...changes }])[0];
    expect(predictRow({ age: 9999 })).toBe(predictRow({ age: null }));
    expect(predictRow({ price: "refused" })).toBe(predictRow({ price: null }));
    expect(predictRow({ price: "9,125" })).toBe(predictRow({ price: 9.125 }));
  });

  test("lends the option missingValues to new rows", async () => {
    const data = { x1: replaceCells(x1, -7, (row) => row < 3), x2, y };
    const fitted = await fitFullModel(data, { missingValues: [-7, "unknown"] });
    const expected = fitted.predict({ x1: [null, 0], x2: [0, null] });
    expect(fitted.predict({ x1: [-7, 0], x2: [0, "unknown"] })).toEqual(expected);
  });
});

describe("a cell with two readings", () => {
  test("takes the fitted order of day and month, and is invalid in a file that shows the other", async () => {
    const day = generateArray(60, (i) => `${1 + (i % 12)}/${1 + (i % 28)}/2023`);
    const y = day.map((_, i) => (i % 28) + 30 * (i % 12) + Math.sin(i));
    const fitted = await fitFullModel({ day, y }, { x: "day" });
    expect(fitted.predict({ day: ["03/04/2023"] })).toEqual(
      fitted.predict({ day: ["2023-03-04"] }),
    );
    const table = await readCSV("day\n25/04/2023\n03/04/2023\n", { header: true });
    expect(fitted.checkRows(table)).toEqual([
      { row: 2, column: "day", value: "03/04/2023", reason: "ambiguousDate" },
    ]);
    await expectFailure(() => fitted.predict(table), "AMBIGUOUS_DATE", "row 2", "dateOrder");
  });

  test("is invalid if the fit had no decimal mark, until readCSV is given one", async () => {
    const x = generateArray(30, (i) => 7 * i);
    const fitted = await fitFullModel({ x, y: x.map((value) => value + Math.sin(value)) });
    await expectFailure(() => fitted.predict({ x: ["1,234"] }), "AMBIGUOUS_NUMBER", "decimal");
    const table = await readCSV('x\n"1,234"\n', { decimal: "." });
    expect(fitted.predict(table)).toEqual(fitted.predict({ x: [1234] }));
  });
});

describe("an exposure", () => {
  const data = {
    ...drawData(1, "poisson", 80, 2, [1]),
    years: generateArray(80, (i) => 1 + (i % 2)),
  };
  const { years, ...withoutYears } = data;
  const fitRates = async (columns) =>
    (await select(columns, { y: "y", exposure: "years" })).model();

  test("is read from the column or the option", async () => {
    const rates = await fitRates(data);
    const doubled = rates.predict(withoutYears, { exposure: years.map((value) => 2 * value) });
    expectClose(
      doubled,
      rates.predict(data).map((value) => 2 * value),
      1e-12,
    );
    expect(rates.predict({ ...withoutYears, t: years }, { exposure: "t" })).toEqual(
      rates.predict(data),
    );
    await expectFailure(() => rates.predict(withoutYears), "MISSING_OFFSET", '"years"');
    await expectFailure(() => rates.predict(data, { offset: years }), "INVALID_OPTION", "offset");
  });

  test("of 0 predicts 0, and a negative or missing one is invalid", async () => {
    const rates = await fitRates(data);
    const predictRow = (value, options) =>
      rates.predict([{ x1: 1, x2: 0, years: value }], options)[0];
    expect(predictRow(0)).toBe(0);
    await expectFailure(() => predictRow(-1), "NON_FINITE", '"years"', "negative");
    await expectFailure(() => predictRow(null), "NON_FINITE", '"years"', "no value");
    expectClose(predictRow(null, { onInvalid: "mean" }), predictRow(1.5), 1e-12);
  });

  test("that is missing in the fitted table counts as the mean", async () => {
    const incomplete = { ...data, years: replaceCells(years, null, (row) => row < 2) };
    const rates = await fitRates(incomplete);
    const imputed = { ...data, years: replaceCells(years, 1.5, (row) => row < 2) };
    expectClose(rates.predict(incomplete), rates.predict(imputed), 1e-12);
  });
});

test.each([
  ["gaussian", 1.7e308],
  ["binomial", -1.7e308],
  ["poisson", 1e4],
])("a %s prediction that overflows at %d is an error", async (family, value) => {
  const fitted = (await select(drawData(1, family, 300, 1, [2]), { y: "y", family })).model();
  const data = { x1: [0, value] };
  await expectFailure(() => fitted.predict(data), "NON_FINITE", "row 2");
  expect([...fitted.predict(data, { onInvalid: "nan" })].map(Number.isNaN)).toEqual([false, true]);
});

test("a model of 3,000 levels predicts 200,000 rows, and unseen ones by the mean", () => {
  const levels = generateArray(3000, (i) => `L${i}`);
  const terms = levels.map((level, i) => ({
    name: `g=${level}`,
    variable: "g",
    level,
    fill: 1 / 3000,
    coefficient: i + 1,
  }));
  const saved = {
    format: 1,
    response: "y",
    family: "gaussian",
    link: "identity",
    event: null,
    rowCount: 9000,
    estimator: "lasso",
    lambda: 0,
    intercept: 0,
    offset: null,
    exposure: null,
  };
  const wide = loadModel({ ...saved, terms, levels: [{ variable: "g", levels }] });
  const g = generateArray(200_000, (i) => levels[i % 4000] ?? "new");
  const predictions = wide.predict({ g }, { onInvalid: "mean" });
  const computeError = (value, i) => Math.abs(value - (i % 4000 < 3000 ? (i % 4000) + 1 : 1500.5));
  expect(predictions.map(computeError).reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-9);
});

test("a posterior's predictions and intervals follow onInvalid", async () => {
  const result = await posterior(heart, { y: "chd", x: ["age", "famhist", "ldl"] });
  const data = takeRows(heart.toJSON(), [0, 1, 2]);
  const invalid = { ...data, age: data.age.with(1, "old") };
  await expectFailure(() => result.predict(invalid), "NOT_NUMERIC", "row 2");
  await expectFailure(result.intervals({ data: invalid }), "NOT_NUMERIC", "row 2");
  expect(result.checkRows(invalid)).toHaveLength(1);
  const expected = await result.intervals({ data: { ...data, age: data.age.with(1, null) } });
  expect(await result.intervals({ data: invalid, onInvalid: "mean" })).toEqual(expected);
  expect(await result.intervals({ data: invalid, onInvalid: "nan" })).toEqual(
    expected.with(1, { estimate: Number.NaN, lower: Number.NaN, upper: Number.NaN }),
  );
});
