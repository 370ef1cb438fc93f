// The settings, the model and the report are saved as files, and open again.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readCSV, select } from "riata";
import { expect, onTestFinished, test } from "vitest";
import { readDataTable, readDataText } from "../support/data.js";
import {
  clickButton,
  createSalesRows,
  downloadFile,
  expectText,
  getTableRows,
  HEART_ANSWER,
  pickFile,
  SALES_ANSWER,
  selectOption,
  showTab,
  toDelimitedText,
  useSite,
} from "./browser.js";

const site = useSite();
const salesText = toDelimitedText(createSalesRows());

async function openReport(page) {
  await showTab(page, "Export");
  await page.locator(".metric").waitFor();
  const directory = mkdtempSync(join(tmpdir(), "riata-report-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const path = join(directory, "report.html");
  writeFileSync(path, await downloadFile(page, "Save the report"));
  return site.open(pathToFileURL(path).href, { offline: true });
}

test("saved settings apply to another file, and damaged ones change nothing", async () => {
  const page = await site.openFile("march.csv", salesText);
  await showTab(page, "Data & options");
  await selectOption(page, "Role of noise", "forced");
  await selectOption(page, "Role of w", "left out");
  await selectOption(page, "Criterion", "BIC");
  await showTab(page, "Export");
  await expectText(page, "pre", /"criterion":"bic"/);
  const settings = await downloadFile(page, "Save the settings");

  await pickFile(page, "april.csv", toDelimitedText(createSalesRows().slice(0, 31)));
  await expectText(page, ".decisions", /30 rows and 4 variables.*Bayes factor/);
  await pickFile(page, "settings.json", settings, "Open saved settings");
  await expectText(page, ".decisions", /30 rows and 3 variables.*BIC/);
  await expectText(page, ".findings", /noise.*forced/);
  await pickFile(page, "settings.json", String(settings).replace('"force"', '"forse"'));
  await expectText(page, ".error", /no setting "forse"\. Did you mean "force"/);
  await expectText(page, ".decisions", /30 rows and 3 variables.*BIC/);
});

test("a saved model predicts, beside another analysis or with none", async () => {
  const heart = await readDataTable("heart");
  const model = (await select(heart, { y: "chd" })).model();
  const page = await site.openFile("heart-model.json", JSON.stringify(model));
  await expectText(page, "#panel", /saved model heart-model\.json, of chd on 462 rows/);
  await pickFile(page, "new.csv", readDataText("heart"), "Choose a file of new rows");
  const predictions = await readCSV(await downloadFile(page, "Save predictions"));
  expect(predictions.column("probability that chd is 1")[5]).toBeCloseTo(
    model.predict(heart)[5],
    12,
  );

  await pickFile(page, "sales.csv", salesText);
  await expectText(page, ".finding", SALES_ANSWER);
  await pickFile(
    page,
    "damaged.json",
    JSON.stringify({ ...model.toJSON(), terms: 1 }),
    "Open a saved model",
  );
  await expectText(page, ".status", /damaged\.json could not be read/);
  await pickFile(page, "heart-model.json", JSON.stringify(model), "Open a saved model");
  await expectText(page, "#panel", /not the analysis on this page.*tobacco/);
  await clickButton(page, "Close the saved model");
  await expectText(page, "#panel", /needs these columns: ads and price/);
});

test("the report holds the page's answer, figures, tables, decisions and script, and fits a sheet", async () => {
  const page = await site.openHeart();
  const report = await openReport(page);
  await expectText(report, ".finding", HEART_ANSWER);
  expect(await getTableRows(report, "Findings")).toEqual(await getTableRows(page, "Findings"));
  await expectText(
    report,
    "main",
    /AUC 0\.7.*Binary regression.*Table of effects.*ROC curve.*each criterion keeps/s,
  );
  await expectText(report, "pre", await page.locator("#panel pre").textContent());
  expect(await report.locator("svg").count()).toBeGreaterThan(8);
  expect(await report.locator("script, button, select, input, progress, link").count()).toBe(0);
  await report.emulateMedia({ media: "print" });
  await report.setViewportSize({ width: 700, height: 1000 });
  const overflows = await report
    .locator("html, .scroller")
    .evaluateAll(
      (all) => all.filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1).length,
    );
  expect(overflows).toBe(0);
});

test("names and cells stay text in the report", async () => {
  const rows = createSalesRows(["<img src=x>", "</pre><i>&amp;"]);
  rows[0][4] = "</title><u>sales";
  const report = await openReport(await site.openFile("<s>.csv", toDelimitedText(rows)));
  await expectText(
    report,
    ".finding",
    "</title><u>sales rises with <img src=x>, and falls with </pre><i>&amp;.",
  );
  expect(await report.title()).toBe("What matters for </title><u>sales");
  expect(await report.locator("img, i, u, s").count()).toBe(0);
});
