// What the views state must be supported by the result.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { select } from "riata";
import { expect, test } from "vitest";
import { readDataTable, root } from "../support/data.js";
import {
  clickButton,
  downloadFile,
  expectText,
  getExplorer,
  getTableRows,
  pickFile,
  showTab,
  useSite,
} from "./browser.js";

const site = useSite();
const readInput = (name) => readFileSync(join(root, "tests/faults/inputs", name));

/** Waits for the posterior of `response`. The finding names each likely variable, and others only in a set. */
async function expectOnlyLikelyVariables(page, response) {
  await expectText(page, ".words:has(.certainty) .finding", response);
  const [inclusion, sets] = await getExplorer(page).evaluate(({ posterior }) => [
    posterior.regularInclusion,
    posterior.credibleSets,
  ]);
  const isAlone = (name) =>
    name in inclusion && !sets.some(({ variables }) => variables.includes(name));
  const names = (await page.locator(".finding b").allTextContents()).map(
    (term) => term.split("=")[0],
  );
  const likely = Object.keys(inclusion).filter((name) => inclusion[name] >= 0.75);
  expect(names.filter(isAlone).sort()).toEqual(likely.filter(isAlone).sort());
  return likely;
}

test("the finding states only variables with a probability of 75% or more", async () => {
  const page = await site.openHeart();
  expect(await expectOnlyLikelyVariables(page, "chd")).toContain("age");
  await clickButton(page, "US crime");
  await expectText(page, ".decisions", /47 rows/);
  await expectOnlyLikelyVariables(page, "y");
  await expectText(page, ".finding", /rises with one of Po1 or Po2/);
  await pickFile(page, "weekdays.csv", readInput("weekdays.csv"));
  await expectText(page, ".source .name", /weekdays/);
  await expectOnlyLikelyVariables(page, /./);
  await page.goto(`${site.url}embed.html?src=gasoline.csv&y=octane&views=answer&sweeps=64`);
  await expectOnlyLikelyVariables(page, "octane");
  await expectText(page, ".certainty", /uses .*nm\d+ \(<?\d+%\).*, on weak evidence/);
});

test("where many genes substitute for each other, none is stated as a fact", async () => {
  const page = await site.open("embed.html?src=golub.csv&y=leukemia&views=answer&sweeps=64");
  await page.locator(".certainty").waitFor();
  await expectText(page, ".finding", /cannot tell which|too few rows|one of \d+ similar/);
  expect(await page.locator(".finding").textContent()).not.toMatch(/_at/);
});

test("until the probabilities are known, the finding is tentative", async () => {
  const page = await site.openHeart();
  await getExplorer(page).evaluate((explorer) => {
    explorer.sweeps = 1e8;
    explorer.src = "gasoline.csv";
    explorer.y = "octane";
  });
  await expectText(page, ".words", /^octane may (rise|fall) with nm.*Computing the probabilities/);
});

test("the reference level is named, in the table and in its export", async () => {
  const page = await site.openHeart();
  await pickFile(page, "regions.csv", readInput("regions.csv"));
  await expectText(page, ".finding", /varies with region/);
  await showTab(page, "Criteria");
  const rows = (await getTableRows(page, "Coefficients of the chosen model")).filter(([name]) =>
    name.startsWith("region="),
  );
  const [[referenceName], ...otherReferences] = rows.filter(([name]) => name.endsWith("reference"));
  expect([rows.length, otherReferences]).toEqual([5, []]);
  const getTrueEffect = (name) =>
    ({ North: 0, South: 10, East: 20, West: 30, Central: 40 })[name.match(/=(\w+)/)[1]];
  for (const [name, coefficient] of rows)
    expect(Math.abs(coefficient - getTrueEffect(name) + getTrueEffect(referenceName))).toBeLessThan(
      3,
    );
  await showTab(page, "Export");
  const text = String(await downloadFile(page, "Coefficients"));
  expect(text).toMatch(new RegExp(`\n${referenceName.split(" ")[0]},0,.*,bayesFactor`));
});

test("a direction names its level, a forced variable is marked, and a ratio has a readable step", async () => {
  const page = await site.open(
    "embed.html?src=credit.csv&y=Status&views=grid&force=Age&x=Records,Assets,Amount&nonlinear=false",
  );
  await expectText(page, ".grid tbody th", /Records(yes|no)\n/);
  await expectText(page, ".grid tbody th", /Age forced/);
  const rows = await getTableRows(page, "Coefficients of the chosen model");
  for (const [name, step] of [
    ["Assets", 10_000],
    ["Amount", 500],
  ]) {
    const [, coefficient, ratio] = rows.find(([term]) => term === name);
    expect(ratio).toMatch(` per ${step.toLocaleString("en")}`);
    expect(Number.parseFloat(ratio)).toBeCloseTo(Math.exp(coefficient * step), 1);
  }
});

test.each([
  ["heart", "chd"],
  ["uscrime", "y"],
])("the knots of %s tag each criterion at its own λ and size", async (name, y) => {
  const fit = await select(await readDataTable(name), { y, cv: true });
  const page = await site.open(`embed.html?src=${name}.csv&y=${y}&views=knots&cv=true`);
  await expectText(page, ".tag", /CV min/);
  const rows = await getTableRows(page, "Knots");
  for (const [criterion, tag] of [
    ["aic", /AIC/],
    ["bic", /(?<!E)BIC/],
    ["cml", /CML/],
    ["cvMin", /CV min/],
  ]) {
    const [, lambda, size] = rows.find((row) => tag.test(row[4]));
    const model = fit.model(criterion);
    expect(lambda / model.lambda).toBeCloseTo(1, 2);
    expect(Number(size)).toBe(Object.keys(model.coefficients).length);
  }
});

test("at the Bayes factor's λ the path also lists the refitted model, and says why it differs", async () => {
  const { coefficients } = (await select(await readDataTable("uscrime"), { y: "y" })).model();
  const page = await site.open("embed.html?src=uscrime.csv&y=y&views=path");
  await expectText(
    page,
    ".coefficients",
    /Refitted.*started from this λ, then .*refitted with no penalty/s,
  );
  const rows = await getTableRows(page, "Coefficients at the cursor");
  for (const [term, expected] of Object.entries(coefficients))
    expect(rows.find(([name]) => name === term)[3] / expected).toBeCloseTo(1, 1);
  await expectText(page, "svg text", /FBC conj/);
  expect(await page.locator("svg text", { hasText: "fbcConj" }).count()).toBe(0);
});
