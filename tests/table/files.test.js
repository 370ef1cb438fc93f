// Where the table is in a file, and files that hold none.
import { readCSV } from "riata";
import { describe, expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { expectFailure, findDiagnostic } from "../support/expect.js";
import { joinRows, listCodes, readColumns, readInput } from "./support.js";

describe("text", () => {
  test("quoted fields hold line breaks, separators and quotes", async () => {
    expect(
      await readColumns('"blood\npressure",note\r\n1,"a,b\r\nc"\r\n2,"say ""hi"""\r\n'),
    ).toEqual({
      "blood pressure": [1, 2],
      note: ["a,b\nc", 'say "hi"'],
    });
  });

  test("Windows-1252 is decoded", async () => {
    const bytes = Buffer.from("Gr\xf6\xdfe;Preis\n1;3 \x80\n2;4 \x80\n", "latin1");
    expect(await readColumns(bytes)).toEqual({ Größe: [1, 2], Preis: [3, 4] });
  });

  test("one column of words with spaces stays one column", async () => {
    expect(await readColumns("home town\nNew York\nSan Jose\n")).toEqual({
      "home town": ["New York", "San Jose"],
    });
  });

  test("one column with decimal commas stays one column", async () => {
    expect(await readColumns("x\n1,5\n2,5\n3,25\n")).toEqual({ x: [1.5, 2.5, 3.25] });
  });

  test("columns aligned with spaces are read", async () => {
    expect(await readColumns("   a     b\n 1.5    20\n10.5     3\n")).toEqual({
      a: [1.5, 10.5],
      b: [20, 3],
    });
  });
});

describe("the header", () => {
  test("may be absent", async () => {
    const table = await readCSV("1.5,2,a\n3,4,b\n5,7,a\n");
    expect(table.columnNames).toEqual(["column1", "column2", "column3"]);
    expect(table.rowCount).toBe(3);
    expect(findDiagnostic(table, "NO_HEADER").message).toContain("header: true");
  });

  test("follows the option header", async () => {
    expect((await readCSV("7,2\n3,4\n", { header: true })).columnNames).toEqual(["7", "2"]);
    expect((await readCSV("a,b\nc,d\n", { header: false })).rowCount).toBe(2);
  });

  test("may hold years", async () => {
    expect((await readCSV("2019,2020,2021\n5,3,8\n1,9,2\n")).rowCount).toBe(2);
  });

  test("may start with #", async () => {
    expect((await readCSV("#,a,b\n1,5,6\n2,7,9\n")).columnNames).toEqual(["#", "a", "b"]);
    expect((await readCSV("# a,b\n5,6\n7,9\n")).columnNames).toEqual(["# a", "b"]);
  });

  test("gets distinct names", async () => {
    const table = await readCSV("x,x,,x_2\n1,2,3,4\n5,6,7,9\n");
    expect(table.columnNames).toEqual(["x", "x_3", "column3", "x_2"]);
    expect(findDiagnostic(table, "RENAMED_COLUMNS").columns).toEqual(["x_3", "column3"]);
  });
});

describe("rows that only look like remarks are data", () => {
  test.each([
    ["colors", "color,n\n#ff0000,1\n#00ff00,2\n#0000ff,4\n", 3],
    ["#N/A in the first column", "a,b\n#N/A,1\n2,3\n", 2],
    ["a last level named Average", "rating,n\nGood,1\nGood,5\nAverage,2\nAverage,3\n", 4],
    ["one last row named Average", "rating,n\nGood,1\nPoor,5\nGood,9\nAverage,2\n", 4],
    ["a sparse first row", "a,b,c,d\n1,,,\n1,2,3,4\n5,6,7,8\n9,1,2,3\n", 4],
    ["a sparse first row of text", "a,b,c\nx,,\nx,y,z\nu,v,w\nx,v,z\n", 4],
  ])("%s", async (_, file, rowCount) => {
    const table = await readCSV(file);
    expect(table.rowCount).toBe(rowCount);
    expect(findDiagnostic(table, "SKIPPED_LINES")).toBeUndefined();
  });

  test("skipped lines are reported", async () => {
    const table = await readCSV("My data\n\ng,a,b\nx,1,2\n# note\ny,3,5\nMean,2,3.5\nTotal,4,7\n");
    expect(table.rowCount).toBe(2);
    expect(findDiagnostic(table, "SKIPPED_LINES").message).toContain("lines 1, 5, 7 and 8");
  });
});

test.each([
  ["a short row", "a,b,c\n1,2,3\n4,5\n6,7,8\n", "RAGGED_ROW", "Line 3"],
  ["a long row", 'a,b\n"x\ny",2\n\n3,4,5\n6,7\n', "RAGGED_ROW", "Line 5"],
  ["a last row cut short", "a,b,c\n1,2,3\n4,5,6\n7", "RAGGED_ROW", "Line 4"],
  ["an unclosed quote", 'a,b\n1,2\n3,"x\n4,5\n', "UNCLOSED_QUOTE", "Line 3"],
  ["nothing", "", "EMPTY_FILE", "line 1"],
  ["blank lines", " \n\n,,\n", "EMPTY_FILE", "line 1"],
  ["a header alone", "a,b\n", "EMPTY_FILE", "line 1"],
  ["an image", Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13), "BINARY_FILE", "Line 1"],
  ["a file's name", "heart.csv", "INVALID_DATA", "contents"],
  ["a number", 7, "INVALID_DATA", "Blob"],
])("%s is refused", (_, file, code, words) => expectFailure(readCSV(file), code, words));

