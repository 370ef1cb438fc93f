import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { readDataText } from "../support/data.js";
import { toWorkbook } from "../table/workbook.js";
import {
  clickButton,
  createSalesRows,
  expectText,
  HEART_ANSWER,
  pickFile,
  SALES_ANSWER,
  useSite,
} from "./browser.js";
import { serveSite, siteDirectory } from "./server.js";

const site = useSite();
const getScriptTag = () => `<script type="module" src="${site.url}riata/element.js"></script>`;

// A teacher's own site, on another origin.
const course = await serveSite({
  "data.csv": readDataText("heart"),
  "two.html": () => `${getScriptTag()}
    <style>p { display: none } #first { --riata-accent: rgb(1, 2, 3) }</style>
    <riata-explorer id="first" src="data.csv" y="chd"></riata-explorer>
    <riata-explorer id="second" src="data.csv" y="chd" x="age, ldl" views="knots"></riata-explorer>`,
  "rows.html": () => `<meta http-equiv="Content-Security-Policy" content="default-src 'none';
    script-src ${site.url} 'wasm-unsafe-eval'; worker-src blob:; connect-src 'self'; img-src 'self'">
    ${getScriptTag()}<riata-explorer views="answer"></riata-explorer>`,
  "frame.html": () => `<iframe width="900" height="900"
    src="${site.url}embed.html?src=${course.url}data.csv&y=chd&views=answer,grid&criterion=bic"></iframe>`,
});
afterAll(() => course.close());

test("one script tag serves two explorers on another origin, with one engine and their own styles", async () => {
  const page = await site.open(`${course.url}two.html`);
  await expectText(page, "#first .finding", HEART_ANSWER);
  await expectText(page, "#second tbody th", /^age enters\nldl enters(\nnone)*$/);
  expect(await page.locator("#second").getByRole("tab").count()).toBe(0);
  expect(await page.locator("#first .finding").isVisible()).toBe(true);
  const getColor = (tab) => getComputedStyle(tab).color;
  expect(await page.getByRole("tab", { name: "Path" }).evaluate(getColor)).toBe("rgb(1, 2, 3)");
  const scripts = site.requests.filter((url) => url.endsWith(".js"));
  expect(scripts).toEqual([...new Set(scripts)]);
});

test("the data property takes rows, attributes refit, and events report results and errors", async () => {
  const page = await site.open(`${course.url}rows.html`);
  const [names, ...cells] = createSalesRows();
  const rows = cells.map((row) => Object.fromEntries(names.map((name, j) => [name, row[j]])));
  const reports = await page.locator("riata-explorer").evaluate(async (explorer, data) => {
    const waitForEvent = (type, action) =>
      new Promise((resolve) => {
        document.addEventListener(type, ({ detail }) => resolve(detail), { once: true });
        action?.();
      });
    const first = await waitForEvent("riata-result", () => Object.assign(explorer, { data }));
    const posterior = await waitForEvent("riata-posterior");
    const typoError = await waitForEvent("riata-error", () =>
      explorer.setAttribute("exclude", "prize"),
    );
    const second = await waitForEvent("riata-result", () =>
      explorer.setAttribute("exclude", "price"),
    );
    const missing = await waitForEvent("riata-error", () =>
      explorer.setAttribute("src", "none.csv"),
    );
    return [
      first.model().variables,
      posterior.median,
      typoError.message,
      second.variables,
      missing.message,
    ];
  }, rows);
  expect(reports).toEqual([
    ["ads", "price"],
    ["ads", "price"],
    expect.stringContaining('Did you mean "price"?'),
    ["ads", "noise", "w"],
    expect.stringMatching(/none\.csv could not be loaded.*404/),
  ]);
});

test("the iframe form takes the attributes as query parameters", async () => {
  const frame = (await site.open(`${course.url}frame.html`)).frameLocator("iframe");
  await expectText(frame, ".decisions", /chosen by BIC/);
  await expectText(frame, "#panel h3", /each criterion keeps/);
});

test("the single file works from disk with no network", async () => {
  const address = pathToFileURL(join(siteDirectory, "riata-offline.html")).href;
  const page = await site.open(address, { offline: true });
  await expectText(page, ".finding", HEART_ANSWER);
  await clickButton(page, "Gasoline");
  await expectText(page, ".finding", /octane/);
  await pickFile(page, "sales.xlsx", await toWorkbook({ Sales: createSalesRows() }));
  await expectText(page, ".finding", SALES_ANSWER);
  expect(site.requests).toEqual([address]);
});

test("every page of the site carries the policy that the manual states", () => {
  const manual = readFileSync(join(import.meta.dirname, "../../docs/explorer.md"), "utf8");
  for (const name of ["index", "embed", "lessons/zero", "lessons/criteria", "lessons/wide"]) {
    const html = readFileSync(join(siteDirectory, `${name}.html`), "utf8");
    const policy = html.match(/Content-Security-Policy" content="(.*?)"/)[1];
    const stated =
      name === "embed" ? policy.replace("connect-src *", "connect-src 'self'") : policy;
    expect(manual.replaceAll("\n", " ")).toContain(stated);
  }
});

test("the element can be imported where there is no DOM", async () => {
  const { RiataExplorer } = await import("riata/element");
  expect(RiataExplorer.observedAttributes).toContain("l1-ratio");
});
