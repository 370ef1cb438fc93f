import { expect, test } from "vitest";
import { expectText, pauseWorkers, useSite } from "./browser.js";

const site = useSite();
const setSlider = (page, id, value) => page.locator(`#${id}`).fill(String(value));

test("a small budget puts the fit on a corner, and the path's cursor moves the diamond", async () => {
  const page = await site.open("lessons/zero.html");
  await expectText(page, "#verdict", /x2 exactly zero/);
  await setSlider(page, "budget", 90);
  await expectText(page, "#verdict", /along an edge/);
  await page.locator("riata-explorer").getByRole("slider").press("Home");
  await expectText(page, "#verdict", /both coefficients are zero/);
});

test("with many rows the Bayes factor finds the truth and AIC does not", async () => {
  const page = await site.open("lessons/criteria.html");
  for (const rowCount of [150, 220, 300]) {
    await setSlider(page, "rows", rowCount);
    await expectText(page, "#verdict", `With ${rowCount} rows`);
    const verdict = await page.locator("#verdict").textContent();
    const [bayesFactor, bic, aic] = verdict.match(/\d+(?=%)/g).map(Number);
    expect(bayesFactor).toBeGreaterThan(80);
    expect(bic).toBeLessThan(bayesFactor);
    expect(bic).toBeGreaterThan(aic + 20);
    expect(aic).toBeLessThan(25);
  }
  expect(await page.locator(".figure svg").count()).toBe(2);

  await setSlider(page, "noise", 10);
  await expectText(page, "#verdict", /With 300 rows/);
  const noisyVerdict = await page.locator("#verdict").textContent();
  const [noisyBayesFactor, noisyBic] = noisyVerdict.match(/\d+(?=%)/g).map(Number);
  expect(noisyBayesFactor).toBeLessThan(noisyBic);
});

test("as the rows decrease, the answer becomes that there are too few to tell", async () => {
  const page = await site.open("lessons/wide.html");
  await expectText(page, "#verdict", /3 of the 3 true variables, and 0 of the 57/);
  await setSlider(page, "rows", 8);
  await expectText(page, ".finding", /^There are too few rows to tell/);
  await expectText(page, ".notice", /PS is \d+%/);
});

test("with much noise, P^S near 0 does not mean that the true variables are found", async () => {
  const page = await site.open("lessons/wide.html");
  await expectText(page, "#verdict", /3 of the 3 true/);
  await setSlider(page, "noise", 6);
  await expectText(page, "#verdict", /Pˢ is 0\.\d+\. More likely than not: [012] of the 3 true/);
});

test("the criteria lesson names its sliders, shows that it is busy, follows a rotation and agrees after Back", async () => {
  const page = await site.open("lessons/criteria.html", { viewport: { width: 375, height: 700 } });
  await expectText(page, "#verdict", /With 60 rows/);
  const resumeWorkers = await pauseWorkers(page);
  const slider = page.getByRole("slider", { name: "Rows", exact: true });
  await slider.fill("100");
  await expectText(page, "#verdict", /Computing/);
  expect(await page.locator(".figure[aria-busy=true]").count()).toBe(2);
  await resumeWorkers();
  await expectText(page, "#verdict", /With 100 rows/);

  await page.setViewportSize({ width: 700, height: 375 });
  const getFigureWidth = () => page.locator("#comparison svg").getAttribute("width").then(Number);
  await expect.poll(getFigureWidth).toBeGreaterThan(600);

  await page.getByRole("link", { name: "Zeros" }).click();
  await page.getByRole("slider", { name: "Budget", exact: true }).waitFor();
  await page.goBack();
  await expectText(page, "#verdict", /With \d+ rows/);
  const rowCount = await slider.inputValue();
  await expectText(page, "output[for=rows]", rowCount);
  await expectText(page, "#verdict", `With ${rowCount} rows`);
});

test.each([
  ["clusters", "patients", [10, 20, 40]],
  ["outlier", "error", [12, 20, 30]],
])(
  "noise from %s fools the classical model in most data sets, and seldom the default",
  async (section, slider, values) => {
    const page = await site.open("lessons/noise.html");
    const countFalseFindings = async (value) => {
      await setSlider(page, slider, value);
      await expectText(page, `#${section} .verdict`, /of 20: classical/);
      const verdict = await page.locator(`#${section} .verdict`).textContent();
      return verdict.match(/(?<=classical |default )\d+/g).map(Number);
    };
    for (const value of values) {
      const [classicalCount, defaultCount] = await countFalseFindings(value);
      expect(classicalCount).toBeGreaterThan(10);
      expect(defaultCount).toBeLessThanOrEqual(3);
    }
    expect(Math.max(...(await countFalseFindings(1)))).toBeLessThanOrEqual(3);
    expect(await page.locator(`#${section} .figure svg`).count()).toBe(2);
  },
);
