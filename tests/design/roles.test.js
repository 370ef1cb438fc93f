// Which columns are candidates, and which terms they createCell.
import { posterior, readCSV, select } from "riata";
import { expect, test } from "vitest";
import { findDiagnostic } from "../support/expect.js";
import { drawData, makeRandom } from "../support/random.js";
import { generateArray } from "./calls.js";

const ROW_COUNT = 60;
const base = drawData(1, "gaussian", ROW_COUNT, 1, [1]);
const shuffled = makeRandom(1).shuffled(generateArray(ROW_COUNT, (i) => 1000 + 7 * i));
const getDay = (i) => 1 + (i % 9);
const fitWith = (name, createCell, options) =>
  select({ ...base, [name]: generateArray(ROW_COUNT, createCell) }, { y: "y", ...options });

test.each(
  [
    (i) => `2024-03-0${getDay(i)}`,
    (i) => `2024-03-0${getDay(i)}T10:00:00Z`,
    (i) => `${getDay(i)}/3/24`,
    (i) => `0${getDay(i)}.03.2024 14:30`,
    (i) => `March ${getDay(i)}, 2024`,
    (i) => `${getDay(i)}-Mar-24`,
    (i) => `Friday, ${getDay(i)} March 2024`,
    (i) => `${getDay(i)} février 2024`,
    (i) => `${getDay(i)} de enero de 2024`,
    (i) => `2024-Mar-0${getDay(i)}`,
    (i) => `2024年3月${getDay(i)}日`,
    (i) => `${getDay(i)}:15 PM`,
    (i) => 20240300 + getDay(i),
    (i) => new Date(2024, 2, getDay(i)),
    (i) => new Date(Date.UTC(2024, 2, getDay(i))).toUTCString(),
    (i) => String(new Date(2024, 2, getDay(i))),
  ].map((createCell) => [createCell(0), createCell]),
)("dates such as %s are left out", async (_, createCell) => {
  const fit = await fitWith("seen", createCell);
  expect(fit.terms).toEqual(["x1"]);
  expect(findDiagnostic(fit, "DATE_COLUMN").columns).toEqual(["seen"]);
});

test.each([
  ["n", (i) => i],
  ["n", (i) => i + 1],
  ["id", (i) => shuffled[i]],
  ["patient_id", (i) => shuffled[i]],
  ["PatientID", (i) => shuffled[i]],
  ["code", (i) => `P-${shuffled[i]}`],
  ["comment", (i) => (i % 2 ? `Seen by doctor ${i}, who was late` : "")],
])("%s is an identifier or free text", async (name, createCell) => {
  const fit = await fitWith(name, createCell);
  expect(fit.terms).toEqual(["x1"]);
  expect(findDiagnostic(fit, "IDENTIFIER_COLUMN").columns).toEqual([name]);
});

test.each(["income", "paid", "lipid", "price_index"])(
  "distinct integers named %s stay",
  async (name) => {
    expect((await fitWith(name, (i) => shuffled[i])).terms).toContain(name);
  },
);

test("ranges and doses are levels, not dates", async () => {
  const fit = await fitWith("band", (i) => ["10-19", "20-29", "5 mg 2000"][i % 3]);
  expect(fit.terms).toHaveLength(4);
});

test("row labels that skip numbers, as R writes a subset, are no candidate", async () => {
  const lines = generateArray(ROW_COUNT, (i) => `"${shuffled[i]}",${base.x1[i]},${base.y[i]}\n`);
  const fit = await select(await readCSV(`"",x1,y\n${lines.join("")}`), { y: "y" });
  expect(fit.terms).toEqual(["x1"]);
});

test("in a table of frequencies, a value that is on one row alone is no identifier", async () => {
  const data = { dose: [1, 2, 3, 4], arm: [..."abcd"], y: [2, 3, 7, 8], n: [9, 12, 8, 10] };
  expect((await select(data, { y: "y", frequencies: "n" })).terms).toHaveLength(5);
});

test("a user can put a counter or a date back", async () => {
  const x = ["x1", "t"];
  expect((await fitWith("t", (i) => i, { x })).terms).toEqual(x);
  expect((await fitWith("t", (i) => `2024-03-0${getDay(i)}`, { x })).terms).toEqual(x);
});

test("text makes one term for two levels, and otherwise one for each", async () => {
  const three = (i) => ["b", "C", "a"][i % 3];
  expect((await fitWith("g", (i) => ["B", "a"][i % 2])).terms).toEqual(["x1", "g=B"]);
  expect((await fitWith("g", three)).terms).toEqual(["x1", "g=a", "g=b", "g=C"]);
  expect((await fitWith("g", three, { force: "g" })).terms).toEqual(["x1", "g=b", "g=C"]);
  const post = await posterior(
    { ...base, g: generateArray(ROW_COUNT, three) },
    { y: "y", reference: { g: "b" } },
  );
  expect(Object.keys(post.coefficients)).toEqual(["x1", "g=a", "g=C"]);
});

test("categorical numbers sort by value, and keep a rare word as a level", async () => {
  const fit = await fitWith("g", (i) => [10, 2, 1][i % 3], { categorical: "g" });
  expect(fit.terms).toEqual(["x1", "g=1", "g=2", "g=10"]);
  const rare = await fitWith("g", (i) => (i === 7 ? "3+" : i % 3), { categorical: "g" });
  expect(rare.terms).toEqual(["x1", "g=0", "g=1", "g=2", "g=3+"]);
  expect(findDiagnostic(rare, "STRAY_TEXT")).toBeUndefined();
});

test.each([
  [[1, 2], 2],
  [[true, false], true],
  [["yes", "No"], "yes"],
])("a response of %j is binomial with the event %s", async (values, event) => {
  const fit = await fitWith("y", (i) => values[i % 2]);
  expect([fit.family, fit.event]).toEqual(["binomial", event]);
});
