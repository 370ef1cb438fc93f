// SVG snapshots, which detect unintended changes of layout. Every input has a closed-form or exactly
// enumerated solution. After an intended change, inspect the files that `vitest --update` writes.
import { DOMParser } from "linkedom";
import { posterior, select } from "riata";
import { plotDimension, plotInclusion, plotPath, plotScores } from "riata/plot";
import { expect, test } from "vitest";
import { readDataTable } from "../support/data.js";

const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml");
const prostate = await readDataTable("prostate");
const options = { y: "lpsa", classical: true };
const fit = await select(prostate, { ...options, criteria: ["aic", "bic"] });
const probabilities = await posterior(prostate, { ...options, method: "exact" });

test.each([
  ["path", plotPath, fit, 640],
  ["scores", plotScores, fit, 640],
  ["inclusion", plotInclusion, probabilities, 343],
  ["dimension", plotDimension, probabilities, 343],
])("the %s figure matches its snapshot", async (name, plotFigure, result, width) => {
  const svg = plotFigure(result, { document, width }).outerHTML.replaceAll("><", ">\n<");
  await expect(`${svg}\n`).toMatchFileSnapshot(`snapshots/${name}.svg`);
});
