// Playwright cannot drive a stock Firefox, so the page reports to the test's own server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSalesRows, HEART_ANSWER, SALES_ANSWER, toDelimitedText } from "./browser.js";
import { serveSite, siteDirectory } from "./server.js";

/** Runs in the front page, under its policy. It reloads the page once, and then reports. */
async function runProbe() {
  const sendReport = (fields) => fetch(`report?${new URLSearchParams(fields)}`);
  addEventListener("error", ({ message }) => sendReport({ error: message }));
  addEventListener("unhandledrejection", ({ reason }) => sendReport({ error: reason }));
  addEventListener("securitypolicyviolation", (event) =>
    sendReport({ error: event.violatedDirective }),
  );
  addEventListener("riata-error", ({ detail }) => sendReport({ error: detail.message }));
  const queryAll = (selector) => [
    ...(document.querySelector("riata-explorer")?.shadowRoot?.querySelectorAll(selector) ?? []),
  ];
  const waitUntil = async (description, getValue) => {
    for (let attempt = 0; attempt < 800 && !getValue(); attempt++)
      await new Promise((resolve) => setTimeout(resolve, 50));
    return getValue() || Promise.reject(new Error(`Timeout: ${description}`));
  };
  const findElement = (selector, text = "") =>
    waitUntil(`${selector} ${text}`, () =>
      queryAll(selector).find((element) => element.textContent.includes(text)),
    );
  const readText = async (...query) => (await findElement(...query)).textContent;
  const clickButton = async (label) => (await findElement("button:enabled", label)).click();
  const pickFile = (selector, name, text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], name));
    const [input] = queryAll(`${selector} input[type=file]`);
    input.files = transfer.files;
    input.dispatchEvent(new Event("change"));
  };
  const readSavedFile = async (label) => {
    const { promise, resolve } = Promise.withResolvers();
    const { createObjectURL } = URL;
    await findElement("button:enabled", label);
    HTMLAnchorElement.prototype.click = () => {};
    URL.createObjectURL = (blob) => resolve(blob) ?? createObjectURL(blob);
    await clickButton(label);
    URL.createObjectURL = createObjectURL;
    return (await promise).text();
  };

  if (sessionStorage.probeFields) {
    const restoredAnswer = await readText(".finding", "sales rises");
    return sendReport({ ...JSON.parse(sessionStorage.probeFields), restoredAnswer });
  }
  const fields = {
    answer: await readText(".finding", "rises"),
    performance: await readText(".metric"),
    lineCount: queryAll("[data-term]").length,
  };
  await clickButton("Effects");
  await findElement("[data-part=interval]");
  // The bootstrap needs the workers.
  await clickButton("Stability");
  await clickButton("Run the bootstrap");
  await findElement("h3", "chose most often");
  const salesText = await (await fetch("sales.csv")).text();
  pickFile(".source", "sales.csv", salesText);
  await findElement(".finding", "sales rises");
  await clickButton("Predict");
  pickFile("#panel", "new.csv", salesText);
  fields.predictions = (await readSavedFile("Save predictions")).slice(0, 200);
  await clickButton("Export");
  await findElement(".metric");
  fields.reportTitle = (await readSavedFile("Save the report")).match(/<h1>(.*?)</)[1];
  await waitUntil("the stored file", () => sessionStorage["riata-file"]);
  sessionStorage.probeFields = JSON.stringify(fields);
  location.reload();
}

/** A fresh profile would otherwise call on Mozilla's services. */
const OFFLINE_PREFERENCES = `user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);`;

test.skipIf(!process.env.FIREFOX_BIN)(
  "the main flows work in Firefox (needs FIREFOX_BIN)",
  async () => {
    let deliver;
    const report = new Promise((resolve) => {
      deliver = resolve;
    });
    const front = readFileSync(join(siteDirectory, "index.html"), "utf8");
    const server = await serveSite({
      "index.html": front.replace("</title>", '</title><script src="probe.js"></script>'),
      "probe.js": `(${runProbe})()`,
      "sales.csv": toDelimitedText(createSalesRows()),
      report: ({ searchParams }) => deliver(Object.fromEntries(searchParams)) ?? "",
    });
    const profile = mkdtempSync(join(tmpdir(), "riata-firefox-"));
    writeFileSync(join(profile, "user.js"), OFFLINE_PREFERENCES);
    const options = ["--headless", "--no-remote", "--profile", profile, server.url];
    const env = { ...process.env, HOME: profile };
    const firefox = spawn(process.env.FIREFOX_BIN, options, { stdio: "ignore", env });
    const exit = once(firefox, "exit").then(([code]) => ({ error: `Firefox ended with ${code}` }));
    onTestFinished(async () => {
      firefox.kill();
      server.close();
      await exit;
      rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    });
    expect(await Promise.race([report, exit])).toEqual({
      answer: expect.stringMatching(HEART_ANSWER),
      performance: expect.stringMatching(/^AUC 0\.7/),
      lineCount: "9",
      predictions: expect.stringContaining("label,predicted sales"),
      reportTitle: "What matters for sales",
      restoredAnswer: expect.stringMatching(SALES_ANSWER),
    });
  },
);
