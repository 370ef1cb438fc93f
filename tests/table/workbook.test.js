// Workbooks, read as a person sees them.
import { strToU8, zipSync } from "fflate";
import { readCSV } from "riata";
import { describe, expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { useBrowser } from "../engine/browser.js";
import { root } from "../support/data.js";
import { expectFailure, findDiagnostic } from "../support/expect.js";
import { listCodes, readColumns, readInput } from "./support.js";
import { toWorkbook } from "./workbook.js";

const toRelationships = (entries) =>
  `<Relationships>${entries.map(([kind, target], i) => `<Relationship Id="r${i}" Type="http://x/${kind}" Target="${target}"/>`).join("")}</Relationships>`;

/** A workbook from the XML inside each worksheet. Style i + 1 has the number format `formats[i]`. */
function zipWorkbook(sheets, { properties = "", formats = [], strings = "" } = {}) {
  const entries = sheets.map(
    ({ name, state = "visible" }, i) => `<sheet name="${name}" state="${state}" r:id="r${i}"/>`,
  );
  const codes = formats.map((code, i) => `<numFmt numFmtId="${164 + i}" formatCode='${code}'/>`);
  const styles = formats.map((_, i) => `<xf numFmtId="${164 + i}"/>`);
  const parts = {
    "_rels/.rels": toRelationships([["officeDocument", "/xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook><workbookPr ${properties}/><sheets>${entries.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": toRelationships([
      ...sheets.map((_, i) => ["worksheet", `sheets/${i}.xml`]),
      ["styles", "styles.xml"],
      ["sharedStrings", "strings.xml"],
    ]),
    "xl/styles.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join("")}</cellXfs></styleSheet>`,
    "xl/strings.xml": `<sst>${strings}</sst>`,
    ...Object.fromEntries(
      sheets.map(({ rows, after = "" }, i) => [
        `xl/sheets/${i}.xml`,
        `<worksheet><sheetData>${rows}</sheetData>${after}</worksheet>`,
      ]),
    ),
  };
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])),
  );
}

/** Rows and cells without references. A string that starts with < is a cell's XML. */
function toRowsXml(rows) {
  const toCellXml = (cell) => {
    if (typeof cell === "number") return `<c><v>${cell}</v></c>`;
    return cell.startsWith("<") ? cell : `<c t="inlineStr"><is><t>${cell}</t></is></c>`;
  };
  return rows.map((row) => `<row>${row.map(toCellXml).join("")}</row>`).join("");
}
const zipRows = (rows, options) =>
  zipWorkbook([{ name: "Data", rows: toRowsXml(rows), after: options?.after }], options);
const dataRows = [["a", "b"], ...generateArray(20, (i) => [i % 7, i / 4])];
const dataColumns = { a: generateArray(20, (i) => i % 7), b: generateArray(20, (i) => i / 4) };

describe("sheets", () => {
  const sheets = {
    Small: [["a"], [1]],
    Large: [
      ["day", "ok"],
      [new Date("2024-03-01"), true],
      [new Date("2024-03-02"), false],
    ],
  };

  test("the largest is read, with dates and booleans", async () => {
    const table = await readCSV(await toWorkbook(sheets));
    expect(table.toJSON()).toEqual({ day: ["2024-03-01", "2024-03-02"], ok: ["true", "false"] });
    expect(findDiagnostic(table, "SHEET_CHOSEN").message).toContain('"Large"');
    expect(table.sheetNames).toEqual(["Small", "Large"]);
  });

  test("the option sheet names another", async () => {
    const bytes = await toWorkbook(sheets);
    expect(await readColumns(bytes, { sheet: "Small" })).toEqual({ a: [1] });
    await expectFailure(readCSV(bytes, { sheet: "Smal" }), "INVALID_OPTION", '"Small"');
  });

  test("a chart sheet is none", async () => {
    const table = await readInput("chart-sheet.xlsx");
    expect([table.sheetNames, table.rowCount, listCodes(table)]).toEqual([["Data"], 30, []]);
  });

  test("a hidden sheet, or one with a distant cell, is not the largest", async () => {
    const distantRow = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
    const bytes = zipWorkbook([
      {
        name: "Lookup",
        state: "hidden",
        rows: toRowsXml([["k"], ...generateArray(99, (i) => [i])]),
      },
      { name: "Notes", rows: toRowsXml([["Read me"]]) + distantRow },
      { name: "R&amp;D", rows: toRowsXml(dataRows) + distantRow },
    ]);
    const table = await readCSV(bytes);
    expect([table.sheetNames, table.toJSON()]).toEqual([["Notes", "R&D"], dataColumns]);
    expect((await readCSV(bytes, { sheet: "Lookup" })).rowCount).toBe(99);
  });
});

