// No result is shown or saved for a state that did not produce it, and no work is lost.
import { readCSV, select } from "riata";
import { expect, test } from "vitest";
import { readDataText } from "../support/data.js";
import { drawData } from "../support/random.js";
import {
  clickButton,
  createSalesRows,
  downloadFile,
  dropFile,
  expectText,
  fillField,
  getExplorer,
  getTableRows,
  HEART_ANSWER,
  pasteText,
  pauseWorkers,
  pickFile,
  SALES_ANSWER,
  selectOption,
  showTab,
  toCSV,
  toDelimitedText,
  useSite,
} from "./browser.js";

const site = useSite();
const salesText = toDelimitedText(createSalesRows());
/** Large enough for its fit to run in a worker. */
const largeText = toCSV(drawData(1, "binomial", 2500, 24, [2, -2]));

async function openSales(page) {
  await pickFile(page, "sales.csv", salesText);
  await expectText(page, ".finding", SALES_ANSWER);
}

test("while a second file is fitted, no result or action of the first remains", async () => {
  const page = await site.openHeart();
  await showTab(page, "Stability");
  const staleButton = await page.getByRole("button", { name: "Run the bootstrap" }).elementHandle();
  const resumeWorkers = await pauseWorkers(page);
  await getExplorer(page).evaluate(
    (explorer, data) => {
      explorer.removeAttribute("y");
      explorer.data = data;
    },
    Object.fromEntries(
      Object.entries(drawData(1, "binomial", 2500, 24, [2, -2])).map(([name, values]) => [
        name,
        [...values],
      ]),
    ),
  );
  await expectText(page, ".source .name", /2,500 rows/);
  await page.getByRole("progressbar", { name: "Fitting the path" }).waitFor();
  await expectText(page, ".answer, #panel > *", /^$/);
  expect(
    await getExplorer(page).evaluate(({ selection, posterior }) => selection ?? posterior),
  ).toBeUndefined();

  // Even a handler from the old frame acts on the new table.
  const response = getExplorer(page).evaluate(
    (explorer) =>
      new Promise((resolve) =>
        explorer.addEventListener("riata-bootstrap", ({ detail }) =>
          resolve([detail.response, detail.rowCount]),
        ),
      ),
  );
  await staleButton.evaluate((button) => button.click());
  await resumeWorkers();
  expect(await response).toEqual(["y", 2500]);
});

test("a prediction file that is chosen during a refit gets the new model's probabilities", async () => {
  const page = await site.openHeart();
  await pickFile(page, "large.csv", largeText);
  await expectText(page, ".finding", /y is 1 rises with x1/);
  await showTab(page, "Predict");
  const resumeWorkers = await pauseWorkers(page);
  await clickButton(page, "Explain y = 0 instead");
  await page.getByRole("progressbar", { name: "Fitting the path" }).waitFor();
  await pickFile(page, "new.csv", largeText, "Choose a file of new rows");
  await resumeWorkers();
  await expectText(page, "#panel thead", /probability that y is 0/);
  const table = await readCSV(largeText);
  const expected = (await select(table, { y: "y", event: 0 })).model().predict(table);
  const predictions = await readCSV(await downloadFile(page, "Save predictions"));
  for (const [row, value] of predictions.column("probability that y is 0").entries())
    expect(value).toBeCloseTo(expected[row], 9);

  await clickButton(page, "Explain y = 1 instead");
  await expectText(page, "#panel thead", /probability that y is 1/);
  expect(Number((await getTableRows(page, "Predictions"))[0][1])).toBeCloseTo(1 - expected[0], 2);
});

test("the answer disappears when src fails, and when the data are cleared", async () => {
  const page = await site.openHeart();
  await getExplorer(page).evaluate((explorer) => explorer.setAttribute("src", "none.csv"));
  await expectText(page, ".error", /404/);
  await expectText(page, ".answer, #panel > *", /^$/);

  await getExplorer(page).evaluate((explorer, text) => {
    explorer.removeAttribute("src");
    explorer.data = new File([text], "heart.csv");
  }, readDataText("heart"));
  await expectText(page, ".finding", HEART_ANSWER);
  await getExplorer(page).evaluate((explorer) => Object.assign(explorer, { data: undefined }));
  await page.locator(".source.empty").waitFor();
  await expectText(page, ".answer, #panel > *", /^$/);
});

test("Undo restores the user's file, roles and results after examples and a wrong file", async () => {
  const page = await site.openHeart();
  await clickButton(page, "Prostate");
  await expectText(page, ".finding", /lpsa/);
  expect(await page.getByRole("button", { name: "Undo" }).count()).toBe(0);
  await openSales(page);
  await showTab(page, "Data & options");
  await selectOption(page, "Role of noise", "left out");
  await showTab(page, "Stability");
  await clickButton(page, "Run the bootstrap");
  await expectText(page, "#panel", /chose most often/);

  const expectRestored = async () => {
    await clickButton(page, "Undo: back to sales.csv");
    await expectText(page, ".decisions", /40 rows and 3 variables/);
    await expectText(page, "#panel", /chose most often/);
    await expectText(page, "#credit", /^$/);
  };
  for (const [example, response] of [
    ["Prostate", /lpsa/],
    ["Diabetes", /progression/],
  ]) {
    await clickButton(page, example);
    await expectText(page, ".finding", response);
  }
  await expectRestored();
  await pickFile(page, "wrong.csv", readDataText("uscrime"));
  await expectText(page, ".decisions", /47 rows/);
  await expectRestored();
  await clickButton(page, "Undo");
  await expectText(page, ".decisions", /40 rows and 4 variables/);
});

