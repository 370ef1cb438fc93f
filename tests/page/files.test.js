import { expect, test } from "vitest";
import { toWorkbook } from "../table/workbook.js";
import {
  createSalesRows,
  downloadFile,
  dropFile,
  expectText,
  getTableRows,
  HEART_ANSWER,
  pasteText,
  pickFile,
  SALES_ANSWER,
  selectOption,
  showTab,
  toDelimitedText,
  useSite,
} from "./browser.js";

const site = useSite();

test("a file is picked, dropped or pasted, its response is guessed, and no request follows", async () => {
  const page = await site.openHeart();
  await page.locator(".metric").waitFor();
  const requests = site.requests.length;
  await pickFile(page, "picked.csv", toDelimitedText(createSalesRows()));
  await expectText(page, ".finding", SALES_ANSWER);
  await expectText(page, ".decisions", /identifiers or free text: "label"/);
  await expectText(page, "#credit", /^$/);

  await dropFile(page, "dropped.csv", toDelimitedText(createSalesRows(["sun", "rain"]), ";"));
  await expectText(page, ".finding", /rises with sun, and falls with rain/);

  await pasteText(page, toDelimitedText(createSalesRows(["staff", "queue"]), "\t"));
  await expectText(page, ".finding", /rises with staff, and falls with queue/);
  expect(site.requests.slice(requests).filter((url) => !url.endsWith("icon.svg"))).toEqual([]);

  await pickFile(page, "sales.xlsx", await toWorkbook({ Sales: createSalesRows() }));
  await expectText(page, ".finding", SALES_ANSWER);
});

test("roles change the fit, and an error keeps the file and the settings", async () => {
  const page = await site.openHeart();
  await pickFile(page, "empty.csv", "");
  await page.getByRole("alert").waitFor();
  await expectText(page, ".finding", HEART_ANSWER);

  const rows = createSalesRows();
  rows[3][2] = "";
  await pickFile(page, "sales.csv", toDelimitedText(rows));
  await expectText(page, ".finding", SALES_ANSWER);
  await showTab(page, "Data & options");
  const preview = await getTableRows(page, "Columns");
  expect([preview[2][3], preview[5][2]]).toEqual(["1", "identifier"]);
  await selectOption(page, "Role of noise", "forced");
  await expectText(page, ".certainty", /Forced into every model, and so not tested: noise/);
  await expectText(page, ".finding", /^sales rises with ads, and falls with price\.$/);
  await selectOption(page, "Role of price", "left out");
  await selectOption(page, "Role of w", "weight");
  await expectText(page, ".decisions", /39 rows and 2 variables/);

  await showTab(page, "Path");
  await selectOption(page, "Response", "label");
  await expectText(page, ".error", /"label" has a third value.*setting “Event” to name the value/);
  await expectText(page, "[aria-selected=true]", /Data & options/);
  await selectOption(page, "Role of sales", "response");
  await expectText(page, ".finding", /sales rises with ads/);
  await showTab(page, "Export");
  await expectText(page, "pre", /"weights":"w".*"exclude":\["price"\].*"force":\["noise"\]/);
});

test("names and cells stay text on the page and in exports", async () => {
  const page = await site.openHeart();
  const rows = createSalesRows(["<img src=x>", "=1+1"]);
  rows[1][5] = "@SUM(A1)";
  await pickFile(page, "<b>.csv", toDelimitedText(rows));
  await expectText(page, ".finding", /rises with <img src=x>, and falls with =1\+1/);
  expect(String(await downloadFile(page, "Save the path figure as SVG"))).toContain(
    "&lt;img src=x&gt;",
  );
  await showTab(page, "Predict");
  await pickFile(page, "new.csv", toDelimitedText(rows), "Choose a file of new rows");
  expect(String(await downloadFile(page, "Save predictions"))).toMatch(
    /,"'=1\+1",.*,"'@SUM\(A1\)",/s,
  );
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    expect(await page.locator("img").count()).toBe(0);
  }
  expect(String(await downloadFile(page, "Coefficients"))).toMatch(/\n"'=1\+1",-[12]\.\d/);
});
