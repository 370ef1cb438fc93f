// Random, truncated and mutated input ends in a valid result or a RiataError.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel, RiataError, readCSV } from "riata";
import { expect, test } from "vitest";
import { CALLS, generateArray } from "../design/calls.js";
import { readDataText, root } from "../support/data.js";
import { makeRandom } from "../support/random.js";
import { toWorkbook } from "./workbook.js";

const TOKENS = [
  ...'0123456789,,;;\t|\n\n\r"" .-+e%$€()#−é\uFEFF\uD800',
  ...[
    "NA",
    "Inf",
    "1e308",
    "1e-320",
    "1,234",
    "1.234",
    "Total",
    "Mean",
    "sep=",
    "__proto__",
    "2024-01-02",
    "true",
  ],
];
const generateRandomText = (random, maxLength) =>
  generateArray(random.integer(0, maxLength), () => random.pick(TOKENS)).join("");

function mutate(random, text) {
  let mutated = random.uniform() < 0.2 ? text.slice(0, random.integer(0, text.length)) : text;
  for (let edits = random.integer(1, 3); edits > 0; edits--) {
    const at = random.integer(0, mutated.length);
    mutated =
      mutated.slice(0, at) +
      generateRandomText(random, 2) +
      mutated.slice(at + random.integer(0, 3));
  }
  return mutated;
}

/** Runs `attempt` on seeded inputs, of which some must give a result. */
async function fuzz(runCount, generateInput, attempt) {
  let resultCount = 0;
  for (let seed = 0; seed < runCount; seed++) {
    const input = generateInput(makeRandom(seed));
    try {
      await attempt(input);
      resultCount++;
    } catch (error) {
      const isExpected = error instanceof RiataError && !/INTERNAL|OUT_OF_MEMORY/.test(error.code);
      if (!isExpected) expect.fail(`Seed ${seed}: ${error.message}\n${JSON.stringify(input)}`);
    }
  }
  expect(resultCount).toBeGreaterThan(runCount / 20);
}

async function readAndValidate(file) {
  const table = await readCSV(file);
  expect(new Set(table.columnNames).size).toBe(table.columnNames.length);
  for (const name of table.columnNames) expect(table.column(name)).toHaveLength(table.rowCount);
  return table;
}

async function fitAndValidate({ run, getCoefficients }, data, options) {
  const fit = await run(data, options);
  expect(Object.values(getCoefficients(fit)).filter((value) => !Number.isFinite(value))).toEqual(
    [],
  );
  expect(fit.summary()).not.toMatch(/NaN|undefined/);
}

test("random text", () => fuzz(3000, (random) => generateRandomText(random, 60), readAndValidate));

test("random cells", () =>
  fuzz(
    1500,
    (random) =>
      `v\n${generateArray(6, () => `"${generateRandomText(random, 4).replaceAll('"', '""')}"`).join("\n")}`,
    readAndValidate,
  ));

test("damaged workbooks", async () => {
  const bytes = await toWorkbook({
    Data: [
      ["a", "b"],
      [1, "x"],
      [2, "y"],
    ],
  });
  const corruptByte = ({ integer }) =>
    Uint8Array.from(bytes).with(integer(0, bytes.length - 1), integer(0, 255));
  await fuzz(200, corruptByte, readAndValidate);
});

const credit = readDataText("credit")
  .split("\n", 30)
  .map((line) => line.split(",", 5).join())
  .join("\n");

test.each(Object.keys(CALLS))("mutated files into %s", (name) =>
  fuzz(
    150,
    (random) => mutate(random, credit),
    async (file) => fitAndValidate(CALLS[name], await readAndValidate(file), { y: "Status" }),
  ),
);

const UNUSUAL_CELLS = [0, 1, -1, 1e300, -1e300, 1e-300, 1e18, null, "a", "b", true, Number.NaN];

function generateUnusualProblem(random) {
  const rows = random.integer(1, 14);
  const column = () => {
    const usual = random.pick([
      random.normal,
      () => random.integer(0, 1),
      () => random.integer(0, 9),
    ]);
    const unusualFraction = random.pick([0, 0, 0.1, 0.9]);
    return generateArray(rows, () =>
      random.uniform() < unusualFraction ? random.pick(UNUSUAL_CELLS) : usual(),
    );
  };
  const data = { a: column(), b: column(), c: column(), y: column() };
  const extra = random.pick([
    "weights",
    "frequencies",
    "offset",
    "exposure",
    "force",
    "categorical",
    "exclude",
  ]);
  const family = random.pick([undefined, undefined, "poisson"]);
  return [data, { y: "y", family, [extra]: "c", missing: random.pick(["auto", "drop", "impute"]) }];
}

test.each(Object.keys(CALLS))("small tables of unusual cells into %s", (name) =>
  fuzz(1000, generateUnusualProblem, ([data, options]) =>
    fitAndValidate(CALLS[name], data, options),
  ),
);

test("mutated saved models", () => {
  const saved = JSON.stringify(
    JSON.parse(readFileSync(join(root, "tests/design/format-1.json"), "utf8")),
  );
  const values = [...saved.matchAll(/(?<=[:[,])("[^"]*"|[-\d.]+|null)(?=[,\]}])/g)];
  const swapValue = ({ pick }) => {
    const { index, 0: old } = pick(values);
    const value = pick([
      "null",
      "[]",
      "{}",
      "0",
      "1e308",
      "-1e308",
      "1e999",
      '"age"',
      '"area"',
      '"__proto__"',
    ]);
    return saved.slice(0, index) + value + saved.slice(index + old.length);
  };
  const data = { age: [50, null, -3], area: ["town", null, "moon"], years: [1, 0, 2] };
  return fuzz(
    3000,
    (random) => (random.uniform() < 0.5 ? swapValue(random) : mutate(random, saved)),
    (json) =>
      expect(loadModel(json).predict(data, { onInvalid: "mean" }).some(Number.isNaN)).toBe(false),
  );
});
