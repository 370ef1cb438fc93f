import { select } from "riata";
import { expect, test } from "vitest";
import { readDataTable } from "../support/data.js";
import {
  clickButton,
  expectText,
  getTableRows,
  HEART_ANSWER,
  selectOption,
  showTab,
  useSite,
} from "./browser.js";

const site = useSite();
const getLambda = (page) => page.locator("riata-explorer").evaluate((explorer) => explorer.lambda);

test("it opens on the heart result with its credit, and one click flips the event", async () => {
  const page = await site.openHeart();
  await expectText(page, ".finding", HEART_ANSWER);
  await expectText(page, ".findings", /age×1\.\d\d per 10>99%/);
  await expectText(page, "#credit", /Rousseauw/);
  await clickButton(page, "Explain chd = 0 instead");
  await expectText(page, ".finding", /chd is 0 falls with age/);

  for (const [example, decided, credit] of [
    ["Articles", /Poisson regression on 915 rows/, /Long 1990/],
    ["US crime", /Linear regression on 47 rows/, /Ehrlich/],
    ["Credit", /Left out 414 rows/, /modeldata/],
  ]) {
    await clickButton(page, example);
    await expectText(page, ".decisions", decided);
    await expectText(page, "#credit", credit);
  }
});

test("the cursor follows mouse, keyboard and touch, and the tables agree with the library", async () => {
  const fit = await select(await readDataTable("heart"), { y: "chd" });
  const page = await site.openHeart({ hasTouch: true });
  const cursor = page.getByRole("slider");
  await cursor.press("Home");
  await expectText(page, ".coefficients h3", /keeps 0 of 9/);
  await cursor.press("PageUp");
  expect(await getLambda(page)).toBeCloseTo(fit.events[1].lambda, 12);
  await cursor.press("ArrowRight");
  expect(await getLambda(page)).toBeLessThan(fit.events[1].lambda);

  const { x, y, width } = await cursor.boundingBox();
  await page.mouse.move(x + 0.2 * width, y + 150);
  await page.mouse.down();
  await page.mouse.move(x + 0.5 * width, y + 150);
  await page.mouse.up();
  const lambda = await getLambda(page);
  expect(lambda).toBeLessThan(0.02);
  const { coefficients } = fit.model({ lambda });
  for (const [term, , shown] of await getTableRows(page, "Coefficients at the cursor"))
    expect(Number(shown)).toBeCloseTo(coefficients[term] ?? 0, 2);
  await page.touchscreen.tap(x + 0.15 * width, y + 150);
  expect(await getLambda(page)).toBeGreaterThan(lambda);
  await clickButton(page, "BIC");
  expect(await getLambda(page)).toBeCloseTo(fit.model("bic").lambda, 12);

  await showTab(page, "Criteria");
  const grid = await getTableRows(page, "Variables by criteria");
  for (const [i, criterion] of fit.criteria.entries()) {
    const kept = grid
      .filter((row) => row[i + 1] !== "·")
      .map(([name]) => name.replace("Present", ""));
    expect(kept.sort()).toEqual(fit.model(criterion).variables.toSorted());
  }
  await showTab(page, "Knots");
  const changes = (await getTableRows(page, "Knots")).map(([change]) => change);
  expect(changes.filter((change) => change !== "none")).toEqual(
    fit.events.map(({ term, change }) => `${term} ${change}s`),
  );
  await showTab(page, "Probabilities");
  expect((await getTableRows(page, "Models by probability"))[0][0]).toBe(
    "tobacco, ldl, famhist, typea and age",
  );
});

test("the options reach the fit, and a wrong one is corrected where it was set", async () => {
  const page = await site.openHeart();
  await showTab(page, "Data & options");
  await selectOption(page, "Link", "probit");
  await expectText(page, ".decisions", /probit/);
  const l1RatioField = page.getByLabel("Lasso 1 to ridge 0");
  await l1RatioField.fill("2");
  await l1RatioField.press("Enter");
  await expectText(page, ".error", /“Lasso 1 to ridge 0”/);
  await l1RatioField.fill("0.5");
  await l1RatioField.press("Enter");
  await expectText(page, ".decisions", /probit.*CV min/);
  expect(await page.locator(".error").count()).toBe(0);
});

test("3051 candidates stay readable, and long work can be canceled and started again", async () => {
  const page = await site.openHeart();
  await clickButton(page, "Leukemia");
  await expectText(page, ".finding", /leukemia is AML may (rise|fall)/);
  await page.getByRole("progressbar", { name: "Computing the probabilities" }).waitFor();
  await clickButton(page, "Cancel");
  await expectText(page, ".words", /was canceled/);
  await clickButton(page, "Start again");
  await expectText(page, ".words", /Computing the probabilities…/);

  await page.getByRole("slider").press("End");
  await expectText(page, ".coefficients h3", /keeps \d\d of 3,051/);
  await showTab(page, "Criteria");
  expect((await getTableRows(page, "Variables by criteria")).length).toBeLessThan(40);
  await showTab(page, "Data & options");
  expect(await getTableRows(page, "Columns")).toHaveLength(50);
  await page.getByRole("searchbox").fill("x95735");
  expect((await getTableRows(page, "Columns")).map(([name]) => name)).toEqual(["X95735_at"]);
});
