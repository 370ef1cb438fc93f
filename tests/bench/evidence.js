// The default evidence against the textbook rule and cv.glmnet, on data that break the assumptions.
import { posterior, select } from "riata";
import {
  drawDesign,
  MAIN_DESIGNS,
  TRUE_VARIABLES,
  VARIATIONS,
} from "../support/evidence-designs.js";
import { computeLinearPredictor, toMatrix } from "../support/random.js";
import { geometricMean, mean, startTable } from "./measure.js";
import { callR, getGlmnetRscript } from "./peer.js";
import { encodeRealTable, REAL_TABLES, readRealTable } from "./real-data.js";

const REPLICATES = Number(process.env.RIATA_REPLICATES ?? 100);
const FIRST_SEED = Number(process.env.RIATA_SEED ?? 20270108);
const STRONG_PROBABILITY = 0.95;

const isExact = (variables) => variables.toSorted().join() === TRUE_VARIABLES.join();
const formatPercent = (values) => (100 * mean(values)).toFixed(0);

async function runRule({ data, options }, classical) {
  // The textbook rule is given the same candidates, and no cluster.
  const given = {
    ...options,
    classical,
    ...(classical && "site_id" in data && { cluster: false, exclude: "site_id" }),
  };
  const fit = await select(data, { ...given, criteria: ["bayesFactor"] });
  const sampling =
    fit.family === "gaussian" && fit.terms.length < 20 ? {} : { method: "gibbs", sweeps: 64 };
  const { variables, regularInclusion } = await posterior(data, { ...given, ...sampling });
  const isStrong = (name) =>
    !TRUE_VARIABLES.includes(name) && regularInclusion[name] >= STRONG_PROBABILITY;
  return {
    exact: isExact(fit.model().variables),
    strong: variables.some(isStrong),
    family: fit.family,
  };
}

/** Whether cv.glmnet at its minimum chooses exactly the true columns, for each data set. */
function runGlmnet(sets, family) {
  const names = Object.keys(sets[0].data).filter((name) => /^x\d/.test(name));
  const { coefficients } = callR(getGlmnetRscript(), "glmnet_cv_models", {
    x: toMatrix(sets.flatMap(({ data }) => names.map((name) => data[name]))).data,
    y: toMatrix(sets.map(({ data }) => data.y)).data,
    offset:
      sets[0].data.exposure && toMatrix(sets.map(({ data }) => data.exposure.map(Math.log))).data,
    family,
    sets: sets.length,
  });
  return sets.map((_, i) =>
    isExact(names.filter((_, j) => coefficients[i * (names.length + 1) + j + 1] !== 0)),
  );
}

async function printDesigns(title, designs, hasPeer) {
  const heads = [
    "default: exact / strong, %",
    "classical",
    ...(hasPeer ? ["cv.glmnet: exact"] : []),
  ];
  const printRow = startTable(`${title}, ${REPLICATES} data sets each`, "design", ...heads);
  const formatRuns = ([ours, classical, peer]) => [
    ...[ours, classical].map(
      (runs) =>
        `${formatPercent(runs.map((run) => run.exact))} / ${formatPercent(runs.map((run) => run.strong))}`,
    ),
    ...(hasPeer ? [formatPercent(peer)] : []),
  ];
  const totals = [[], [], []];
  for (const [index, name] of Object.keys(designs).entries()) {
    const sets = Array.from({ length: REPLICATES }, (_, i) =>
      drawDesign(name, FIRST_SEED + 1000 * index + i),
    );
    const runs = [[], [], []];
    for (const set of sets) {
      runs[0].push(await runRule(set, false));
      runs[1].push(await runRule(set, true));
    }
    if (hasPeer) runs[2] = runGlmnet(sets, runs[0][0].family);
    for (const [i, total] of totals.entries()) total.push(...runs[i]);
    printRow(name, ...formatRuns(runs));
  }
  printRow("all", ...formatRuns(totals));
}

export async function benchmarkEvidence() {
  await printDesigns("Designs that break the assumptions", MAIN_DESIGNS, true);
  await printDesigns("Variations", VARIATIONS, false);
}

const ROW_LOSSES = {
  gaussian: (y, eta) => (y - eta) ** 2,
  binomial: (y, eta) => 2 * Math.log1p(Math.exp(y ? -eta : eta)),
  poisson: (y, eta) => 2 * ((y && y * (Math.log(y) - eta)) - y + Math.exp(eta)),
};

/** The mean deviance over five folds, for the default, the textbook rule and cv.glmnet. */
async function computeHeldOutLosses(spec) {
  const FOLD_COUNT = 5;
  const { y, family } = spec;
  const table = await readRealTable(spec);
  const { columns, response, event } = encodeRealTable(table, spec);
  const losses = [0, 0, 0];
  for (let fold = 0; fold < FOLD_COUNT; fold++) {
    const split = (values, isHeldOut) =>
      values.filter((_, row) => (row % FOLD_COUNT === fold) === isHeldOut);
    const subset = (isHeldOut) =>
      Object.fromEntries(
        table.columnNames.map((name) => [name, split(table.column(name), isHeldOut)]),
      );
    const predictions = [];
    for (const classical of [false, true]) {
      const fit = await select(subset(false), {
        y,
        family,
        event,
        classical,
        criteria: ["bayesFactor"],
      });
      predictions.push(fit.model().predict(subset(true), { scale: "link", onInvalid: "mean" }));
    }
    const x = toMatrix(columns.map((column) => split(column, false))).data;
    const [intercept, ...slopes] = callR(getGlmnetRscript(), "glmnet_cv_models", {
      x,
      y: split(response, false),
      family,
      sets: 1,
    }).coefficients;
    predictions.push(
      computeLinearPredictor(
        columns.map((column) => split(column, true)),
        slopes,
        intercept,
      ),
    );
    for (const [i, eta] of predictions.entries())
      for (const [row, value] of split(response, true).entries())
        losses[i] += ROW_LOSSES[family](value, eta[row]);
  }
  return losses;
}

export async function benchmarkHeldOutLoss() {
  const printRow = startTable(
    "Held-out deviance, as a fraction of cv.glmnet's at its minimum",
    "table",
    "family",
    "default",
    "classical",
  );
  const ratios = [];
  for (const spec of REAL_TABLES.slice(0, 15)) {
    const [ours, classical, peer] = await computeHeldOutLosses(spec);
    ratios.push([ours / peer, classical / peer]);
    printRow(spec.name, spec.family, ...ratios.at(-1).map((ratio) => ratio.toFixed(2)));
  }
  printRow(
    "geometric mean",
    "",
    ...[0, 1].map((i) => geometricMean(ratios.map((pair) => pair[i])).toFixed(3)),
  );
}
