// Saving and loading models, in each format.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { select } from "riata";
import { loadModel } from "riata/model";
import { describe, expect, test } from "vitest";
import { RESPONSES, readDataTable, root } from "../support/data.js";
import { expectClose, expectFailure } from "../support/expect.js";

const readFixture = (name) => readFileSync(join(root, `tests/design/${name}.json`), "utf8");
const format1 = readFixture("format-1");
const format2 = readFixture("format-2");

function modify(text, change) {
  const saved = JSON.parse(text);
  change(saved);
  return saved;
}

test.each(["heart", "diabetes", "biochemists", "credit"])(
  "a restored model predicts %s exactly",
  async (name) => {
    const table = await readDataTable(name);
    const fit = await select(table, RESPONSES[name]);
    for (const original of [fit.model(), fit.model("aic"), fit.model({ lambda: 1e6 })]) {
      const restored = loadModel(JSON.stringify(original));
      expect(restored.predict(table)).toEqual(original.predict(table));
      expect(loadModel(original.toJSON()).toJSON()).toEqual(original.toJSON());
    }
  },
);

test("a model shares nothing with the JSON that it gives or takes", () => {
  const saved = JSON.parse(format2);
  const model = loadModel(saved);
  saved.terms[1].knots[0] = 0;
  model.toJSON().terms[1].knots[1] = 30;
  expect(model.toJSON()).toEqual(JSON.parse(format2));
});

describe("format 1", () => {
  test("predicts by its documented fields", () => {
    const data = { age: [50, null, 50], area: ["town", null, "moon"], years: [1, 2, 1] };
    const expected = [Math.exp(0.4), 2 * Math.exp(-0.7), Math.exp(0.05)];
    expectClose([...loadModel(format1).predict(data, { onInvalid: "mean" })], expected, 1e-12);
  });

  test("predicts the numbers that riata 0.1.0 predicted, also after it is saved again", () => {
    const { model, rows, predictions } = JSON.parse(readFixture("format-1-credit"));
    const migrated = loadModel(model);
    expectClose([...migrated.predict(rows)], predictions, 1e-14);
    expect(migrated.toJSON()).toMatchObject({ ...model, format: 2 });
    expect(loadModel(JSON.stringify(migrated)).predict(rows)).toEqual(migrated.predict(rows));
  });

  test("has no mean to replace a missing exposure with", async () => {
    const model = loadModel(format1);
    const rows = [{ age: 50, area: "town", years: null }];
    await expectFailure(() => model.predict(rows, { onInvalid: "mean" }), "NON_FINITE", '"years"');
    expect(model.predict(rows, { onInvalid: "nan" })[0]).toBeNaN();
  });
});

