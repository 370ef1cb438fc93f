// Data frames of other libraries, and values from other realms.
import { runInNewContext } from "node:vm";
import * as flechette from "@uwdata/flechette";
import { reactive, ref } from "@vue/reactivity";
import * as arrow from "apache-arrow";
import { table as createArqueroTable } from "arquero";
import { readCSV, select } from "riata";
import { expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { expectFailure, findDiagnostic } from "../support/expect.js";

const cents = generateArray(200, (i) => Math.round(900 * Math.sin(i)));
const x = cents.map((value) => value / 100);
const y = x.map((value, i) => 2 * value + Math.cos(7 * i) / 10);
const fitCoefficients = async (data, options) =>
  (await select(data, { y: "y", ...options })).model().coefficients;
const expected = await fitCoefficients({ x, y });

function createDecimalVector(bitWidth) {
  const words = cents.flatMap((value) => [
    value,
    ...generateArray(bitWidth / 32 - 1, () => value >> 31),
  ]);
  const data = new Uint32Array(Int32Array.from(words).buffer);
  const type = new arrow.Decimal(2, 9, bitWidth);
  return arrow.makeVector(arrow.makeData({ type, length: cents.length, data }));
}
const createDecimalTable = (bitWidth) =>
  new arrow.Table({ x: createDecimalVector(bitWidth), y: arrow.vectorFromArray(y) });
const toFlechette = (table, options) => flechette.tableFromIPC(arrow.tableToIPC(table), options);

test("the plain columns have the true slope", () => expect(expected.x).toBeCloseTo(2, 2));

test.each([
  ...[32, 64, 128, 256].flatMap((bits) => [
    [`Arrow Decimal${bits}`, () => createDecimalTable(bits)],
    [`Flechette Decimal${bits}`, () => toFlechette(createDecimalTable(bits))],
    [
      `Flechette Decimal${bits} as integers`,
      () => toFlechette(createDecimalTable(bits), { useDecimalInt: true }),
    ],
  ]),
  [
    "Arrow vectors as columns",
    () => ({ x: createDecimalVector(128), y: arrow.vectorFromArray(y) }),
  ],
  ["an Arquero table", () => createArqueroTable({ x, y })],
  [
    "a filtered Arquero table",
    () => createArqueroTable({ x: [...x, 50], y: [...y, 0] }).filter((row) => row.x < 50),
  ],
  ["a frame with Polars' methods", () => ({ getColumns: () => [], toObject: () => ({ x, y }) })],
  ["a Map of columns", () => new Map(Object.entries({ x, y }))],
])("%s gives the same slope", async (_, createData) => {
  expect(await fitCoefficients(createData())).toEqual(expected);
});

test("64-bit codes above 2^53 stay distinct", async () => {
  const createCodes = (count) =>
    BigInt64Array.from(generateArray(200, (i) => 2n ** 60n + BigInt(i % count)));
  const groups = arrow.tableFromArrays({ group: createCodes(3), y });
  for (const data of [
    groups,
    toFlechette(groups, { useBigInt: true }),
    { group: createCodes(3), y },
  ])
    expect((await select(data, { y: "y", categorical: "group" })).terms).toEqual(
      generateArray(3, (i) => `group=${2n ** 60n + BigInt(i)}`),
    );
  await expectFailure(select(toFlechette(groups), { y: "y" }), "INVALID_DATA", "useBigInt");
  const fit = await select({ key: createCodes(200), x, y }, { y: "y" });
  expect(findDiagnostic(fit, "IDENTIFIER_COLUMN").columns).toEqual(["key"]);
});

test.each([
  ["seconds", new arrow.TimeSecond(), (seconds) => seconds],
  ["nanoseconds", new arrow.TimeNanosecond(), (seconds) => BigInt(seconds) * 10n ** 9n],
])("an Arrow time in %s is a time, and a fraction of a day if named", async (_, type, convert) => {
  const time = arrow.vectorFromArray(
    cents.map((value) => convert(43_200 + 36 * value)),
    type,
  );
  const table = new arrow.Table({ time, x: arrow.vectorFromArray(x), y: arrow.vectorFromArray(y) });
  for (const data of [table, toFlechette(table)]) {
    expect(findDiagnostic(await select(data, { y: "y" }), "DATE_COLUMN").columns).toEqual(["time"]);
    expect((await fitCoefficients(data, { x: ["time"] })).time).toBeCloseTo(24 * expected.x, 6);
  }
});

test("files and dates from another realm are read", async () => {
  const { buffer, file, dates } = runInNewContext(
    `const { buffer } = Uint8Array.from(bytes);
    ({ buffer, file: { size: bytes.length, arrayBuffer: async () => buffer }, dates: y.map((_, i) => new Date(2024, 0, i)) })`,
    { bytes: [...Buffer.from("a,b\n1,2\n")], y },
  );
  for (const source of [buffer, file])
    expect((await readCSV(source)).toJSON()).toEqual({ a: [1], b: [2] });
  expect(findDiagnostic(await select({ dates, x, y }, { y: "y" }), "DATE_COLUMN").columns).toEqual([
    "dates",
  ]);
});

test("a file or a promise as data names readCSV", async () => {
  await expectFailure(select(new Blob(["a"]), { y: "y" }), "INVALID_DATA", "Blob", "await readCSV");
  await expectFailure(
    select(readCSV("a\n1"), { y: "y" }),
    "INVALID_DATA",
    "Promise",
    "await readCSV",
  );
});

test("a table works inside Vue's ref, and through any Proxy", async () => {
  const file = `x,y\n${x.map((value, i) => `${value},${y[i]}\n`).join("")}`;
  const table = await readCSV(file, {
    signal: AbortSignal.timeout(6e4),
    missingValues: reactive(["-"]),
  });
  for (const wrapped of [ref(table).value, new Proxy(table, {})]) {
    expect(wrapped.toJSON()).toEqual(table.toJSON());
    expect(await fitCoefficients(wrapped)).toEqual(expected);
  }
});
