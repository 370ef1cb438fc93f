// Chromium on the built site. Every page is also watched for errors, violations of its policy and
// requests that could carry data away.
import { readFile } from "node:fs/promises";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { useChromium } from "../support/chromium.js";
import { serveSite } from "./server.js";

export function useSite(extra) {
  const site = { requests: [] };
  const getBrowser = useChromium();
  let server;
  let contexts = [];
  let violations = [];

  beforeAll(async () => {
    server = await serveSite(extra);
    site.url = server.url;
  });
  afterEach(async () => {
    await Promise.all(contexts.map((context) => context.close()));
    const recorded = violations;
    [contexts, violations, site.requests] = [[], [], []];
    expect(recorded).toEqual([]);
  });
  afterAll(() => server?.close());

  /** Opens an address, absolute or within the site. */
  site.open = async (address = "", options = {}) => {
    const context = await getBrowser().newContext({
      viewport: { width: 1200, height: 1100 },
      ...options,
    });
    contexts.push(context);
    const url = new URL(address, site.url);
    context.on("request", (request) => {
      if (/^(blob|data):/.test(request.url())) return;
      site.requests.push(request.url());
      const isKnown = [site.url, url.origin, url.href].some((prefix) =>
        request.url().startsWith(prefix),
      );
      if (!isKnown || request.method() !== "GET") violations.push(`request: ${request.url()}`);
    });
    const page = await context.newPage();
    page.setDefaultTimeout(45_000);
    page.on("pageerror", (error) => violations.push(error.message));
    page.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) violations.push(message.text());
    });
    await page.goto(url.href);
    return page;
  };

  /** The front page, once the heart result is complete. */
  site.openHeart = async (options) => {
    const page = await site.open("", options);
    await page.locator(".certainty").waitFor();
    return page;
  };

  /** The iframe form with `views`, on the user's file. */
  site.openFile = async (name, contents, views = "source,answer,effects,predict,data,export") => {
    const page = await site.open(`embed.html?views=${views}`);
    await pickFile(page, name, contents);
    return page;
  };
  return site;
}

/** Polls until the text of `selector` matches `pattern`. */
export const expectText = (scope, selector, pattern) =>
  expect
    .poll(async () => (await scope.locator(selector).allTextContents()).join("\n"), {
      timeout: 45_000,
      interval: 25,
    })
    .toMatch(pattern);

export const showTab = (page, name) => page.getByRole("tab", { name }).click();
export const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const selectOption = (page, name, label) =>
  page.getByRole("combobox", { name, exact: true }).selectOption({ label });

export async function pickFile(page, name, contents, button = "Open your file") {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    clickButton(page, button),
  ]);
  await chooser.setFiles({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(contents),
  });
}

export async function fillField(scope, label, value) {
  const field = scope.getByLabel(label, { exact: true });
  await field.fill(value);
  await field.press("Enter");
}

export async function dropFile(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("h1", "drop", { dataTransfer });
}

export async function pasteText(page, text) {
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** Holds every message to a worker, so that long work stays pending. Returns a function that releases them. */
export async function pauseWorkers(page) {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    const queue = [];
    Worker.prototype.postMessage = function (...parameters) {
      queue.push(() => postMessage.apply(this, parameters));
    };
    window.resumeWorkers = () => {
      Worker.prototype.postMessage = postMessage;
      for (const post of queue) post();
    };
  });
  return () => page.evaluate("resumeWorkers()");
}

export async function expectNoOptionNames(page) {
  const messages = await page.locator(".error, .decisions li").allTextContents();
  expect(messages.join("\n")).not.toMatch(/\boptions?\b|readCSV/);
}

export const getExplorer = (page) => page.locator("riata-explorer");

/** The bytes of the file that a button saves. */
export async function downloadFile(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), clickButton(page, button)]);
  return readFile(await download.path());
}

export const getTableRows = (page, name) =>
  page
    .getByRole("group", { name, exact: true })
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** 40 rows in which `sales` rises with the first column and falls with the second. */
export function createSalesRows([positive, negative] = ["ads", "price"]) {
  const rows = Array.from({ length: 40 }, (_, i) => {
    const [a, b, noise] = [(i * 7) % 11, (i * 5) % 13, (i * i) % 7];
    return [a, b, noise, 1 + (i % 3), 3 * a - 2 * b + ((i * 3) % 5) / 4, `order ${i}`];
  });
  return [[positive, negative, "noise", "w", "sales", "label"], ...rows];
}

export const toDelimitedText = (rows, delimiter = ",") =>
  rows.map((row) => row.join(delimiter)).join("\n");
export const toCSV = (columns) =>
  toDelimitedText([
    Object.keys(columns),
    ...Array.from(columns.y, (_, row) => Object.values(columns).map((values) => values[row])),
  ]);
export const SALES_ANSWER = /sales rises with ads, and falls with price/;
export const HEART_ANSWER =
  /chd is 1 rises with age, famhist=Present, (tobacco, typea|typea, tobacco) and ldl/;