describe("work stays in proportion to the file", () => {
  test("with a million carriage returns", async () => {
    expect((await readCSV(`a,b${"\r".repeat(1e6)}1,2`)).rowCount).toBe(1);
  });

  test("with a header of many empty cells", async () => {
    const table = await readCSV(`a,b${",".repeat(5e4)}\n${"1,2\n".repeat(1e5)}`, { header: true });
    expect([table.columnNames, table.rowCount]).toEqual([["a", "b"], 1e5]);
  });
});

const measurements = generateArray(300, (i) => [
  `S${i}`,
  ["north", "south", "east"][i % 3],
  (20 + 9 * Math.sin(i)).toFixed(1),
  String(40 + ((i * 7) % 23)),
]);
const NAMES = ["id", "site", "weight", "age"];

describe("rows of headings", () => {
  test.each([
    ["group labels above", [["", "", "Body", ""], NAMES]],
    ["repeated group labels above", [["Sample", "Sample", "Body", "Body"], NAMES]],
    ["questions above", [["Which sample?", "Where from?", "How heavy?", "How old?"], NAMES]],
    ["questions below", [NAMES, ["Which sample?", "Where from?", "How heavy?", "How old?"]]],
    ["units below", [NAMES, ["", "", "kg", "years"]]],
    ["one unit below", [NAMES, ["", "", "[kg]", ""]]],
    ["notes with numbers above", [["Year", "2024", "", ""], ["Site", "3", "of 5", ""], NAMES]],
    ["notes as wide as the names above", [["typed", "by", "two", "people"], [""], NAMES]],
  ])("with %s give the names and every row", async (_, headings) => {
    const table = await readCSV(joinRows([...headings, ...measurements]));
    expect([table.columnNames, table.rowCount]).toEqual([NAMES, 300]);
    expect(listCodes(table)).toEqual(["SKIPPED_LINES"]);
  });

  test.each([
    ["id,site,Before,\n,,weight,age\n", ["id", "site", "Before weight", "Before age"]],
    [",,Before,After\nid,site,score,score\n", ["id", "site", "Before score", "After score"]],
    [
      "id,Where?,How much?,\n,Response,Food,Rent\n",
      ["id", "Where?", "How much? Food", "How much? Rent"],
    ],
  ])("%j are joined", async (headings, names) => {
    const table = await readCSV(headings + joinRows(measurements));
    expect([table.columnNames, table.rowCount]).toEqual([names, 300]);
    expect(listCodes(table)).toEqual(["HEADER_CHOSEN"]);
  });

  test("of a survey and of a field log are found", async () => {
    const survey = await readInput("two-row-header.csv");
    expect([survey.columnNames[1], survey.rowCount]).toEqual(["Do you cycle?", 60]);
    expect(new Set(survey.column("Do you cycle?"))).toEqual(new Set(["Yes", "No"]));
    const log = await readInput("notes-above-header.csv");
    expect([log.columnNames, log.rowCount]).toEqual([["plot", "rain", "shade", "yield"], 30]);
  });

  test("follow the options headerRow and dataRow", async () => {
    const preamble = generateArray(150, (i) => `setting ${i}; value ${i}\n`).join("");
    const file = preamble + joinRows([NAMES, ["a", "b", "c", "d"], ...measurements]);
    const table = await readCSV(file, { headerRow: 151 });
    expect([table.columnNames, table.rowCount]).toEqual([NAMES, 300]);
    expect((await readCSV(file, { headerRow: 152 })).columnNames).toEqual([..."abcd"]);
    expect((await readCSV(file, { headerRow: 151, dataRow: 152 })).rowCount).toBe(301);
    expect((await readCSV(file, { headerRow: 151, dataRow: 353 })).rowCount).toBe(100);
    await expectFailure(readCSV(file, { headerRow: 999 }), "INVALID_OPTION", "headerRow");
    await expectFailure(readCSV(file, { headerRow: 1, header: false }), "INVALID_OPTION", "header");
  });

  test.each([
    ["settings", "Project,Alpha\nOperator,Bob\ntime,value\n", ["time", "value"]],
    ["numeric settings", "Run,17\nRate,2.5\n\ntime,value\n", ["time", "value"]],
    ["doses as names", "y,0.5\n", ["y", "0.5"]],
  ])("with %s give the names of two numeric columns", async (_, headings, names) => {
    const table = await readCSV(headings + joinRows(measurements.map((row) => row.slice(2))));
    expect([table.columnNames, table.rowCount]).toEqual([names, 300]);
  });

  test("may be two years", async () => {
    const rows = measurements.map(([id, , weight, age]) => [id, weight, age]);
    const table = await readCSV(joinRows([["country", 2019, 2020], ...rows]));
    expect(table.columnNames).toEqual(["country", "2019", "2020"]);
  });
});