test("a dropped model, and text pasted into a field, leave the work as it is", async () => {
  const page = await site.openHeart();
  await pickFile(page, "wide.csv", toCSV(drawData(1, "gaussian", 60, 22, [3])));
  await expectText(page, ".finding", /y rises with x1/);
  await showTab(page, "Export");
  await dropFile(page, "model.json", String(await downloadFile(page, "Save the model as JSON")));
  await expectText(page, "#panel", /uses the saved model model\.json/);
  await dropFile(page, "rows.json", '[{"a": 1}]');
  await expectText(page, ".error", /rows\.json is neither a saved model nor saved settings/);
  await expectText(page, ".finding", /y rises with x1/);
  await clickButton(page, "Dismiss");
  await expectText(page, ".error", /^$/);

  await showTab(page, "Data & options");
  await page.getByRole("searchbox").focus();
  await pasteText(page, "x1\nx2");
  await expect.poll(() => page.getByRole("searchbox").inputValue()).toBe("x1 x2");
  await expectText(page, ".source .name", /wide\.csv/);
});

test("a setting changes only what depends on it", async () => {
  const page = await site.openHeart();
  await showTab(page, "Data & options");
  for (const [criterion, atHalf] of [
    ["AIC", /chosen by AIC/],
    ["CML", /chosen by CV min/],
  ]) {
    await selectOption(page, "Criterion", criterion);
    await expectText(page, ".decisions", `chosen by ${criterion}`);
    await fillField(page, "Lasso 1 to ridge 0", "0.5");
    await expect
      .poll(() => getExplorer(page).evaluate(({ selection }) => selection?.l1Ratio))
      .toBe(0.5);
    await expectText(page, ".decisions", atHalf);
    await fillField(page, "Lasso 1 to ridge 0", "1");
    await expect
      .poll(() => getExplorer(page).evaluate(({ selection }) => selection?.l1Ratio))
      .toBe(1);
    await expectText(page, ".decisions", `chosen by ${criterion}`);
  }

  await showTab(page, "Stability");
  await clickButton(page, "Cross-validate");
  await clickButton(page, "Run the bootstrap");
  await expectText(page, "#panel", /Held-out.*chose most often/s);
  await showTab(page, "Data & options");
  await fillField(page, "Sampler sweeps", "100000");
  await selectOption(page, "Criterion", "BIC");
  await showTab(page, "Stability");
  await expectText(page, "#panel", /Held-out.*that BIC chose most often/s);
  await showTab(page, "Export");
  await expectText(page, "pre", /"cv":true.*"sweeps":100000.*bootstrap\(/s);
});

test("a column that was briefly the response keeps its role, and the response its family", async () => {
  const page = await site.openHeart();
  await clickButton(page, "Articles");
  await expectText(page, ".decisions", /Poisson/);
  await showTab(page, "Data & options");
  await selectOption(page, "Role of phd", "forced");
  await expectText(page, ".certainty", /not tested: phd/);
  await selectOption(page, "Response", "phd");
  await expectText(page, ".decisions", /Linear regression/);
  await selectOption(page, "Response", "art");
  await expectText(page, ".decisions", /Poisson/);
  await expectText(page, ".certainty", /not tested: phd/);
});

test("the site keeps the file, settings and view across reload and Back, in that tab alone", async () => {
  const page = await site.openHeart();
  await openSales(page);
  await showTab(page, "Data & options");
  await selectOption(page, "Criterion", "BIC");
  const expectRestored = async () => {
    await expectText(page, ".decisions", /40 rows.*chosen by BIC/);
    await expectText(page, ".source .name", /sales\.csv/);
  };
  await expectRestored();
  await page.reload();
  await expectRestored();
  await expectText(page, "[aria-selected=true]", "Data & options");
  await page.getByRole("link", { name: "Why the lasso sets" }).click();
  await page.locator("#geometry").waitFor();
  await page.goBack();
  await expectRestored();

  await clickButton(page, "Prostate");
  await expectText(page, ".finding", /lpsa/);
  await page.reload();
  await expectText(page, ".finding", /lpsa/);
  await expectText(page, "#credit", /Stamey/);
  await clickButton(page, "Undo: back to sales.csv");
  await expectRestored();

  const otherTab = await page.context().newPage();
  await otherTab.goto(`${site.url}embed.html`);
  await openSales(otherTab);
  const storedCounts = await otherTab.evaluate(async () => [
    sessionStorage.length,
    localStorage.length,
    (await indexedDB.databases()).length,
  ]);
  expect(storedCounts).toEqual([0, 0, 0]);
  await otherTab.goto(site.url);
  await expectText(otherTab, ".finding", HEART_ANSWER);
});

test("the site asks before leaving a file that it could not store", async () => {
  const page = await site.openHeart();
  await page.evaluate(() => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (key, value) {
      if (key === "riata-file") throw new DOMException("", "QuotaExceededError");
      setItem.call(this, key, value);
    };
  });
  await openSales(page);
  const dialogTypes = [];
  page.on("dialog", (dialog) => {
    dialogTypes.push(dialog.type());
    return dialog.accept();
  });
  await page.reload();
  await expectText(page, ".finding", HEART_ANSWER);
  expect(dialogTypes).toEqual(["beforeunload"]);
});

test("each example has its own address, and Back returns to the user's file", async () => {
  const page = await site.open("?example=prostate");
  await expectText(page, ".finding", /^lpsa/);
  await openSales(page);
  expect(page.url()).toBe(site.url);
  await clickButton(page, "Diabetes");
  await expectText(page, ".finding", /^progression/);
  expect(page.url()).toBe(`${site.url}?example=diabetes`);
  await page.goBack();
  await expectText(page, ".finding", SALES_ANSWER);
  await page.goBack();
  await expectText(page, ".finding", /^lpsa/);
  await page.goto(`${site.url}?example=uscrime`);
  await expectText(page, "#credit", /Ehrlich/);
});
