import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { loadModel, readCSV, select } from "riata";
import { expect, test } from "vitest";
import { getDataPath, readDataTable, readDataText } from "../support/data.js";
import {
  clickButton,
  downloadFile,
  expectText,
  getTableRows,
  pickFile,
  showTab,
  useSite,
} from "./browser.js";

const site = useSite();
const heart = await readDataTable("heart");
const fit = await select(heart, { y: "chd" });

test("it predicts for a second file, and says which column one lacks", async () => {
  const page = await site.openHeart();
  await showTab(page, "Predict");
  await pickFile(page, "new.csv", "age,ldl\n50,4\n60,5", "Choose a file of new rows");
  await expectText(page, "#panel .error", /no column "(tobacco|famhist)"/);
  await pickFile(page, "new.csv", readDataText("heart"), "Choose a file of new rows");
  const predictions = await readCSV(await downloadFile(page, "Save predictions"));
  // Engines differ in the last bit of exp, so the page applies the inverse link.
  const probabilities = await page.evaluate(
    (links) => links.map((link) => 1 / (1 + Math.exp(-link))),
    [...fit.model().predict(heart, { scale: "link" })],
  );
  expect([...predictions.column("probability that chd is 1")]).toEqual(probabilities);
});

test("the figures, the model and a script that repeats the analysis are saved", async () => {
  const page = await site.openHeart();
  const svg = String(await downloadFile(page, "Save the path figure as SVG"));
  expect(svg).toMatch(/^<svg[^>]*xmlns="http:\/\/www.w3.org\/2000\/svg".*tobacco/s);
  const png = await downloadFile(page, "Save the path figure as PNG");
  expect(String(png.subarray(1, 4))).toBe("PNG");
  expect(png.readUInt32BE(16)).toBeGreaterThan(1000);

  await showTab(page, "Export");
  const model = loadModel(JSON.parse(await downloadFile(page, "Save the model as JSON")));
  expect(model.coefficients).toEqual(fit.model().coefficients);
  const output = execFileSync(process.execPath, ["--input-type=module"], {
    input: await downloadFile(page, "Save the script"),
    cwd: dirname(getDataPath("heart")),
  });
  expect(String(output)).toContain(fit.summary());
});

test("cross-validation and the bootstrap run on request, and every table is saved", async () => {
  const page = await site.openHeart();
  await showTab(page, "Stability");
  await clickButton(page, "Cross-validate");
  await expectText(page, "#panel", /Held-out/);
  await clickButton(page, "Run the bootstrap");
  await expectText(page, "#panel", /chose most often/);
  expect((await getTableRows(page, "Models by frequency"))[0][0]).toContain("age");
  await showTab(page, "Criteria");
  await expectText(page, "thead", /CV min/);

  await showTab(page, "Export");
  for (const [button, column, rowCount] of [
    ["Coefficients", "cvMin", 11],
    ["Variables by criteria", "bic", 9],
    // CV min and CV 1 s.e. lie between knots, and have rows of their own.
    ["Knots", "lambda", fit.events.length + 2],
    ["Inclusion probabilities", "regularInclusion", 9],
    ["Probable models", "probability", 100],
    ["Bootstrap frequencies", "bayesFactor", 9],
  ]) {
    expect((await readCSV(await downloadFile(page, button))).column(column)).toHaveLength(rowCount);
  }
  expect(String(await downloadFile(page, "Cross-validation"))).toContain(
    "lambda,deviance,standardError",
  );
});