describe("no row of data is dropped", () => {
  test("that equals a header of 0, 1, 2", async () => {
    const rows = generateArray(500, (i) => [i % 3, (i >> 1) % 3, (i >> 2) % 3]);
    const table = await readCSV(joinRows([[0, 1, 2], [0, 1, 2], ...rows]));
    expect([table.columnNames, table.rowCount]).toEqual([["0", "1", "2"], 501]);
    expect(listCodes(table)).toEqual(["HEADER_CHOSEN"]);
  });

  test("from text without a header", async () => {
    const table = await readInput("headerless-text.csv");
    expect([table.rowCount, listCodes(table)]).toEqual([60, ["NO_HEADER"]]);
    expect((await readInput("headerless-text.csv", { header: true })).rowCount).toBe(59);
  });

  test.each([
    ["a first row of refusals", [["S", "north", "refused", "refused"]], []],
    ["a first row below the detection limit", [["S", "", "<LOD", "<LOD"]], []],
    ["a first row of a rare level", [["S", "west", "21.5", "44"]], []],
    ["a last row named Total", [], [["Total", "north", "25.0", "50"]]],
    ["a last row named All", [], [["All", "", "25.0", "50"]]],
    ["a last row without a name", [], [["", "", "25.0", "50"]]],
    ["a last row with a name alone", [], [["New York", "", "", ""]]],
  ])("with %s", async (_, first, last) => {
    const table = await readCSV(joinRows([NAMES, ...first, ...measurements, ...last]));
    expect(table.rowCount).toBe(301);
  });

  test("whose brand is Total, which is reported", async () => {
    const file = "brand,price\nShell,1.5\nTotal,3.5\n";
    const table = await readCSV(file);
    expect([table.rowCount, listCodes(table)]).toEqual([2, ["TOTAL_ROW_KEPT"]]);
    expect((await readCSV(file, { footerRows: 1 })).rowCount).toBe(1);
  });
});

describe("a footer is skipped", () => {
  const sumColumn = (j) => measurements.reduce((sum, row) => sum + Number(row[j]), 0);
  const sums = [sumColumn(2).toFixed(1), sumColumn(3)];

  test.each([
    ["a total", [["Total", "", ...sums]]],
    ["a total with no label", [["", "", ...sums]]],
    [
      "a formatted total",
      [["", "Grand total:", ...sums.map((sum) => `"${Number(sum).toLocaleString("en")}"`)]],
    ],
    ["a mean and a sum", [["Total", "", (sums[0] / 300).toFixed(2), sums[1]]]],
    [
      "statistics",
      [
        ["Mean", "", ...sums.map((sum) => (sum / 300).toFixed(2))],
        ["SD", "", 6.4, 6.6],
      ],
    ],
    ["notes", [["Source: the clinic", "", "", ""], [""], ["Checked in May", " 2024"]]],
  ])("with %s, unless footerRows is 0", async (name, footer) => {
    const file = joinRows([NAMES, ...measurements, ...footer]);
    expect(await readColumns(file)).toEqual(await readColumns(joinRows([NAMES, ...measurements])));
    const kept = readCSV(file, { footerRows: 0 });
    if (name === "notes") await expectFailure(kept, "RAGGED_ROW", "Line 304");
    else expect((await kept).rowCount).toBe(300 + footer.length);
  });
});