describe("format 2", () => {
  const cube = (value) => Math.max(value, 0) ** 3;
  const spline = (x) => (cube(x - 20) - (cube(x - 40) * 50) / 30 + (cube(x - 70) * 20) / 30) / 2500;
  const computeEta = ({ age, days, isCode, isTown, isAreaMissing }) =>
    -1 +
    0.02 * age -
    0.01 * spline(age) +
    0.01 * days -
    0.3 * isCode +
    0.1 * (days < 2 ? Math.log(2) + (days - 2) / 2 : Math.log(days)) +
    0.4 * isTown -
    0.5 * isAreaMissing +
    0.005 * age * isTown;

  test.each([
    [
      { age: 55, days: 10, area: "town" },
      { age: 55, days: 10, isCode: 0, isTown: 1, isAreaMissing: 0 },
    ],
    [
      { age: 90, days: 999, area: null },
      { age: 90, days: 6, isCode: 1, isTown: 0, isAreaMissing: 1 },
    ],
    [
      { age: 10, days: -4, area: "country" },
      { age: 10, days: -4, isCode: 0, isTown: 0, isAreaMissing: 0 },
    ],
    [
      { age: null, days: null, area: "island" },
      { age: 40, days: 6, isCode: 0.5, isTown: 0.25, isAreaMissing: 0.1 },
    ],
  ])("predicts %j from every type of term", (row, values) => {
    const [prediction] = loadModel(format2).predict([{ ...row, years: 2 }]);
    expectClose(prediction, 2 * Math.exp(computeEta(values)), 1e-13);
  });

  test("lists source columns as the variables", () => {
    expect(loadModel(format2).variables).toEqual(["age", "days", "area"]);
  });

  test.each([
    ["an unknown type", "terms", ({ terms }) => Object.assign(terms[0], { type: "constructor" })],
    ["unsorted knots", "terms", ({ terms }) => terms[1].knots.reverse()],
    ["a basis index past the knots", "terms", ({ terms }) => terms[1].basisIndex++],
    ["a logarithm from 0", "terms", ({ terms }) => Object.assign(terms[4], { lower: 0 })],
    ["a product of one term", "terms", ({ terms }) => terms[7].inputs.pop()],
    ["an unknown level", "terms", ({ terms }) => Object.assign(terms[7].inputs[1], { level: "x" })],
    [
      "a text column as numbers",
      "terms",
      ({ terms }) => Object.assign(terms[0], { column: "area" }),
    ],
    ["an absent column", "terms", ({ columns }) => columns.shift()],
    ["a repeated column", "columns", ({ columns }) => columns.push(columns[0])],
    ["a repeated level", "levels", ({ levels }) => levels[0].levels.push("town")],
    ["no levels", "levels", ({ levels }) => levels.pop()],
  ])("is rejected with %s", (_, field, change) =>
    expectFailure(() => loadModel(modify(format2, change)), "INVALID_MODEL", `"${field}"`),
  );
});

describe.each([
  [1, format1],
  [2, format2],
])("a model of format %d", (_, text) => {
  test.each([
    ["the same name and definition", {}],
    ["the same definition", { name: "other" }],
  ])("is rejected with two terms of %s", (_, changes) => {
    const saved = modify(text, ({ terms }) => terms.push({ ...terms[0], ...changes }));
    return expectFailure(() => loadModel(saved), "INVALID_MODEL", "repeats");
  });

  test("is rejected with two terms of the same name", () => {
    const saved = modify(text, ({ terms }) => Object.assign(terms[1], { name: "age" }));
    return expectFailure(() => loadModel(saved), "INVALID_MODEL", "repeats", '"age"');
  });

  test("is rejected if it is truncated, or its link does not fit", async () => {
    await expectFailure(() => loadModel(text.slice(0, 90)), "INVALID_MODEL", "JSON");
    const saved = { ...JSON.parse(text), link: "logit" };
    await expectFailure(() => loadModel(saved), "INVALID_MODEL", '"link"');
  });

  test("with any one value replaced is rejected, or predicts without an internal error", () => {
    const listPaths = (value) =>
      typeof value === "object" && value !== null
        ? Object.keys(value).flatMap((key) => [
            [key],
            ...listPaths(value[key]).map((path) => [key, ...path]),
          ])
        : [];
    const errorNames = new Set();
    for (const path of listPaths(JSON.parse(text))) {
      for (const replacement of [undefined, null, "x", -1, [], {}, [null]]) {
        const saved = modify(text, (json) => {
          path.slice(0, -1).reduce((parent, key) => parent[key], json)[path.at(-1)] = replacement;
        });
        try {
          const [prediction] = loadModel(saved).predict([
            { age: 5, days: 3, area: "town", years: 1 },
          ]);
          if (!Number.isFinite(prediction)) errorNames.add(`${path}: ${prediction}`);
        } catch (error) {
          errorNames.add(error.name === "RiataError" ? error.name : `${path}: ${error}`);
        }
      }
    }
    expect([...errorNames]).toEqual(["RiataError"]);
  });
});

test("a later format is rejected", () =>
  expectFailure(() => loadModel({ format: 3 }), "UNKNOWN_FORMAT", "format 3"));

test("a model predicts where there is no WebAssembly", () => {
  const script = `delete globalThis.WebAssembly;
    const { loadModel } = await import("riata/model");
    console.log(loadModel(process.argv[1]).predict([{ age: 50, area: "country", years: 1 }])[0]);`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script, format1], {
    cwd: root,
  });
  expectClose(Number(output), 1, 1e-12);
});
