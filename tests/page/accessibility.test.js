import axe from "axe-core";
import { expect, test } from "vitest";
import { expectText, useSite } from "./browser.js";

const site = useSite();
const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };

async function expectAccessible(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  // Preloading would fetch the style sheets again.
  const { violations } = await page.evaluate(
    "axe.run({ preload: false, resultTypes: ['violations'] })",
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  expect(
    await page.evaluate("document.documentElement.scrollWidth - innerWidth"),
  ).toBeLessThanOrEqual(0);
}

test.each([
  ["wide and light", {}],
  ["375 px and dark", PHONE],
])("every view, reached by keyboard, fits and has no serious finding: %s", async (_, options) => {
  const page = await site.openHeart(options);
  const titles = await page.getByRole("tab").allTextContents();
  expect(titles).toHaveLength(9);
  await page.getByRole("tab").first().focus();
  for (const title of titles) {
    await expectText(page, "[aria-selected=true]:focus", title);
    await expect.poll(() => page.locator("progress").count(), { timeout: 45_000 }).toBe(0);
    await expectAccessible(page);
    await page.keyboard.press("ArrowRight");
  }
});

test.each(["zero", "criteria", "wide", "noise"])("so does the lesson %s", async (lesson) => {
  const page = await site.open(`lessons/${lesson}.html`, PHONE);
  await expectText(page, "[role=status]", /\w/);
  await expectAccessible(page);
});

test("keyboard focus stays on a control through the refit that it causes", async () => {
  const page = await site.openHeart();
  await page.getByRole("button", { name: "Explain chd = 0 instead" }).press("Enter");
  await expectText(page, "button:focus", /Explain chd = 1 instead/);
});
