// How a response is read: the default family, the roles of its columns, and bad values.
import { readFileSync } from "node:fs";
import { bootstrap, bridge, lassoPath, posterior, readCSV, select } from "riata";
import { describe, expect, test } from "vitest";
import { readDataTable, root } from "../support/data.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";
import { createFamilyTable } from "../support/family-data.js";
import { toMatrix } from "../support/random.js";

const createTable = (family) => createFamilyTable(1, family, 90, 3, [1]);
const replaceRow7 = (values, value) => Array.from(values, (old, i) => (i === 6 ? value : old));

describe.each([select, posterior, bootstrap])("$name rejects", (call) => {
  // Row 2 is left out, so the core's row numbers differ from the table's.
  const runSelect = (family, change, extra) => {
    const { data, options } = createTable(family);
    data.x2[1] = Number.NaN;
    return call({ ...data, ...change(data) }, { ...options, ...extra });
  };

  test.each([
    ["a negative duration", "cox", ({ y }) => ({ y: replaceRow7(y, -3) }), {}, '"y" has -3'],
    [
      "a start at its stop",
      "cox",
      ({ y }) => ({
        from: replaceRow7(
          y.map(() => 0),
          y[6],
        ),
      }),
      { start: "from" },
      '"from"',
    ],
    [
      "a third status",
      "cox",
      ({ status }) => ({ status: replaceRow7(status, 2) }),
      {},
      "option event",
    ],
    [
      "more successes than trials",
      "binomial",
      ({ y }) => ({ y: replaceRow7(y, 13) }),
      {},
      '"trials"',
    ],
    ["a proportion", "binomial", ({ y }) => ({ y: replaceRow7(y, 0.25) }), {}, "counts successes"],
    [
      "fractional trials",
      "binomial",
      ({ trials }) => ({ trials: replaceRow7(trials, 20.5) }),
      {},
      '"trials" has 20.5',
    ],
    ["a class with one row", "multinomial", ({ y }) => ({ y: replaceRow7(y, 9) }), {}, 'class "9"'],
    ["a gamma value of 0", "gamma", ({ y }) => ({ y: replaceRow7(y, 0) }), {}, '"y" has 0'],
    [
      "a negative count",
      "negativeBinomial",
      ({ y }) => ({ y: replaceRow7(y, -2) }),
      {},
      '"y" has -2',
    ],
  ])("%s", async (_, family, change, options, words) => {
    const error = await expectFailure(
      runSelect(family, change, options),
      "INVALID_RESPONSE",
      "row 7",
      words,
    );
    expect(error.rows).toEqual([7]);
    expect(error.columns.length).toBeGreaterThan(0);
  });

  test("a response with no events", async () => {
    const censorAll = ({ status }) => ({ status: status.map(() => 0) });
    await expectFailure(runSelect("cox", censorAll), "NO_EVENTS", '"status"');
    // The only event is in the row that is left out.
    const censorFitted = ({ status }) => ({ status: status.map((_, i) => i === 1) });
    await expectFailure(runSelect("cox", censorFitted, { event: 1 }), "NO_EVENTS", '"status"');
  });
});

test("a combination that is not defined is refused with the reason", async () => {
  const { data, options } = createTable("multinomial");
  await expectFailure(
    select(data, { ...options, criterion: "cml" }),
    "INVALID_OPTION",
    "group lasso",
  );
  await expectFailure(select(data, { ...options, offset: "x3" }), "INVALID_OFFSET", "cancels");
  await expectFailure(bridge(data, { ...options, exponent: 0.5 }), "INVALID_OPTION", "each class");
  const { data: durations } = createTable("cox");
  await expectFailure(
    select(durations, { y: "y", family: "cox" }),
    "INVALID_OPTION",
    "option status",
  );
  const stratified = { y: "y", status: "status", strata: "x1", force: "x1" };
  await expectFailure(select(durations, stratified), "INVALID_OPTION", "force and strata");
  const gaps = lassoPath(
    toMatrix([data.x1]),
    data.y.map((y) => 2 * y),
    { family: "multinomial" },
  );
  await expectFailure(gaps, "INVALID_RESPONSE", "class 1");
});

