// Saved predictions keep the user's rows and cells.
import Papa from "papaparse";
import { readCSV, select } from "riata";
import { expect, test } from "vitest";
import { toWorkbook } from "../table/workbook.js";
import {
  clickButton,
  createSalesRows,
  downloadFile,
  expectText,
  pickFile,
  SALES_ANSWER,
  selectOption,
  showTab,
  toDelimitedText,
  useSite,
} from "./browser.js";

const site = useSite();
const salesText = toDelimitedText(createSalesRows());
const model = (await select(await readCSV(salesText), { y: "sales" })).model();
const predictSales = (ads, price) => expect.closeTo(model.predict([{ ads, price }])[0], 9);

async function openSales() {
  const page = await site.openHeart();
  await pickFile(page, "sales.csv", salesText);
  await expectText(page, ".finding", SALES_ANSWER);
  await showTab(page, "Predict");
  return page;
}

async function savePredictions(page, name, contents) {
  await pickFile(page, name, contents, "Choose a file of new rows");
  await expectText(page, "#panel", `for ${name}`);
  const text = String(await downloadFile(page, "Save predictions"));
  return text.replace(/^\uFEFF|\r\n$/g, "");
}

test("every cell and row is kept, and substituted cells are marked", async () => {
  const page = await openSales();
  const rows = [
    ["New orders"],
    ["code", "account", "ads", "price", "balance", "note"],
    ["007013", "123456789012345678", "1", "2.50", "-1,200.00", 'say "hi", twice'],
    [""],
    ["007014", "123456789012345679", "pending", "3", "-$5", "-"],
    ["007015", "123456789012345680", "4", "", "+7", "-2+3"],
    ["007016", "123456789012345681", "5", "6", "0", "=A1"],
    ["Total", "", "10", "11.5", "", ""],
  ];
  const text = await savePredictions(page, "new.csv", Papa.unparse(rows));
  const records = Papa.parse(text, { delimiter: "," }).data;
  const expectedCells = rows.map((row) => row.map((cell) => cell.replace(/^(?==A1|-2\+3)/, "'")));
  expect(records.map((record) => record.slice(0, 6))).toEqual(expectedCells);
  expect(records[1].slice(6)).toEqual(["predicted sales", "substituted cells"]);
  expect([2, 4, 5, 6].map((i) => [Number(records[i][6]), records[i][7]])).toEqual([
    [predictSales(1, 2.5), ""],
    [predictSales(null, 3), "ads (not a number)"],
    [predictSales(4, null), "price (missing)"],
    [predictSales(5, 6), ""],
  ]);
  await expectText(page, ".notice", /In 2 rows, the mean/);
});

test("a file with semicolons and decimal commas keeps both, and a workbook its text", async () => {
  const page = await openSales();
  const text = await savePredictions(page, "new.csv", "ads;price\n1,5;-2,25\n3;4");
  const [, firstRecord] = Papa.parse(text, { delimiter: ";" }).data;
  expect(firstRecord.slice(0, 3)).toEqual(["1,5", "-2,25", expect.stringMatching(/^\d+,\d+$/)]);
  expect(Number(firstRecord[2].replace(",", "."))).toEqual(predictSales(1.5, -2.25));

  const workbook = await toWorkbook({
    New: [
      ["code", "ads", "price"],
      ["007013", 1, 2],
      ["007014", 3, 4],
    ],
  });
  expect(await savePredictions(page, "new.xlsx", workbook)).toMatch(/\n007013,1,2,-?\d/);
});

test("the hint names the exposure, and one empty exposure does not reject the file", async () => {
  const page = await site.openHeart();
  const rows = Array.from({ length: 60 }, (_, i) => [
    i % 7,
    1 + (i % 4),
    (1 + (i % 4)) * 2 ** (i % 7) + (i % 3),
  ]);
  await pickFile(page, "claims.csv", toDelimitedText([["risk", "years", "claims"], ...rows]));
  await expectText(page, ".finding", /claims/);
  await showTab(page, "Data & options");
  await selectOption(page, "Role of years", "exposure");
  await expectText(page, ".decisions", /Poisson/);
  await showTab(page, "Predict");
  await expectText(page, "#panel", /needs these columns: risk and years/);
  const text = await savePredictions(page, "new.csv", "risk,years\n1,2\n3,\n4,1");
  expect(text.split("\r\n").map((line) => line.split(",")[3])).toEqual([
    "substituted cells",
    "",
    "years (missing)",
    "",
  ]);
  await clickButton(page, "Undo");
  await expectText(page, "#panel table", /^$/);
});
