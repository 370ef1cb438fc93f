// Each decision of the library has a control beside it, which changes it in one click.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/data.js";
import { createVector, makeRandom } from "../support/random.js";
import {
  clickButton,
  createSalesRows,
  downloadFile,
  expectNoOptionNames,
  expectText,
  fillField,
  getExplorer,
  pickFile,
  SALES_ANSWER,
  selectOption,
  showTab,
  toCSV,
  toDelimitedText,
  useSite,
} from "./browser.js";

const site = useSite();
const ROW_COUNT = 240;
const random = makeRandom(5);
const [dose, noise, errors] = [0, 1, 2].map(() => createVector(ROW_COUNT, random.normal));
const linear = dose.map((value, row) => value + 0.5 * errors[row]);
const clinicEffects = createVector(30, random.normal);
const readInput = (name) => readFileSync(join(root, "tests/faults/inputs", name));
const getRole = (page, name) =>
  page
    .getByRole("combobox", { name: `Role of ${name}` })
    .locator(":checked")
    .textContent();

const clusteredText = toCSV({
  clinic_id: dose.map((_, row) => row % 30),
  dose,
  noise,
  y: linear.map((value, row) => value + clinicEffects[row % 30]),
});
const seriesText = toCSV({
  date: Array.from(dose, (_, row) =>
    new Date(Date.UTC(2024, 0, 1 + row)).toISOString().slice(0, 10),
  ),
  dose,
  noise,
  y: linear.map((value, row) => value + 2 * Math.sin(row / 9)),
});
const skewedText = toCSV({ dose, "noise (mg)": noise, y: linear.map(Math.exp) });

test.each([
  [
    "an outlier",
    toCSV({ dose, noise, y: linear.with(7, 60) }),
    /on 239 rows/,
    "Keep it",
    /on 240 rows.*Outliers: keep/,
  ],
  ["a cluster", clusteredText, /30 clusters/, "Treat rows as independent", /Cluster: off/],
  [
    "a column named like a cluster",
    clusteredText.replace("clinic_id", "family"),
    /share a "family" are treated as independent/,
    "Treat them as clusters",
    /Cluster: family/,
  ],
  ["a time order", seriesText, /time series/, "Treat rows as independent", /Time order: off/],
  ["a skewed response", skewedText, /is skewed/, "Fit its logarithm", /Scale: logarithm/],
  [
    "a count",
    toCSV({ dose, noise, y: dose.map((value) => random.poisson(Math.exp(value))) }),
    /looks like a count/,
    "Fit it as a count",
    /Poisson regression/,
  ],
  [
    "a curve",
    toCSV({ dose, noise, y: linear.map((value, row) => value + dose[row] ** 2) }),
    /Fitted as a curve: "dose"/,
    "Fit straight lines",
    /Curves: straight/,
  ],
  [
    "a missing code",
    toCSV({ dose: dose.map((value, row) => (row % 40 ? value : 9999)), noise, y: linear }),
    /on 234 rows/,
    "Read all codes as numbers",
    /Missing codes: none/,
  ],
  [
    "incomplete rows",
    toCSV({ dose, noise: Array.from(noise, (value, row) => (row % 40 ? value : "")), y: linear }),
    /on 234 rows/,
    "Keep them, and impute the mean",
    /on 240 rows/,
  ],
  [
    "variables in rows",
    readInput("genes-in-rows.csv"),
    /Each row is read as one observation/,
    "Each row is a variable",
    /on 12 rows/,
  ],
])("%s is reported, changed and restored", async (_, contents, before, label, after) => {
  const page = await site.openFile("data.csv", contents, "source,answer");
  await expectText(page, ".decisions", before);
  await expectNoOptionNames(page);
  await clickButton(page, label);
  await expectText(page, ".decisions", after);
  expect(await page.locator(".decisions").textContent()).not.toMatch(before);
  await clickButton(page, "Undo");
  await expectText(page, ".decisions", before);
});

test("a guessed response is named as such, and a model that predicts nothing says so", async () => {
  const page = await site.openFile("data.csv", toCSV({ y: linear, dose, noise }), "source,answer");
  await expectText(page, ".decisions", /The response is "noise", the last column/);
  await expectText(page, ".performance", /not clearly better than/);
  await selectOption(page, "Choose another response", "y");
  await expectText(page, ".finding", /^y rises with dose/);
  await expectText(page, ".performance", /and 1 if perfect/);
});

