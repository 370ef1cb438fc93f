// The path's cursor by touch and keyboard, and tables on a phone.
import { expect, test } from "vitest";
import {
  clickButton,
  expectText,
  getExplorer,
  pickFile,
  showTab,
  toDelimitedText,
  useSite,
} from "./browser.js";

const site = useSite();
const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
const getLambda = (page) => getExplorer(page).evaluate(({ lambda }) => lambda);

/** Moves one finger by (dx, dy) from a point of the path's figure. */
async function swipe(page, dx, dy) {
  await page.getByRole("slider").scrollIntoViewIfNeeded();
  const box = await page.getByRole("slider").boundingBox();
  const session = await page.context().newCDPSession(page);
  const stepCount = 8;
  for (let step = 0; step <= stepCount; step++) {
    const point = {
      x: box.x + 80 + (dx * step) / stepCount,
      y: box.y + 220 + (dy * step) / stepCount,
    };
    await session.send("Input.dispatchTouchEvent", {
      type: step ? "touchMove" : "touchStart",
      touchPoints: [point],
    });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("on a phone a vertical swipe scrolls, and a horizontal one moves only the cursor", async () => {
  const page = await site.open("embed.html?src=gasoline.csv&y=octane&views=path", PHONE);
  await page.getByRole("slider").waitFor();
  const getLowerFigureTop = () =>
    page
      .locator(".track")
      .last()
      .evaluate(({ offsetTop }) => offsetTop);
  const [lambda, top] = [await getLambda(page), await getLowerFigureTop()];
  await swipe(page, 160, 0);
  const draggedLambda = await getLambda(page);
  expect(draggedLambda).not.toBe(lambda);
  expect(await getLowerFigureTop()).toBe(top);
  await swipe(page, 0, -150);
  await expect.poll(() => page.evaluate("scrollY")).toBeGreaterThan(50);
  expect(await getLambda(page)).toBe(draggedLambda);
});

test("on a phone the knots fit, and long names are whole", async () => {
  const page = await site.openHeart(PHONE);
  const getOverflow = (name) =>
    page.getByRole("group", { name }).evaluate((box) => box.scrollWidth - box.clientWidth);
  await showTab(page, "Knots");
  expect(await getOverflow("Knots")).toBe(0);
  const rows = Array.from({ length: 60 }, (_, i) => [`level_${i % 6}`, 10 * (i % 6) + (i % 7)]);
  await pickFile(
    page,
    "long.csv",
    toDelimitedText([["highest_education_level_attained", "y"], ...rows]),
  );
  await expectText(page, ".finding", /highest_education/);
  for (const tab of ["Knots", "Criteria", "Path"]) {
    await showTab(page, tab);
    await expectText(page, "tbody th", /highest_education_level_attained=level_5/);
    const clippedNames = await page
      .locator("tbody th")
      .evaluateAll((cells) =>
        cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent),
      );
    expect(clippedNames).toEqual([]);
  }
});

test("arrow keys work after a click on a criterion, and the list keeps its scroll position", async () => {
  const page = await site.open("embed.html?src=gasoline.csv&y=octane&views=path");
  await clickButton(page, "BIC");
  const lambda = await getLambda(page);
  await page.keyboard.press("ArrowRight");
  expect(await getLambda(page)).toBeLessThan(lambda);

  await page.keyboard.press("End");
  const list = page.getByRole("group", { name: "Coefficients at the cursor" });
  await list.evaluate((box) => box.scrollTo(0, 120));
  await page.keyboard.press("ArrowLeft");
  expect(await list.evaluate(({ scrollTop }) => scrollTop)).toBe(120);
});

test("each example explains its columns", async () => {
  const page = await site.openHeart();
  await page.locator("#columns summary").click();
  for (const [example, meaning] of [
    ["US crime", /Po1, Po2 spending on police/],
    ["Diabetes", /sex coded 1 and 2.*s5 /],
  ]) {
    await clickButton(page, example);
    await expectText(page, "#columns ul:visible", meaning);
  }
});