test.each([
  [[0, 1], 1],
  [[1, 2], 2],
  [[false, true], true],
  [["Living", "Deceased"], "Deceased"],
  [["censored", "relapse"], "relapse"],
  [["survived", "died"], "died"],
])("the status values %j mark events by %j", async (values, event) => {
  const { data, options } = createTable("cox");
  const status = Array.from(data.status, (value) => values[value]);
  const fit = await select({ ...data, status }, { y: "y", status: "status" });
  expect([fit.family, fit.event]).toEqual(["cox", event]);
  expect(fit.model().coefficients).toEqual((await select(data, options)).model().coefficients);
});

test("status values of unknown meaning need the option event", async () => {
  const { data, options } = createTable("cox");
  const status = Array.from(data.status, (value) => ["open", "closed"][value]);
  await expectFailure(select({ ...data, status }, options), "INVALID_RESPONSE", "option event");
  const fit = await select({ ...data, status }, { ...options, event: "closed" });
  expect(fit.model().coefficients.x1).toBeGreaterThan(0.5);
});

test("a row with no status or stratum is left out, and reported", async () => {
  const { data, options } = createTable("cox");
  const site = Array.from(data.y, (_, i) => (i === 3 ? null : "ab"[i % 2]));
  const table = { ...data, site, status: replaceRow7(data.status, null) };
  const fit = await select(table, { ...options, strata: "site" });
  expect(fit.variables).toEqual(["x1", "x2", "x3"]);
  expect(findDiagnostic(fit, "MISSING_RESPONSE").rows).toEqual([7]);
  expect(findDiagnostic(fit, "INCOMPLETE_ROWS").rows).toEqual([4]);
});

test("text with three classes is multinomial, unless an event is named", async () => {
  const penguins = await readDataTable("penguins");
  const fit = await select(penguins, { y: "species" });
  expect([fit.family, fit.classes]).toEqual(["multinomial", ["Adelie", "Chinstrap", "Gentoo"]]);
  expect(fit.model().variables).toEqual(
    expect.arrayContaining(["bill_length_mm", "bill_depth_mm"]),
  );
  expect(findDiagnostic(fit, "SEPARATION").columns).toContain("bill_length_mm");
  expect((await select(penguins, { y: "species", event: "Gentoo" })).family).toBe("binomial");
});

test("a few distinct integers are taken as a number, with the alternatives", async () => {
  const { data } = createTable("multinomial");
  const fit = await select(data, { y: "y" });
  expect(fit.family).toBe("gaussian");
  expect(findDiagnostic(fit, "DISCRETE_RESPONSE").message).toMatch(
    /0, 1 and 2.*multinomial.*poisson.*event/,
  );
  for (const [y, family] of [[data.y, "gaussian"], [data.y.map((_, i) => i % 7)]])
    expect(
      findDiagnostic(await select({ ...data, y }, { y: "y", family }), "DISCRETE_RESPONSE"),
    ).toBeUndefined();
});

describe("binomial counts", () => {
  const text = readFileSync(`${root}/tests/faults/inputs/grouped-binomial.csv`);

  test("give the results of their expanded rows if the dispersion is 1", async () => {
    const table = await readCSV(text);
    const options = { y: "failed", x: "dose", dispersion: 1, nonlinear: false };
    const expanded = Array.from(table.column("dose")).flatMap((dose, row) =>
      Array.from({ length: 40 }, (_, i) => ({ dose, failed: i < table.column("failed")[row] })),
    );
    const grouped = await select(table, { ...options, trials: "tested" });
    const plain = await select(expanded, options);
    for (const criterion of ["bayesFactor", "bic", "cml"])
      expectClose(grouped.model(criterion).coefficients, plain.model(criterion).coefficients, 1e-6);
    expectClose(grouped.scores.bayesFactor.at(-1), plain.scores.bayesFactor.at(-1), 1e-6);
  });

  test("of a 2 × 2 table are judged by their trials", async () => {
    const compare = async (ill) => {
      const table = { arm: ["placebo", "vaccine"], ill, size: [1000, 1000] };
      return (await posterior(table, { y: "ill", trials: "size" })).inclusion.arm;
    };
    expect(await compare([100, 30])).toBeGreaterThan(0.999);
    expect(await compare([100, 95])).toBeLessThan(0.1);
  });
});
