// Chapter 6 of Chon Sam, "Variable Selection Properties of L1 Penalized Regression in Generalized
// Linear Models", PhD dissertation, University of Maryland, 2008.
// Usage: node examples/thesis.js [--quick] [--out directory]
import { readFileSync } from "node:fs";
import { bootstrap, readCSV, simulate } from "riata";
import { plotComparison, plotDraws, plotPath, plotSizes } from "riata/plot";
import { DATA_SET_COUNT, HEART, RESAMPLE_COUNT, SIMULATIONS } from "./studies/published.js";
import {
  isQuick,
  mean,
  printDiagnostics,
  printTable,
  saveFigure,
  standardDeviation,
} from "./studies/report.js";

// Ten times the thesis's, so that most of the Monte Carlo error in a comparison is the thesis's.
const REPLICATES = isQuick ? 20 : 10 * DATA_SET_COUNT;
const HEART_OPTIONS = {
  y: "chd",
  criteria: Object.keys(HEART),
  replicates: isQuick ? 50 : RESAMPLE_COUNT,
  cmlGamma: 0,
  // The thesis's logistic results behave as if −log L stood where −2 log L belongs.
  dispersion: 2,
  fbc: { a: 1.2, b: 2, alpha: 1.2, beta: 20, r: 10 },
};

const formatComparison = (published, reproduced, digits) =>
  `${published.toFixed(digits)} → ${reproduced.toFixed(digits)}`;

async function runDesign(design, { oracle, ...published }) {
  const criteria = [design.startsWith("linear") ? "cp" : "aic", "bic", "cml", "fbcFlat", "fbcConj"];
  const study = await simulate({ design, criteria, replicates: REPLICATES });
  const rows = Object.entries(published).map(([measure, publishedValues]) => {
    const isMean = measure === "size" || measure === "error";
    const cells = criteria.map((criterion, i) => {
      const reproduced = study.results[criterion][measure];
      return isMean
        ? formatComparison(publishedValues[i], reproduced, 2)
        : formatComparison(publishedValues[i], reproduced * DATA_SET_COUNT, 0);
    });
    const isAccuracy = measure === "error" && study.family === "binomial";
    const oracleCell =
      measure === "error" ? formatComparison(oracle, study.results.oracle.error, 2) : "";
    return [isAccuracy ? "% classified" : measure, ...cells, oracleCell];
  });
  printTable(design, ["", ...criteria, "oracle"], rows);
  printDiagnostics(design, study);
  saveFigure(`thesis sizes ${design}`, plotSizes, study);
  saveFigure(`thesis correct ${design}`, plotComparison, study);
}

async function runHeart() {
  const heart = await readCSV(readFileSync(new URL("data/heart.csv", import.meta.url)));
  const boot = await bootstrap(heart, HEART_OPTIONS);
  const { terms } = boot.selection;
  saveFigure("thesis heart path", plotPath, boot.selection);
  for (const [criterion, published] of Object.entries(HEART)) {
    const { coefficients } = boot.selection.model(criterion);
    const rows = terms.map((term, j) => {
      const draws = boot.draws[criterion][term];
      return [
        term,
        formatComparison(published.estimate[j], coefficients[term] ?? 0, 4),
        formatComparison(published.mean[j], mean(draws), 4),
        formatComparison(published.standardError[j], standardDeviation(draws), 4),
        formatComparison(
          published.chosen[j],
          (RESAMPLE_COUNT * draws.filter(Boolean).length) / draws.length,
          0,
        ),
      ];
    });
    printTable(
      `heart, ${criterion}`,
      ["", "estimate", "bootstrap mean", "standard error", "chosen"],
      rows,
    );
    saveFigure(`thesis heart ${criterion}`, plotDraws, boot, { criterion, terms });
  }
  printDiagnostics("heart", boot);
}

console.log(
  `Each cell is published → ours. Ours are from ${REPLICATES} data sets, with counts scaled to ${DATA_SET_COUNT},`,
  `and from ${HEART_OPTIONS.replicates} resamples, with counts out of ${RESAMPLE_COUNT}.\n`,
);
for (const [design, published] of Object.entries(SIMULATIONS)) await runDesign(design, published);
await runHeart();
