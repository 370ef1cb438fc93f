// The type and value of each cell.
import { readCSV, select } from "riata";
import { describe, expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { expectFailure, findDiagnostic } from "../support/expect.js";
import { listCodes, readCells, readInput, readWithCells } from "./support.js";

describe("numbers", () => {
  test.each([
    [
      ["1,5", "2,25", "3"],
      [1.5, 2.25, 3],
    ],
    [
      ["1,234.5", "2,000", "12"],
      [1234.5, 2000, 12],
    ],
    [
      ["1.234,5", "2.000", "12"],
      [1234.5, 2000, 12],
    ],
    [
      ["1,234,567", "1,234"],
      [1234567, 1234],
    ],
    [
      ["1.234.567", "1.234"],
      [1234567, 1234],
    ],
    [
      ["1 234,5", "2\u202f000", "3\u00a0000"],
      [1234.5, 2000, 3000],
    ],
    [
      ["1'234.5", "12,34,567"],
      [1234.5, 1234567],
    ],
    [
      ["12%", "0.5 %", "-7%", "0"],
      [0.12, 0.005, -0.07, 0],
    ],
    [
      ["$1,200", "-$5", "$-6", "($7.50)"],
      [1200, -5, -6, -7.5],
    ],
    [
      ["1.200,50 €", "3 €"],
      [1200.5, 3],
    ],
    [
      ["(3.5)", "−2", " 4 ", "+5", "6-"],
      [-3.5, -2, 4, 5, -6],
    ],
    [
      ["１２．５", "3"],
      [12.5, 3],
    ],
    [
      ["1E-3", "1.5e+2", ".5", "5."],
      [0.001, 150, 0.5, 5],
    ],
    [
      ["1,5E-3", "0,125"],
      [0.0015, 0.125],
    ],
    [
      ["Inf", "-inf", "1"],
      [Infinity, -Infinity, 1],
    ],
  ])("%j", async (cells, numbers) => {
    expect(await readCells(cells)).toEqual(numbers);
  });

  test("1,234 alone names the column, the row and the option", async () => {
    const cells = ["12", "1,234"];
    await expectFailure(readCells(cells), "AMBIGUOUS_NUMBER", '"v"', '"1,234"', "row 2", "decimal");
    expect(await readCells(cells, { decimal: "." })).toEqual([12, 1234]);
    expect(await readCells(cells, { decimal: "," })).toEqual([12, 1.234]);
  });

  test("1.234 is ambiguous between semicolons, unless another column shows the mark", async () => {
    const table = await readCSV("a;b\n1.234;2\n5;3\n");
    await expectFailure(() => table.toJSON(), "AMBIGUOUS_NUMBER", '"1.234"');
    expect((await readCSV("a;b\n1.234;2,5\n5;3\n")).column("a")[0]).toBe(1234);
    expect((await readCSV("a;b\n1.234;2.5\n5;3\n")).column("a")[0]).toBe(1.234);
    expect((await readCSV("a,b\n1.234,2\n5,3\n")).column("a")[0]).toBe(1.234);
  });

  test("hexadecimal codes are text", async () => {
    expect(await readCells(["0x10", "0b11"])).toEqual(["0x10", "0b11"]);
  });
});

describe("missing values", () => {
  test.each(["", " ", "NA", "N/A", "NaN", "null", ".", "?", "#N/A", "#DIV/0!"])(
    "%j is missing, and counted",
    async (missing) => {
      const table = await readWithCells(["1", missing, "3", missing]);
      expect([...table.column("v")]).toEqual([1, Number.NaN, 3, Number.NaN]);
      expect(findDiagnostic(table, "MISSING_CELLS").message).toContain('2 in "v"');
      expect(await readCells(["red", missing, "blue"])).toEqual(["red", null, "blue"]);
    },
  );

  test("NA among codes is a level, and is reported", async () => {
    const table = await readWithCells(["EU", "NA", "APAC", ""]);
    expect(table.column("v")).toEqual(["EU", "NA", "APAC", null]);
    expect(findDiagnostic(table, "NA_LEVEL").columns).toEqual(["v"]);
  });

  test("a column of NA alone is all missing", async () => {
    expect(findDiagnostic(await readWithCells(["NA", "NA"]), "MISSING_CELLS").columns).toEqual([
      "v",
    ]);
  });

  test("None and Na are levels", async () => {
    expect(await readCells(["None", "Na", "Some"])).toEqual(["None", "Na", "Some"]);
  });
});

describe("non-numeric words", () => {
  test.each([3, 120])("%i among 400 numbers are missing, and reported", async (wordCount) => {
    const table = await readWithCells(
      generateArray(400, (i) => (i > 0 && i <= wordCount ? "refused" : i * 1.5)),
    );
    expect(table.column("v").filter(Number.isNaN)).toHaveLength(wordCount);
    const { message, columns, rows } = findDiagnostic(table, "STRAY_TEXT");
    expect(message).toContain('"refused" in row 2');
    expect([columns, rows]).toEqual([["v"], generateArray(wordCount, (i) => i + 2)]);
  });

  test("a common word among a few numbers is a level", async () => {
    const cells = generateArray(40, (i) => ["0", "1", "2", "3+"][i % 4]);
    expect(await readCells(cells)).toEqual(cells);
  });
});

describe("levels", () => {
  test("spellings of one level are merged, and reported", async () => {
    const table = await readWithCells(["Yes", "yes", " YES ", "Yes", "Yes.", "Ｙｅｓ", "No"]);
    expect(table.column("v")).toEqual([...generateArray(6, () => "Yes"), "No"]);
    expect(findDiagnostic(table, "MERGED_LEVELS").columns).toEqual(["v"]);
  });

  test("composed and decomposed accents are one level", async () => {
    expect(new Set(await readCells(["caf\u00e9", "cafe\u0301", "tea"])).size).toBe(2);
  });

  test("codes keep their leading zeros", async () => {
    expect(await readCells(["01", "02", "A1", "B2"])).toEqual(["01", "02", "A1", "B2"]);
    expect(await readCells(["01", "002", "00"])).toEqual([1, 2, 0]);
  });

  test("genotypes stay apart", async () => {
    expect(await readCells(["AA", "Aa", "aa"])).toEqual(["AA", "Aa", "aa"]);
  });
});

describe("an ambiguous number", () => {
  const file = `x,note,y\n${generateArray(30, (i) => `${i % 7},"1,${200 + i}",${2 * (i % 7) + (i % 3)}\n`).join("")}`;

  test("is reported by readCSV, and refuses only a fit that uses its column", async () => {
    const table = await readCSV(file);
    expect(findDiagnostic(table, "AMBIGUOUS_NUMBER").columns).toEqual(["note"]);
    await expectFailure(select(table, { y: "y" }), "AMBIGUOUS_NUMBER", '"note"', "decimal");
    expect((await select(table, { y: "y", exclude: "note" })).terms).toEqual(["x"]);
  });

  test("is not settled by one mistyped cell", async () => {
    const cells = generateArray(100, (i) => (i === 50 ? "2,5" : `1.${101 + i}`));
    const values = await readCells(cells);
    expect([values[0], values[50]]).toEqual([1.101, 2.5]);
  });
});

test("decimal text is converted with correct rounding, under either mark", async () => {
  const texts = generateArray(3000, (i) => (Math.sin(i) * 10 ** (i % 9)).toFixed(i % 19));
  expect(await readCells(texts)).toEqual(texts.map(Number));
  expect(await readCells(texts.map((text) => text.replace(".", ",")))).toEqual(texts.map(Number));
});

describe("annotated numbers", () => {
  const values = generateArray(200, (i) => 1 + ((i * 37) % 101) / 4);

  test.each([
    ["a unit", (value) => `${value} kg`],
    ["a unit without a space", (value) => `${value}mg/dL`],
    ["a unit in either number and case", (value, i) => `${value} ${i % 2 ? "days" : "Day"}`],
    ["a unit that some cells omit", (value, i) => `${value}${i % 5 ? " °C" : ""}`],
    ["a unit with decimal commas", (value) => `${String(value).replace(".", ",")} m²`],
    ["flags", (value, i) => `${value}${[" b", "", " ep", "*", " (p)", ""][i % 6]}`],
    ["detection limits", (value, i) => `${["<", "", "", "> ", "≤"][i % 5]}${value}`],
  ])("with %s are read, and reported", async (_, formatCell) => {
    const table = await readWithCells(values.map(formatCell));
    expect([...table.column("v")]).toEqual(values);
    expect(listCodes(table)).toEqual(["ANNOTATED_NUMBERS"]);
  });

  test.each([
    ["two units", (i) => `${values[i]} ${i % 3 ? "kg" : "g"}`],
    ["two currencies", (i) => `${i % 3 ? "$" : "€"}${values[i]}`],
    ["open-ended ranges", (i) => ["<5", "5-10", ">10"][i % 3]],
    ["a top category", (i) => ["0", "1", "2", ">2"][i % 4]],
    ["class names", (i) => `${1 + (i % 9)}A`],
    ["well names", (i) => `${1 + (i % 4)}${"DE"[i % 2]}${1 + (i % 3)}`],
  ])("with %s are text", async (_, createCell) => {
    const cells = generateArray(200, createCell);
    expect(await readCells(cells)).toEqual(cells);
  });

  test.each([
    ["another unit", "kg", "300 g"],
    ["no percent sign", "%", "12"],
    ["no multiplier", "k", "500"],
  ])("a rare cell with %s is missing, never rescaled", async (_, unit, otherCell) => {
    const table = await readWithCells([...values.map((value) => value + unit), otherCell]);
    expect(table.column("v").at(-1)).toBeNaN();
    expect(findDiagnostic(table, "STRAY_TEXT").rows).toEqual([201]);
  });

  test("in a laboratory's and a statistical office's files cost no row", async () => {
    const laboratory = await readInput("detection-limit.csv");
    expect(laboratory.column("lead")[0]).toBe(0.5);
    expect((await select(laboratory, { y: "y" })).rowCount).toBe(100);
    const office = await readInput("flagged-numbers.tsv");
    expect([...office.column("2019").slice(2, 6)]).toEqual([60.7, Number.NaN, 91.8, 61.1]);
    expect(office.column("2020").some(Number.isNaN)).toBe(false);
  });
});

describe("lists of choices", () => {
  test("are levels in a file that shows decimal points", async () => {
    const table = await readInput("multi-select.csv");
    expect(table.column("picks").slice(0, 3)).toEqual(["3", "3", "2,3"]);
    expect(findDiagnostic(table, "NUMBERS_AS_TEXT").columns).toEqual(["picks"]);
    const declared = await readInput("multi-select.csv", { columnTypes: { picks: "number" } });
    expect(declared.column("picks")[2]).toBe(2.3);
  });

  test("are levels in any file if one has three items", async () => {
    const cells = generateArray(100, (i) =>
      i === 9 ? "1,2,3" : ["1", "2", "1,2", "2,3", "3"][i % 5],
    );
    expect(await readCells(cells)).toEqual(cells);
  });

  test("are levels if their items ascend, unless they are halves", async () => {
    const readPicks = async (cells) =>
      (await readCSV(`v,y\n${cells.map((cell) => `"${cell}",0.5\n`).join("")}`)).column("v")[1];
    expect(await readPicks(["1", "1,3", "2,4", "2", "1,5"])).toBe("1,3");
    expect(await readPicks(["1", "1,5", "2,5", "2", "3,5"])).toBe(1.5);
  });

  test("are not measurements with decimal commas", async () => {
    const lines = generateArray(50, (i) => `"${60 + i},${i % 10}",${i}.5\n`);
    expect((await readCSV(`weight,y\n${lines.join("")}`)).column("weight")[3]).toBe(63.3);
  });
});

describe("codes", () => {
  const y = generateArray(400, (i) => Math.sin(i));
  const x = generateArray(400, (i) => Math.cos(i));

  test.each([
    (i) => (i % 4 ? `${340000 + 13 * i}` : `PC ${17000 + i}`),
    (i) => (i % 10 ? `${536000 + 3 * i}` : `C${536000 + 3 * i}`),
    (i) => (i % 4 ? `${85000 + 7 * i}` : `${85000 + 7 * i}${"abcdef"[i % 6]}`),
  ])("that are mostly digits are an identifier, and cost no row (%#)", async (createCode) => {
    const fit = await select({ ticket: generateArray(400, createCode), x, y }, { y: "y" });
    expect([fit.rowCount, fit.terms]).toEqual([400, ["x"]]);
    expect(findDiagnostic(fit, "IDENTIFIER_COLUMN").columns).toEqual(["ticket"]);
  });

  test("of 18 digits keep every digit", async () => {
    const cells = generateArray(5, (i) => `12345678901234567${i}`);
    expect(await readCells(cells)).toEqual(cells);
  });

  test("such as 1.1 and 1.10 are distinct levels, while 1 and 1.0 are one", async () => {
    const version = generateArray(400, (i) => ["1.1", "1.10", "2", "2.0"][i % 4]);
    const table = await readCSV(`version,y\n${version.map((v, i) => `${v},${y[i]}\n`).join("")}`);
    for (const data of [table, { version, y }]) {
      const { terms } = await select(data, { y: "y", categorical: "version" });
      expect(terms).toEqual(["version=1.1", "version=1.10", "version=2"]);
    }
  });

  test.each([
    [["AABB", "AaBb", "aabb", "AAbb"]],
    [["AA", "Aa", "aa", "--"]],
    [["A/A", "A/a", "a/a"]],
    [["aB3x", "Ab3X", "zz"]],
  ])("%j differ in case alone, and stay distinct", async (cells) => {
    expect(await readCells(cells)).toEqual(cells);
  });

  test("names in mixed case still merge", async () => {
    const cells = ["McDonald", "McDonald", "mcdonald", "MCDONALD", "m", "M", "M"];
    expect(new Set(await readCells(cells))).toEqual(new Set(["McDonald", "M"]));
  });
});

describe("the option columnTypes", () => {
  test("keeps text as written", async () => {
    const cells = ["007", "7", "1.50", "Yes", "yes"];
    expect(await readCells(cells, { columnTypes: { v: "text" } })).toEqual(cells);
    expect(await readCells(["1", "2"], { columnTypes: { v: "text" } })).toEqual(["1", "2"]);
  });

  test("makes other cells of a numeric column missing", async () => {
    const table = await readWithCells(["1", "3+", "many"], { columnTypes: { v: "number" } });
    expect([...table.column("v")]).toEqual([1, Number.NaN, Number.NaN]);
    expect(findDiagnostic(table, "STRAY_TEXT").rows).toEqual([2, 3]);
  });

  test("must name columns of the file", () =>
    expectFailure(
      readCells(["1"], { columnTypes: { w: "text" } }),
      "UNKNOWN_COLUMN",
      "columnTypes",
    ));
});
