import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../support/data.js";

/** A quick run's text, its tables' cells by title, and its figures by file name. */
function runStudy(name) {
  const outputDirectory = mkdtempSync(join(tmpdir(), "riata-study-"));
  onTestFinished(() => rmSync(outputDirectory, { recursive: true }));
  const text = execFileSync(
    process.execPath,
    [join(root, "examples", name), "--quick", "--out", outputDirectory],
    { encoding: "utf8" },
  );
  const tables = text
    .split("### ")
    .slice(1)
    .map((block) => {
      const [title, ...lines] = block.split("\n");
      const rows = lines.filter((line) => line.startsWith("|")).slice(2);
      return [title.split(":")[0], rows.map((row) => row.slice(2, -2).split(" | "))];
    });
  const figures = readdirSync(outputDirectory).map((file) => [
    file,
    readFileSync(join(outputDirectory, file), "utf8"),
  ]);
  for (const [, svg] of figures)
    expect(svg).toMatch(/^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  expect(text).not.toMatch(/NaN|undefined/);
  return { text, tables: Object.fromEntries(tables), figures: Object.fromEntries(figures) };
}

const parseComparison = (cell) => cell.split(" → ").map(Number);

test("thesis.js reruns the eleven designs and the heart study", () => {
  const { tables, figures } = runStudy("thesis.js");
  expect(Object.keys(tables)).toHaveLength(11 + 5);
  expect(Object.keys(figures)).toHaveLength(2 * 11 + 5 + 1);

  const [published, reproduced] = parseComparison(
    tables["linear VII"].find(([measure]) => measure === "size")[2],
  );
  expect(Math.abs(reproduced - published)).toBeLessThan(2);
  for (const criterion of ["aic", "bic", "fbcFlat", "fbcConj"]) {
    for (const [term, estimate] of tables[`heart, ${criterion}`]) {
      const [publishedEstimate, reproducedEstimate] = parseComparison(estimate);
      expect(
        Math.abs(reproducedEstimate - publishedEstimate),
        `${criterion}, ${term}`,
      ).toBeLessThanOrEqual(0.07 * Math.abs(publishedEstimate));
    }
  }
  expect(figures["thesis-heart-bic.svg"]).toContain("famhist=Present");
});

test("paper.js finds x1 and x3 in 41 synthetic rows, and nothing in 10", () => {
  const { text, tables, figures } = runStudy("paper.js");
  expect(text).toMatch(/^Synthetic data.*x1\[1\] = -0.9798692, y\[1\] = -0.1937793/);

  const [fullSampleRow, , , smallSampleRow] = tables["Table 2"];
  expect(tables["Table 2"].map(([rows]) => rows)).toEqual(["41", "30", "20", "10"]);
  expect(fullSampleRow.at(-1)).toBe("x1, x3");
  expect(Number(fullSampleRow[1])).toBeLessThan(0.05);
  expect(Number(smallSampleRow[1])).toBeGreaterThan(0.99);
  for (const probability of smallSampleRow.slice(2, -1))
    expect(Number(probability)).toBeCloseTo(0.5, 2);
  expect(tables["Table 3"].map((row) => Number(row[2]) > 0.9)).toEqual([true, true, true]);

  const getMedianLambda = (rule) =>
    Number(tables["Figure 2"].find((row) => row[0] === rule && row[1] === "50%")[2]);
  expect(getMedianLambda("cv1se")).toBeGreaterThan(getMedianLambda("cvMin"));
  expect(figures["paper-dimension-10.svg"]).toContain("Too few rows to tell");
  expect(figures["paper-path.svg"]).toContain('data-term="x3"');
});