describe("separators and quotes", () => {
  test("spaces and a tab together", async () => {
    const table = await readInput("spaces-and-tab.data");
    expect([table.rowCount, table.columnNames.length]).toEqual([20, 5]);
    expect([table.column("column3")[0], table.column("column5")[0]]).toEqual([
      3581,
      "model a sedan",
    ]);
  });

  test("many comments with commas above a short table with tabs", async () => {
    const comments = generateArray(400, (i) => `# note ${i}, with a comma, or two\n`).join("");
    expect(await readColumns(`${comments}a\tb\n1\t2\n3\t5\n`)).toEqual({ a: [1, 3], b: [2, 5] });
  });

  test("a space before a quote", async () => {
    expect(await readColumns('name, city, n\nAl, "Rome, IT", 1\nBo,  "say, ""hi""" , 2\n')).toEqual(
      {
        name: ["Al", "Bo"],
        city: ["Rome, IT", 'say, "hi"'],
        n: [1, 2],
      },
    );
  });

  test.each([
    ['name,n\n"Big" Joe,1\nAl,2\n"Lil" Bo,3\n', ['"Big" Joe', "Al", '"Lil" Bo']],
    ['n\tname\tm\n1\tAl\t1\n2\t"\t2\n3\t"\t3\n', ["Al", '"', '"']],
    ['name,n\nAl,1\n",2\n",3\n', ["Al", '"', '"']],
  ])("unescaped quotes in %j are ordinary characters", async (file, names) => {
    const table = await readCSV(file);
    expect([table.column("name"), table.diagnostics[0].code]).toEqual([names, "LITERAL_QUOTES"]);
  });

  test("unescaped quotes beside a quoted separator are refused, with the line", () =>
    expectFailure(readCSV('name,n\n"Rome, IT",1\n"Big" Joe,2\n'), "UNCLOSED_QUOTE", "Line 3"));

  test.each(["\n", "\r\n", "\r"])(
    "quoted line breaks survive in a large file with %j",
    async (ending) => {
      const notes = generateArray(
        4000,
        (i) => `say, "${i}"${"\nmore".repeat(i === 99 ? 20_000 : i % 4)}`,
      );
      const lines = notes.map((note, i) => `${i},"${note.replaceAll('"', '""')}"\n`);
      const file = `n,note\n${lines.join("")}`.replaceAll("\n", ending);
      expect((await readCSV(file)).column("note")).toEqual(notes);
      const lineCount = file.split(ending).length;
      await expectFailure(readCSV(`${file}1,2,3`), "RAGGED_ROW", `Line ${lineCount} `);
    },
  );

  test("500,000 aligned rows", async () => {
    const lines = generateArray(
      5e5,
      (i) => `${String(i).padStart(12)}${String(i % 9).padStart(12)}.5\r\n`,
    );
    const table = await readCSV(`  a   b\r\n${lines.join("")}`);
    expect([table.rowCount, table.column("a").at(-1), table.column("b")[10]]).toEqual([
      5e5, 499_999, 1.5,
    ]);
  });
});

describe("the option encoding", () => {
  test.each([
    ["shift_jis", [0x94, 0x4e, 0x97, 0xee], "年齢"],
    ["windows-1251", [0xc2, 0xe5, 0xf1], "Вес"],
  ])("decodes %s", async (encoding, bytes, name) => {
    const file = Buffer.concat([Buffer.from(bytes), Buffer.from(",y\n1,2\n")]);
    expect((await readCSV(file, { encoding })).columnNames).toEqual([name, "y"]);
  });

  test("decodes UTF-16 without a BOM, which is otherwise refused", async () => {
    const file = Buffer.from("a,b\n1,2\n", "utf16le");
    await expectFailure(readCSV(file), "BINARY_FILE", "encoding");
    expect(await readColumns(file, { encoding: "utf-16le" })).toEqual({ a: [1], b: [2] });
  });

  test("must be a label", () =>
    expectFailure(readCSV("a\n1", { encoding: "ansi" }), "INVALID_OPTION", "encoding"));
});

describe("the option transpose", () => {
  const rows = [NAMES, ...measurements];
  const transposed = NAMES.map((_, j) => rows.map((row) => row[j]));

  test.each([
    ["a plain file", joinRows(transposed)],
    ["a title, comments and a note", `Study\n# a, b\n${joinRows(transposed)}\nSource: us\n`],
  ])("reads %s as its transpose", async (_, file) => {
    expect(await readColumns(file, { transpose: true })).toEqual(await readColumns(joinRows(rows)));
  });

  test("reads genes in rows", async () => {
    const table = await readInput("genes-in-rows.csv", { transpose: true });
    expect([table.rowCount, table.column("status")[1], table.column("G0")[1]]).toEqual([
      12,
      "case",
      4.98,
    ]);
  });

  test("reads R's write.table, which has no cell above the names", async () => {
    expect(await readColumns("s1\ts2\na\t1\t2\nb\t3\t5\n", { transpose: true })).toEqual({
      column1: ["s1", "s2"],
      a: [1, 2],
      b: [3, 5],
    });
  });

  test("names the line of a short row", () =>
    expectFailure(
      readCSV("g,a,b\nx,1,2\ny,3\nz,4,5\n", { transpose: true }),
      "RAGGED_ROW",
      "Line 3",
    ));
});
