// The answer's list and the view `effects` show the library's numbers, and agree with each other.
import { posterior, select, validate } from "riata";
import { expect, test } from "vitest";
import { readDataTable } from "../support/data.js";
import { createVector, makeRandom } from "../support/random.js";
import {
  clickButton,
  expectText,
  getTableRows,
  selectOption,
  showTab,
  toCSV,
  useSite,
} from "./browser.js";

const site = useSite();
const heart = await readDataTable("heart");

test("the answer gives each effect per its step, its probability, and the held-out AUC", async () => {
  const effects = await (await posterior(heart, { y: "chd" })).effects();
  const { auc } = (await validate(heart, { y: "chd" })).metrics;
  const page = await site.openHeart();
  const findings = await getTableRows(page, "Findings");
  await expectText(
    page,
    ".metric",
    `AUC ${auc.estimate.toFixed(2)} ± ${auc.standardError.toFixed(2)}`,
  );
  await showTab(page, "Effects");
  await expectText(page, "#panel", /Table of effects.*Calibration.*ROC curve/s);
  const rows = await getTableRows(page, "Effects");
  for (const term of ["age", "ldl", "tobacco"]) {
    const { ratio, ratioLower, ratioUpper, unit } = effects.find((effect) => effect.term === term);
    const [, effectText, probability] = findings.find(([name]) => name === `▲${term}`);
    expect(effectText).toBe(`×${ratio.toFixed(2)} per ${unit}`);
    expect(rows.find(([name]) => name === term)).toEqual(
      expect.arrayContaining([
        ratio.toFixed(2),
        `${ratioLower.toFixed(2)} to ${ratioUpper.toFixed(2)}`,
        probability,
      ]),
    );
  }
  expect(await page.locator(".tiles h3").allTextContents()).toEqual(
    expect.arrayContaining(["age", "famhist", "ldl"]),
  );
});

test("any criterion's model can be read, says why it differs, and can then predict", async () => {
  const fit = await select(heart, { y: "chd", cv: true });
  const page = await site.openHeart();
  await showTab(page, "Effects");
  for (const [criterion, label] of [
    ["aic", "AIC"],
    ["cv1se", "CV 1 s.e."],
  ]) {
    await selectOption(page, "Model", `chosen by ${label}`);
    await expectText(
      page,
      "#panel",
      new RegExp(`that ${label} chose.*can differ from the answer.*Table of effects`, "s"),
    );
    const rows = await getTableRows(page, "Effects");
    for (const [term, expected] of Object.entries(fit.model(criterion).coefficients))
      expect(rows.find(([name]) => name === term)[1] / expected).toBeCloseTo(1, 2);
  }
  await expectText(page, ".decisions", /chosen by Bayes factor/);
  await clickButton(page, "Predict with this model");
  await expectText(page, ".performance", /The choice by CV 1 s\.e\./);
});

test("a curve that turns, levels and near copies are each described as what they are", async () => {
  const random = makeRandom(3);
  const [dose, gene] = [
    createVector(300, () => 10 * random.uniform()),
    createVector(300, random.normal),
  ];
  const zone = Array.from(dose, (_, row) => ["east", "north", "west"][row % 3]);
  const y = dose.map(
    (value, row) => -0.3 * (value - 6) ** 2 + gene[row] + 2 * (row % 3) + random.normal(),
  );
  const copy = gene.map((value) => value + 0.01 * random.normal());
  const page = await site.openFile("shapes.csv", toCSV({ dose, gene, copy, zone, y }));
  await page.locator(".certainty").waitFor();
  await expectText(
    page,
    ".finding",
    /^y rises with one of (gene or copy|copy or gene), and varies with (dose and zone|zone and dose)\.$/,
  );
  await expectText(
    page,
    ".findings",
    /dose−\d+\.\d+ at 0\.\d+ against its peak near (5\.[6-9]|6\.[0-4])/,
  );
  await expectText(
    page,
    ".findings",
    /zone\+(3\.[7-9]|4\.[0-3])\d west \(highest\) against east \(lowest\)/,
  );
  await expectText(page, "#panel", /Residuals/);
});
