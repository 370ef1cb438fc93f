// Each family has its roles, its answer, its figures and its predictions.
import { readCSV, select } from "riata";
import { expect, test } from "vitest";
import { readDataTable, readDataText } from "../support/data.js";
import { createVector, makeRandom } from "../support/random.js";
import {
  clickButton,
  downloadFile,
  expectNoOptionNames,
  expectText,
  fillField,
  pickFile,
  selectOption,
  showTab,
  toCSV,
  useSite,
} from "./browser.js";

const site = useSite();
const random = makeRandom(2);
const [dose, noise] = [createVector(200, random.normal), createVector(200, random.normal)];

async function predictFile(page, text) {
  await showTab(page, "Predict");
  await pickFile(page, "new.csv", text, "Choose a file of new rows");
  return readCSV(await downloadFile(page, "Save predictions"));
}

test("a file of durations is recognized, and gives hazard ratios, survival curves and predictions", async () => {
  const text = readDataText("pbc").replace(
    /^((?:[^,\n]*,){2}[^,\n]*),[^,\n]*(,[^,\n]*,[^,\n]*)(?:,[^,\n]*){4}(,[^,\n]*).*/gm,
    "$1$2$3",
  );
  const page = await site.openFile("pbc.csv", text);
  await selectOption(page, "Response", "time");
  await clickButton(page, "Fit the time to the event");
  await expectText(page, ".error", /has the values "0", "1" and "2".*setting “Event”/);
  await selectOption(page, "Event", "2");
  await expectText(page, ".finding", /^The hazard of status = 2 rises with bili and age/);
  await expectText(page, ".findings thead", /hazard ratio/);
  await selectOption(page, "Role of sex", "strata");
  await expectText(page, ".decisions", /Cox regression.*2 variables.*Strata: sex/);
  await expectText(page, ".metric", /^concordance 0\.[78]/);
  await showTab(page, "Effects");
  await expectText(page, "#panel h3", /Table of effects.*Survival/s);

  await showTab(page, "Predict");
  await fillField(page, "Survival at the times", "365; 1825");
  const predictions = await predictFile(page, text);
  const table = await readCSV(text);
  const model = (
    await select(table, { y: "time", status: "status", event: 2, strata: "sex" })
  ).model();
  const [expected] = model.predictSurvival(table, { times: [1825] });
  expect(predictions.column("probability of no event by time 1825")[3]).toBeCloseTo(expected[3], 9);

  await selectOption(page, "Response", "bili");
  await expectText(page, ".decisions", /Linear regression/);
  await selectOption(page, "Response", "time");
  await expectText(page, ".decisions", /Cox regression.*Strata: sex/);
});

test("classes have no direction, and each gets its probability", async () => {
  const page = await site.open("?example=penguins");
  await expectText(
    page,
    ".words:has(.certainty) .finding",
    /^species varies with .*bill_length_mm/,
  );
  await expectText(page, ".metric", /^accuracy (0\.9|1\.0)/);
  for (const name of ["Effects", "Criteria", "Probabilities", "Knots"]) {
    await showTab(page, name);
    await page.locator("#panel table").first().waitFor();
    await expectText(page, ".error, #panel .positive.mark, #panel .negative.mark", /^$/);
  }
  const table = await readDataTable("penguins");
  const model = (await select(table, { y: "species" })).model();
  const predictions = await predictFile(page, readDataText("penguins"));
  expect(predictions.column("predicted species")).toEqual(model.predictClass(table));
  expect(predictions.column("probability that species is Gentoo")[3]).toBeCloseTo(
    model.predictProbabilities(table).Gentoo[3],
    9,
  );
});

test("a few integers can be fitted as classes, and successes get their trials from a menu", async () => {
  const trials = dose.map((_, row) => 3 + (row % 3));
  const y = trials.map(
    (count, row) =>
      createVector(count, random.uniform).filter((u) => u < 1 / (1 + Math.exp(-dose[row]))).length,
  );
  const page = await site.openFile(
    "trials.csv",
    toCSV({ dose, noise, tried: trials, y }),
    "source,answer,data,predict",
  );
  await clickButton(page, "Fit it as classes");
  await expectText(page, ".decisions", /Multinomial regression/);
  await selectOption(page, "The response is", "yes or no, or successes (binomial)");
  await page.getByRole("alert").waitFor();
  await expectNoOptionNames(page);
  await selectOption(page, "Out of (trials)", "tried");
  await expectText(page, ".finding", /^The proportion of y in tried rises with dose\.$/);
  await selectOption(page, "The response is", "an overdispersed count (negativeBinomial)");
  await expectText(page, ".decisions", /Negative binomial regression on 200 rows and 2 variables/);
  await selectOption(page, "Exposure", "tried");
  await expectText(page, ".finding", /^The rate of y rises with dose\.$/);
});

test("a positive amount has mean ratios", async () => {
  const y = dose.map(
    (value) => -Math.exp(0.5 * value) * Math.log(random.uniform() * random.uniform()),
  );
  const page = await site.openFile("costs.csv", toCSV({ dose, noise, y }), "source,answer,data");
  await selectOption(page, "The response is", "a positive amount (gamma)");
  await expectText(page, ".findings", /mean ratio.*dose×1\.[5-7]\d per 1>99%/);
});
