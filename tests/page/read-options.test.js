// Each decision about a file has a control, and messages name controls instead of options.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transpose } from "d3-array";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../support/data.js";
import { drawData } from "../support/random.js";
import { toWorkbook } from "../table/workbook.js";
import {
  clickButton,
  createSalesRows,
  downloadFile,
  expectNoOptionNames,
  expectText,
  fillField,
  getExplorer,
  getTableRows,
  pasteText,
  pickFile,
  SALES_ANSWER,
  selectOption,
  showTab,
  toCSV,
  toDelimitedText,
  useSite,
} from "./browser.js";

const site = useSite();

const openDataView = (name, contents) => site.openFile(name, contents, "source,answer,data,export");

test("a workbook's sheet is chosen from a menu", async () => {
  const otherRows = createSalesRows(["sun", "rain"]).slice(0, 31);
  const page = await openDataView(
    "sales.xlsx",
    await toWorkbook({ Large: createSalesRows(), Small: otherRows }),
  );
  await expectText(page, ".finding", SALES_ANSWER);
  await expectNoOptionNames(page);
  await selectOption(page, "Role of ads", "forced");
  await selectOption(page, "Read another sheet", "Small");
  await expectText(page, ".finding", /rises with sun, and falls with rain/);
  await selectOption(page, "Sheet", "Large");
  await expectText(page, ".finding", /falls with price/);
});

test("an ambiguous number is a question, with a preview of both readings", async () => {
  const rows = Array.from({ length: 30 }, (_, i) => [
    i % 10,
    `${1 + (i % 10)},${100 + ((i * 37) % 90)}`,
  ]);
  const page = await openDataView(
    "prices.tsv",
    toDelimitedText([["size", "price"], ...rows], "\t"),
  );
  await expectText(page, ".question", /How are the numbers in “price” written/);
  expect((await getTableRows(page, "Readings"))[1]).toEqual(["2,137", "2137", "2.137"]);
  const getSlope = () =>
    getExplorer(page).evaluate(({ selection }) => selection?.model().coefficients.size);
  await clickButton(page, "Decimal comma");
  await expect.poll(getSlope).toBeCloseTo(1, 1);
  await selectOption(page, "Decimal mark", "point: 1.5");
  await expect.poll(async () => (await getSlope()) / 1000).toBeCloseTo(1, 1);
});

test("so is an ambiguous date, once it is used", async () => {
  const rows = Array.from({ length: 36 }, (_, i) => [
    `${1 + (i % 12)}/${1 + Math.floor(i / 12)}/2024`,
    i % 5,
    (i % 12) + 30 * Math.floor(i / 12) + (i % 2),
  ]);
  const page = await openDataView("days.csv", toDelimitedText([["day", "noise", "y"], ...rows]));
  await clickButton(page, "Use day");
  await expectText(page, ".question", /How are the dates in “day” written/);
  expect((await getTableRows(page, "Readings"))[0].slice(0, 3)).toEqual([
    "1/2/2024",
    "1 Feb 2024",
    "2 Jan 2024",
  ]);
  await clickButton(page, "Day first");
  const getSlope = () =>
    getExplorer(page).evaluate(({ selection }) => selection?.model("aic").coefficients.day);
  await expect.poll(getSlope).toBeCloseTo(1, 1);
});

test("the header row, missing codes and transposing have controls, and reach the script", async () => {
  const rows = createSalesRows();
  const page = await openDataView(
    "sales.csv",
    toDelimitedText([["a", "b", "c", "d", "e", "f"], ...rows]),
  );
  await fillField(page, "Header row", "2");
  await expectText(page, ".finding", /^sales rises with ads, and falls with price/);
  await fillField(page, "Missing codes", "10; 12");
  const completeCount = rows
    .slice(1)
    .filter((row) => !row.includes(10) && !row.includes(12)).length;
  await expectText(page, ".decisions", `on ${completeCount} rows`);
  await expectNoOptionNames(page);
  await showTab(page, "Export");
  await expectText(page, "pre", '{"headerRow":2,"missingValues":["10","12"]}');

  await showTab(page, "Data & options");
  await pickFile(
    page,
    "turned.csv",
    toDelimitedText(transpose(rows.map((row) => [row[5], ...row.slice(0, 5)]))),
  );
  await expectText(page, ".source .name", /turned\.csv5 rows/);
  await selectOption(page, "Variables are in", "rows");
  await expectText(page, ".finding", SALES_ANSWER);
});

test("a read option that fails is reverted, and can be corrected beside its error", async () => {
  const page = await openDataView("sales.csv", toDelimitedText(createSalesRows()));
  await fillField(page, "Header row", "500");
  await expectText(page, ".error", /“Header row”/);
  await expectText(page, ".finding", SALES_ANSWER);
  await expectText(page, ".status .lines", /^1 {2}ads,price.*\n2 {2}0,0/);
  await fillField(page.locator(".status"), "Header row", "1");
  await expectText(page, ".error", /^$/);
});

test("a failed fit's error is in view of the control that caused it", async () => {
  const page = await openDataView("wide.csv", toCSV(drawData(1, "gaussian", 60, 45, [3])));
  await page.setViewportSize({ width: 1000, height: 600 });
  await page.getByRole("combobox", { name: "Role of x44" }).scrollIntoViewIfNeeded();
  await selectOption(page, "Role of x44", "weight");
  await expectText(page, ".error", /x44/);
  await expectNoOptionNames(page);
  expect(await page.evaluate("scrollY")).toBeGreaterThan(1000);
  const { y } = await page.locator(".error").boundingBox();
  expect(y >= 0 && y < 600).toBe(true);
});

test("the script for pasted cells, or for the page's rows, runs on the saved data", async () => {
  const page = await site.open("embed.html?views=source,export");
  mkdirSync(join(root, "build"), { recursive: true });
  const cwd = mkdtempSync(join(root, "build/script-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const expectScriptToRun = async (dataName) => {
    await expectText(page, "#panel", `holds ${dataName}`);
    writeFileSync(join(cwd, dataName), await downloadFile(page, "Save the data"));
    const input = await downloadFile(page, "Save the script");
    const output = execFileSync(process.execPath, ["--input-type=module"], { input, cwd });
    expect(String(output)).toContain(
      await getExplorer(page).evaluate(({ selection }) => selection.summary()),
    );
  };
  await page.locator(".source").click();
  await pasteText(page, toDelimitedText(createSalesRows(), "\t"));
  await expectScriptToRun("pasted.tsv");
  const data = {
    dose: [1, 3, 2, 5, 4, 7, 6, 9],
    effect: [2.1, 6.2, 3.9, 9.8, 8.1, 14.2, 12, 17.9],
  };
  await getExplorer(page).evaluate((explorer, data) => Object.assign(explorer, { data }), data);
  await expectScriptToRun("data.json");
});
