// The time until the site shows a result.
import { median } from "d3-array";
import { chromium } from "playwright-core";
import { serveSite } from "../page/server.js";
import { formatNumber, startTable } from "./measure.js";

const LOAD_COUNT = 5;

/** Runs in the page: records the end of the first frame after each result. */
function recordPaints() {
  const waitForPaint = (type) =>
    new Promise((resolve) =>
      addEventListener(type, () =>
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))),
      ),
    );
  window.paints = Promise.all(["riata-result", "riata-posterior"].map(waitForPaint));
}

/** Serves the site and `files`, and gives `work` a way to run an action in a new page. */
export async function withSite(files, work) {
  const server = await serveSite(files);
  const browser = await chromium.launch({ executablePath: process.env.CHROME_BIN });
  // Each page has a context of its own, so nothing is cached.
  const visit = async (address, action) => {
    const page = await browser.newPage();
    await page.addInitScript(recordPaints);
    await page.goto(server.url + address);
    const result = await action(page);
    await page.close();
    return result;
  };
  try {
    await work(visit, browser.version());
  } finally {
    await browser.close();
    server.close();
  }
}

export const benchmarkPageLoad = () =>
  withSite({}, async (visit, version) => {
    const loads = [];
    for (let i = 0; i < LOAD_COUNT; i++)
      loads.push(await visit("", (page) => page.evaluate("paints")));
    const title = `The heart example in Chromium ${version}, ms from navigation (${LOAD_COUNT} cold loads)`;
    const printRow = startTable(title, "on screen", "median", "worst");
    for (const [i, name] of ["answer and path", "probabilities"].entries()) {
      const durations = loads.map((load) => load[i]);
      printRow(name, formatNumber(median(durations)), formatNumber(Math.max(...durations)));
    }
  });