describe("cells", () => {
  test.each([
    ["", 45_292],
    ['date1904="1"', 43_830],
    ['date1904="true"', 43_830],
  ])("dates follow the date system %j", async (properties, serial) => {
    const bytes = zipRows([["day"], [`<c s="1"><v>${serial}</v></c>`]], {
      properties,
      formats: ["d/m/yy"],
    });
    expect(await readColumns(bytes)).toEqual({ day: ["2024-01-01"] });
  });

  test.each([
    ["h:mm AM/PM", 0.75, "18:00:00"],
    ["[$-409]mmm d, yyyy h:mm", 45_292.5, "2024-01-01T12:00:00.000Z"],
    ["[h]:mm", 1.5, 1.5],
    ['0.0 "days"', 3.5, 3.5],
    ["#,##0.00_);[Red](#,##0.00)", -3.5, -3.5],
    ["0.00E+00", 1500, 1500],
    ["0%", 0.12, 0.12],
    ["General", "123456789012345678", "123456789012345678"],
  ])("the format %s shows %s as %s", async (code, value, expected) => {
    const bytes = zipRows([["v"], [`<c s="1"><v>${value}</v></c>`]], { formats: [code] });
    expect(await readColumns(bytes)).toEqual({ v: [expected] });
  });

  test("rich text, formulas and errors give their values", async () => {
    const strings = "<si><r><t>a &amp;</t></r><r><t> b_x0021_</t></r><rPh><t>hint</t></rPh></si>";
    const rows = [
      ["text", "n"],
      ['<c t="s"><v>0</v></c>', "<c><f>1+1</f><v>2</v></c>"],
      ['<c t="str"><f>"c"</f><v>c</v></c>', '<c t="e"><v>#DIV/0!</v></c>'],
    ];
    expect(await readColumns(zipRows(rows, { strings }))).toEqual({
      text: ["a & b!", "c"],
      n: [2, Number.NaN],
    });
  });

  test("a merged label applies to each of its rows, and a merged heading to its columns", async () => {
    const rows = [
      ["Yields of 2024"],
      ["site", "Spring", "", "Autumn", ""],
      ["", "wheat", "rye", "wheat", "rye"],
      ...generateArray(8, (i) => [["north", "south"][i / 4] ?? "", i + 0.5, 2, 3, 4]),
    ];
    const ranges = ["A1:E1", "A2:A3", "B2:C2", "D2:E2", "A4:A7", "A8:A11"];
    const after = `<mergeCells>${ranges.map((range) => `<mergeCell ref="${range}"/>`).join("")}</mergeCells>`;
    const table = await readCSV(zipRows(rows, { after }));
    expect(table.columnNames).toEqual([
      "site",
      "Spring wheat",
      "Spring rye",
      "Autumn wheat",
      "Autumn rye",
    ]);
    expect(table.column("site")).toEqual(generateArray(8, (i) => (i < 4 ? "north" : "south")));
  });
});

test("an unreadable archive is refused, with the cause", async () => {
  await expectFailure(
    readCSV(zipRows(dataRows).subarray(0, 700)),
    "BINARY_FILE",
    "invalid zip data",
  );
  await expectFailure(
    readCSV(zipSync({ "a.csv": strToU8("a") })),
    "BINARY_FILE",
    "no part _rels/.rels",
  );
  const unclosed = zipWorkbook([{ name: "Data", rows: "<row><c></row" }]);
  await expectFailure(readCSV(unclosed), "BINARY_FILE", "xl/sheets/0.xml is not valid XML");
});

test("30,000 rows are read in a worker, which a signal can abort", async () => {
  const values = generateArray(30_000, (i) => Math.sin(i));
  const bytes = zipRows([["id", "x"], ...values.map((value, i) => [`Zürich ${i}`, value])]);
  const table = await readCSV(bytes);
  expect([[...table.column("x")], table.column("id").at(-1)]).toEqual([values, "Zürich 29999"]);
  await expectFailure(readCSV(bytes, { signal: AbortSignal.timeout(5) }), "ABORTED");
});

describe("in a page", () => {
  const openPage = useBrowser();

  test.each([
    ["in a worker", "script-src 'self' 'wasm-unsafe-eval'; worker-src blob:", 1],
    ["without one if the policy lacks blob:", "script-src 'self' 'wasm-unsafe-eval'", 0],
  ])("2,000 rows are read %s", async (_, policy, expectedWorkerCount) => {
    const page = await openPage(root, "/", { "content-security-policy": policy });
    const { columns, workerCount } = await page.evaluate(`(async () => {
      let workerCount = 0;
      globalThis.Worker = class extends Worker {
        constructor(url) { super(url); this.addEventListener("message", () => workerCount++, { once: true }); }
      };
      const { readCSV } = await import("/dist/index.js");
      const response = await fetch("/tests/faults/inputs/2000-rows.xlsx");
      return { columns: (await readCSV(await response.blob())).toJSON(), workerCount };
    })()`);
    expect(columns.x1).toHaveLength(2000);
    expect([columns, workerCount]).toEqual([
      (await readInput("2000-rows.xlsx")).toJSON(),
      expectedWorkerCount,
    ]);
  });
});
