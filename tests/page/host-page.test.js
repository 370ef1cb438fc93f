// The element inside other people's layouts and frameworks.
import { afterAll, expect, test } from "vitest";
import { readDataText } from "../support/data.js";
import {
  createSalesRows,
  expectText,
  getExplorer,
  HEART_ANSWER,
  SALES_ANSWER,
  useSite,
} from "./browser.js";
import { serveSite } from "./server.js";

const site = useSite();
const getScriptTag = () =>
  `<!doctype html><script type="module" src="${site.url}riata/element.js"></script>`;
const EXPLORER = '<riata-explorer src="data.csv" y="chd" views="path"></riata-explorer>';
const host = await serveSite({
  "data.csv": readDataText("heart"),
  "login.csv": "<!DOCTYPE html>\n<html><head><title>Sign in, please</title></head>\n</html>",
  "blank.html": getScriptTag,
  "layouts.html": () => `${getScriptTag()}<body style="margin: 0; --riata-font: monospace">
    <div style="display: flex"><p style="flex: 0 0 100px"></p>${EXPLORER}</div>
    <div style="display: flex; flex-direction: column; align-items: center">${EXPLORER}</div>
    <div style="display: grid; grid-template-columns: auto 100px">${EXPLORER}</div>
    <table><tr><td>${EXPLORER}</table>`,
});
afterAll(() => host.close());

const [columnNames, ...records] = createSalesRows(["ads", "price"]);
const salesRows = records.map((record) =>
  Object.fromEntries(columnNames.map((name, j) => [name, record[j]])),
);

/** Appends an explorer with these properties to a blank page. `window.events` counts its events by type. */
async function openExplorer(properties) {
  const page = await site.open(`${host.url}blank.html`);
  await page.evaluate((properties) => {
    window.events = {};
    window.explorer = Object.assign(document.createElement("riata-explorer"), properties);
    for (const type of ["result", "posterior", "cursor"])
      explorer.addEventListener(`riata-${type}`, () =>
        Object.assign(events, { [type]: (events[type] ?? 0) + 1 }),
      );
    document.body.append(explorer);
  }, properties);
  return page;
}

test("it fills a flex row, a centered column, a grid track and a table cell, and shrinks with them", async () => {
  const page = await site.open(`${host.url}layouts.html`);
  await expect.poll(() => page.getByRole("slider").count(), { timeout: 45_000 }).toBe(4);
  for (const width of [1000, 500]) {
    await page.setViewportSize({ width, height: 800 });
    const widths = await getExplorer(page).evaluateAll((all) =>
      all.map(({ offsetWidth }) => offsetWidth),
    );
    for (const actual of widths) expect(actual).toBeGreaterThanOrEqual(width - 120);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
  }
  const font = await page
    .locator("svg text")
    .first()
    .evaluate((text) => getComputedStyle(text).fontFamily);
  expect(font).toBe("monospace");
});

test("every attribute is a property, and a name can hold a comma", async () => {
  const data = salesRows.map(({ ads, ...row }) => ({ "ads, net": ads, ...row }));
  const page = await openExplorer({
    data,
    y: "sales",
    x: ["ads, net", "noise"],
    views: ["answer"],
  });
  await expectText(page, ".finding", /^sales rises with ads, net\.$/);
  await page.evaluate(() => Object.assign(explorer, { x: null, y: "price", criterion: "bic" }));
  await expectText(page, ".answer", /^price .*chosen by BIC/);
  const reflection = await page.evaluate(() => ({
    y: explorer.getAttribute("y"),
    missingProperties: explorer.constructor.observedAttributes.filter(
      (name) => !(name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()) in explorer),
    ),
  }));
  expect(reflection).toEqual({ y: "price", missingProperties: [] });
});

test("as a controlled component it keeps its lambda, its drag and its fit", async () => {
  const page = await openExplorer({ lambda: 1.5, data: salesRows, views: "path answer" });
  await expectText(page, ".coefficients h3", /λ = 1\.50 /);
  await page.locator(".certainty").waitFor();
  // A framework assigns every property again after each event, with new arrays.
  await page.evaluate((rows) => {
    const render = (lambda) =>
      setTimeout(() =>
        Object.assign(explorer, {
          data: structuredClone(rows),
          views: ["path", "answer"].join(" "),
          lambda,
        }),
      );
    explorer.addEventListener("riata-cursor", ({ detail }) => render(detail.lambda));
    explorer.addEventListener("riata-result", () => render(explorer.lambda));
  }, salesRows);
  const { x, y } = await page.getByRole("slider").boundingBox();
  await page.mouse.move(x + 100, y + 150);
  await page.mouse.down();
  const lambdas = [];
  for (const offset of [200, 300, 400]) {
    await page.mouse.move(x + offset, y + 150);
    lambdas.push(
      await page.evaluate(
        () => new Promise((resolve) => setTimeout(() => resolve(explorer.lambda), 20)),
      ),
    );
  }
  await page.mouse.up();
  expect(lambdas[1]).toBeLessThan(lambdas[0]);
  expect(lambdas[2]).toBeLessThan(lambdas[1]);
  expect(await page.evaluate("events")).toEqual({ result: 1, posterior: 1, cursor: 5 });

  await page.evaluate(() => {
    for (const row of explorer.data) row.sales *= -1;
    Object.assign(explorer, { data: explorer.data });
  });
  await expect.poll(() => page.evaluate("events.result")).toBeGreaterThan(1);
});

test("it survives detaching in a handler, and a move to another document", async () => {
  const page = await openExplorer({ views: "answer" });
  await expectText(page, ".hint", /No data/);
  await page.evaluate(async (data) => {
    explorer.data = data;
    await new Promise((resolve) =>
      explorer.addEventListener("riata-result", () => resolve(explorer.remove()), { once: true }),
    );
    await new Promise((resolve) => setTimeout(resolve, 50));
    document.body
      .appendChild(document.createElement("iframe"))
      .contentDocument.body.append(explorer);
  }, salesRows);
  const frame = page.frameLocator("iframe");
  await expectText(frame, ".finding", SALES_ANSWER);
  expect(
    await frame.locator(".answer").evaluate((answer) => getComputedStyle(answer).display),
  ).toBe("grid");
});

test("src works without URL.parse, and its failures name their cause", async () => {
  const page = await openExplorer({ views: "answer" });
  await page.evaluate("delete URL.parse; explorer.src = 'data.csv'");
  await expectText(page, ".finding", HEART_ANSWER);
  for (const [src, message] of [
    ["login.csv", /login\.csv returned a web page/],
    ["http://", /src is not a valid URL/],
  ]) {
    await page.evaluate((src) => Object.assign(explorer, { src }), src);
    await expectText(page, ".error", message);
  }
});

test("the iframe form reports an unknown parameter, and its canvas follows the theme", async () => {
  const page = await site.open("embed.html?scr=heart.csv&theme=light", { colorScheme: "dark" });
  await expectText(page, "#warning:visible", /Unknown parameters.*"scr"/);
  expect(await page.evaluate("getComputedStyle(document.documentElement).colorScheme")).toBe(
    "light",
  );
});