test("a skipped line has a field for the line of the names, which a button resets", async () => {
  const page = await site.openFile(
    "sales.csv",
    `Sales in March\n\n${toDelimitedText(createSalesRows())}`,
  );
  await fillField(page, "Names are on line", "4");
  await expectText(page, ".source .name", /39 rows/);
  await clickButton(page, "Reset Header row");
  await expectText(page, ".finding", SALES_ANSWER);
});

test("a detected cluster or time order shows as the column's role, which can be changed", async () => {
  const page = await site.openFile("clinics.csv", clusteredText, "source,answer,data");
  await expectText(page, ".decisions", /30 clusters/);
  expect(await getRole(page, "clinic_id")).toBe("cluster");
  await selectOption(page, "Role of clinic_id", "left out");
  await expectText(page, ".decisions", /2 variables.*Cluster: off/);
  await selectOption(page, "Role of clinic_id", "candidate");
  await expectText(page, ".decisions", /3 variables/);
  await selectOption(page, "Role of clinic_id", "cluster");
  await expectText(page, ".decisions", /2 variables.*Cluster: clinic_id/);

  await pickFile(page, "series.csv", seriesText);
  await expect.poll(() => getRole(page, "date")).toBe("time order");
  await selectOption(page, "Role of date", "left out");
  await expectText(page, ".decisions", /Time order: off/);

  await pickFile(page, "clinics.csv", clusteredText);
  await expectText(page, ".decisions", /30 clusters/);
  await page.getByRole("switch", { name: "Classical model" }).click();
  await expectText(page, ".decisions", /Classical model: on/);
  expect(await getRole(page, "clinic_id")).not.toBe("cluster");
});

test("the log scale keeps the roles, and its predictions come on both scales", async () => {
  const page = await site.openFile("skewed.csv", skewedText);
  await clickButton(page, "Fit its logarithm");
  await expectText(page, ".finding", /^log\(y\) rises with dose\.$/);
  await expectText(page, ".findings", /ratio of y.*dose×2\.[5-9]\d per 1/);
  await showTab(page, "Data & options");
  await selectOption(page, "Role of noise (mg)", "left out");
  await expectText(page, ".decisions", /1 variable/);
  await showTab(page, "Predict");
  await pickFile(page, "new.csv", "dose,id\n1,a\n2,b", "Choose a file of new rows");
  const [head, cells] = String(await downloadFile(page, "Save predictions"))
    .split("\r\n")
    .map((line) => line.split(","));
  expect(head.slice(2, 4)).toEqual(["predicted log(y)", "exp(predicted log(y))"]);
  expect(Number(cells[3])).toBeCloseTo(Math.exp(cells[2]), 9);
});

test("a formula sets the response and the terms, and its error names the position", async () => {
  const y = linear.map((value, row) => value + dose[row] * noise[row]);
  const page = await site.openFile(
    "data.csv",
    toCSV({ y, dose, noise, other: errors.toReversed() }),
    "source,answer,data",
  );
  await fillField(page, "Formula", "y ~ dose * nois");
  await expectText(page, ".error", /position 12.*Did you mean "noise"/);
  await fillField(page, "Formula", "y ~ dose * noise");
  await expectText(page, ".findings", /dose:noise\+\S+ per 1, interaction>99%/);
  expect([await getRole(page, "y"), await getRole(page, "other")]).toEqual([
    "response",
    "left out",
  ]);
  await selectOption(page, "Response", "other");
  await expect
    .poll(() => getExplorer(page).evaluate(({ selection }) => selection?.response))
    .toBe("other");
});

test("a message about the end of the path names criteria by their labels", async () => {
  const columns = Array.from({ length: 40 }, () => createVector(24, random.normal));
  const y = createVector(24, (row) => columns.reduce((sum, x, j) => sum + x[row] * 0.6 ** j, 0));
  const table = Object.fromEntries(columns.map((x, j) => [`x${j + 1}`, x]));
  const page = await site.openFile("wide.csv", toCSV({ ...table, y }), "source,answer");
  await expectText(page, ".decisions", /that end was chosen by [^.]*AIC/);
});
