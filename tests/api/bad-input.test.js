// Every error names its cause.
import { lassoPath, readCSV, select } from "riata";
import { describe, test } from "vitest";
import { CALLS, generateArray, replaceCells } from "../design/calls.js";
import { expectFailure } from "../support/expect.js";
import { drawData, toMatrix } from "../support/random.js";

const base = drawData(1, "poisson", 40, 3, [0.5]);
const fillColumn = (value) => generateArray(40, () => value);
/** Row 1 has a missing value and is dropped, which must not shift the row that an error names. */
base.x3[0] = Number.NaN;
const replaceRow7 = (values, value) => replaceCells(values, value, (row) => row === 6);
const twoClasses = generateArray(40, (i) => ["no", "yes"][i % 2]);

const CASES = [
  [
    "a negative count",
    { y: replaceRow7(base.y, -1) },
    { family: "poisson" },
    "INVALID_RESPONSE",
    '"y"',
    "row 7",
  ],
  [
    "a third number",
    {
      y: replaceRow7(
        generateArray(40, (i) => i % 2),
        2,
      ),
    },
    { family: "binomial" },
    "INVALID_RESPONSE",
    '"y"',
    "row 7",
  ],
  [
    "a third level",
    { y: replaceRow7(twoClasses, "maybe") },
    {},
    "INVALID_RESPONSE",
    '"maybe"',
    "row 7",
    "event",
  ],
  ["text as a gaussian y", { y: twoClasses }, { family: "gaussian" }, "NOT_NUMERIC", '"y"'],
  ["Infinity in y", { y: replaceRow7(base.y, Infinity) }, {}, "NON_FINITE", '"y"', "row 7"],
  ["Infinity in x", { x2: replaceRow7(base.x2, -Infinity) }, {}, "NON_FINITE", '"x2"', "row 7"],
  [
    "Infinity as an offset",
    { o: replaceRow7(fillColumn(0), Infinity) },
    { offset: "o" },
    "NON_FINITE",
    '"o"',
    "row 7",
  ],
  [
    "a negative weight",
    { w: replaceRow7(fillColumn(1), -1) },
    { weights: "w" },
    "INVALID_WEIGHTS",
    '"w"',
    "row 7",
  ],
  [
    "a negative frequency",
    {},
    { frequencies: replaceRow7(fillColumn(1), -1) },
    "INVALID_WEIGHTS",
    "frequencies",
    "row 7",
  ],
  [
    "a count with no exposure",
    { y: replaceRow7(base.y, 2), t: replaceRow7(fillColumn(1), 0) },
    { exposure: "t" },
    "INVALID_EXPOSURE",
    '"t"',
    "row 7",
  ],
  [
    "a negative exposure",
    { t: replaceRow7(fillColumn(1), -2) },
    { exposure: "t" },
    "INVALID_EXPOSURE",
    '"t"',
    "row 7",
  ],
  ["too few weights", {}, { weights: [1, 2] }, "INVALID_OPTION", "weights", "40 rows"],
  ["weights that are all 0", {}, { weights: fillColumn(0) }, "TOO_FEW_ROWS", "weights"],
  ["a constant y", { y: fillColumn(3) }, {}, "CONSTANT_RESPONSE", '"y"'],
  ["a single class", { y: fillColumn("yes") }, {}, "CONSTANT_RESPONSE", '"y"'],
  ["an empty y", { y: fillColumn(null) }, {}, "TOO_FEW_ROWS", '"y"'],
  ["no candidate", {}, { exclude: ["x1", "x2", "x3"] }, "NO_CANDIDATES"],
  ["constant candidates", { x1: fillColumn(1) }, { x: "x1" }, "NO_CANDIDATES", "constant"],
  ["a misspelled y", { outcome: base.y }, { y: "Outcom" }, "UNKNOWN_COLUMN", 'mean "outcome"'],
  ...["x", "exclude", "force", "categorical", "weights", "frequencies", "offset", "exposure"].map(
    (option) => [
      `a misspelled ${option}`,
      {},
      { [option]: "X2" },
      "UNKNOWN_COLUMN",
      option,
      'mean "x2"',
    ],
  ),
  ["an unknown event", { y: twoClasses }, { event: "yess" }, "UNKNOWN_LEVEL", 'mean "yes"'],
  ["an unknown reference", { g: twoClasses }, { reference: { g: "yess" } }, "UNKNOWN_LEVEL", '"g"'],
  [
    "a reference for numbers",
    {},
    { reference: { x1: 0 } },
    "INVALID_OPTION",
    '"x1"',
    "categorical",
  ],
  ["a misspelled option", {}, { famly: "poisson" }, "UNKNOWN_OPTION", 'mean "family"'],
  ["an unknown family", {}, { family: "tweedie" }, "INVALID_OPTION", '"poisson"'],
  ["no y", {}, { y: undefined }, "INVALID_OPTION", "response"],
  ["y as a candidate", {}, { x: ["x1", "y"] }, "INVALID_OPTION", '"y"'],
  ["unequal columns", { x2: [1, 2] }, {}, "INVALID_DATA", '"x2"'],
  ["an object in a cell", { x2: replaceRow7(base.x2, {}) }, {}, "INVALID_DATA", '"x2"', "row 7"],
];

describe.each(Object.entries(CALLS))("%s rejects", (_, { run }) => {
  test.each(CASES)("%s", (_, columns, options, code, ...fragments) =>
    expectFailure(run({ ...base, ...columns }, { y: "y", ...options }), code, ...fragments),
  );

  test.each([
    ["null", null, "INVALID_DATA"],
    ["a file's text", "a,y\n1,2\n", "INVALID_DATA"],
    ["a table that was not awaited", readCSV("a,y\n1,2\n"), "INVALID_DATA"],
    ["rows as arrays", [[1, 2]], "INVALID_DATA"],
    ["no rows", [], "TOO_FEW_ROWS"],
  ])("%s as data", (_, data, code) => expectFailure(run(data, { y: "y" }), code));
});

test("glmnet's alpha points to l1Ratio", () =>
  expectFailure(select(base, { y: "y", alpha: 0.5 }), "UNKNOWN_OPTION", "l1Ratio"));

test("readCSV points from sep to delimiter", () =>
  expectFailure(readCSV("a\n1", { sep: ";" }), "UNKNOWN_OPTION", "delimiter"));

const x = toMatrix([base.x1, base.x2]);
test.each([
  [
    "a missing value",
    toMatrix([base.x1, replaceRow7(base.x2, Number.NaN)]),
    base.y,
    {},
    "NON_FINITE",
    "row 7",
  ],
  ["text", [[1], ["a"]], [1, 2], {}, "INVALID_DATA", "row 2"],
  ["a ragged row", [[1, 2], [3]], [1, 2], {}, "INVALID_DATA", "Row 2"],
  ["a short y", x, [1, 2], {}, "INVALID_DATA", "40 rows"],
  [
    "a negative count",
    x,
    replaceRow7(base.y, -1),
    { family: "poisson" },
    "INVALID_RESPONSE",
    "row 7",
  ],
  [
    "a negative weight",
    x,
    base.y,
    { weights: replaceRow7(fillColumn(1), -1) },
    "INVALID_WEIGHTS",
    "row 7",
  ],
  ["a constant y", x, fillColumn(1), {}, "CONSTANT_RESPONSE", "response"],
  ["an increasing lambda", x, base.y, { lambda: [0.1, 0.2] }, "INVALID_OPTION", "lambda"],
])("lassoPath rejects %s", (_, matrix, y, options, code, fragments) =>
  expectFailure(lassoPath(matrix, y, options), code, fragments),
);
