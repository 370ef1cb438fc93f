// Whether the default's probabilities and intervals mean what they say, and what it costs on clean data.
import { posterior, select } from "riata";
import { drawDesign } from "../support/evidence-designs.js";
import {
  computeLinearPredictor,
  createVector,
  drawColumns,
  drawData,
  drawResponse,
  makeRandom,
  toData,
} from "../support/random.js";
import { mean, startTable } from "./measure.js";

const REPLICATES = Number(process.env.RIATA_REPLICATES ?? 100);
const FIRST_SEED = Number(process.env.RIATA_SEED ?? 20270108);
const formatPercent = (values) => (100 * mean(values)).toFixed(1);

/** Effects from the Scott–Berger prior and the robust prior, for independent standard columns. */
function drawEffects(random, rowCount, columnCount) {
  const size = random.integer(0, columnCount);
  const g = (rowCount + 1) / (size + 1) / random.uniform() ** 2 - 1;
  return random.shuffled(
    createVector(columnCount, (j) => (j < size ? Math.sqrt(g / rowCount) * random.normal() : 0)),
  );
}

async function printProbabilities() {
  const BINS = [
    [0.5, 0.7],
    [0.7, 0.9],
    [0.9, 0.99],
  ];
  const outcomes = [];
  for (let i = 0; i < 15 * REPLICATES; i++) {
    const random = makeRandom(FIRST_SEED + i);
    const effects = drawEffects(random, 150, 10);
    const columns = drawColumns(random, 150, 10);
    const y = drawResponse(random, "gaussian", computeLinearPredictor(columns, effects));
    const { regularInclusion } = await posterior(toData(columns, y), { y: "y" });
    for (const [j, effect] of effects.entries())
      outcomes.push([regularInclusion[`x${j + 1}`], effect !== 0]);
  }
  const printRow = startTable(
    "Data drawn from the prior",
    "probability",
    "variables",
    "mean probability, %",
    "real, %",
  );
  for (const [lower, upper] of BINS) {
    const bin = outcomes.filter(([probability]) => probability >= lower && probability < upper);
    printRow(
      `${lower} to ${upper}`,
      bin.length,
      ...[0, 1].map((i) => formatPercent(bin.map((outcome) => outcome[i]))),
    );
  }
}

async function printCoverage() {
  const printRow = startTable(
    "Coverage of 95% intervals of a true coefficient, %",
    "design",
    "default",
    "classical",
  );
  const drawUnequalVariance = (effect) => (seed) => {
    const random = makeRandom(seed);
    const columns = drawColumns(random, 300, 8);
    const y = columns[2].map((value) => effect * value + (0.3 + value * value) * random.normal());
    return { data: toData(columns, y), options: { y: "y" } };
  };
  for (const [name, truth, draw = (seed) => drawDesign(name, seed)] of [
    ["40 clusters of 12", 0.84],
    ["40 unequal clusters", 0.84],
    ["AR(0.8) columns and noise", 0.4],
    ["noise of s.d. 0.3 + x², effect of 8 standard errors", 2, drawUnequalVariance(2)],
    ["the same, effect of 3 standard errors", 0.8, drawUnequalVariance(0.8)],
  ]) {
    const covered = [[], []];
    for (let i = 0; i < REPLICATES; i++) {
      const { data, options } = draw(FIRST_SEED + i);
      for (const classical of [false, true]) {
        const exclude = classical && "site_id" in data ? "site_id" : [];
        const { x3 } = await (
          await posterior(data, { ...options, classical, exclude })
        ).intervals();
        covered[Number(classical)].push(x3.lower <= truth && truth <= x3.upper);
      }
    }
    printRow(name, ...covered.map(formatPercent));
  }
}

async function printCleanData() {
  const printRow = startTable(
    "Clean data, %",
    "design",
    "same variables as classical",
    "has a curve",
    "loses a row",
  );
  const drawLognormal = (seed) => {
    const data = drawData(seed, "gaussian", 300, 10, [0.6, 0.4]);
    return { ...data, y: data.y.map((value) => Math.exp(1.5 * value)) };
  };
  for (const [name, family, draw] of [
    [
      "100 × 20",
      "gaussian",
      (seed) => drawData(seed, "gaussian", 100, 20, [0.8, 0.5, 0, 0, -0.5, 0, 0, 0, 0, 0.4]),
    ],
    [
      "2000 × 20",
      "gaussian",
      (seed) => drawData(seed, "gaussian", 2000, 20, [0.5, 0.3, 0, 0, -0.2, 0, 0, 0, 0, 0.15]),
    ],
    [
      "100 × 500",
      "gaussian",
      (seed) => drawData(seed, "gaussian", 100, 500, [1, 0.8, 0, 0, -0.8, 0, 0, 0, 0, 0.7]),
    ],
    [
      "logistic 400 × 20",
      "binomial",
      (seed) => drawData(seed, "binomial", 400, 20, [0.8, 0.5, 0, 0, -0.5]),
    ],
    [
      "Poisson 500 × 20",
      "poisson",
      (seed) => drawData(seed, "poisson", 500, 20, [0.3, 0.2, 0, 0, -0.2]),
    ],
    ["lognormal response, σ = 2", "gaussian", drawLognormal],
  ]) {
    const runs = [];
    for (let i = 0; i < 3 * REPLICATES; i++) {
      const data = draw(FIRST_SEED + i);
      const options = { y: "y", family, criteria: ["bayesFactor"] };
      const fit = await select(data, options);
      const { variables, coefficients } = fit.model();
      runs.push([
        variables.join() ===
          (await select(data, { ...options, classical: true })).model().variables.join(),
        Object.keys(coefficients).some((term) => term.startsWith("curve(")),
        fit.rowCount < data.y.length,
      ]);
    }
    printRow(name, ...[0, 1, 2].map((i) => formatPercent(runs.map((run) => run[i]))));
  }
}

export async function benchmarkCalibration() {
  await printProbabilities();
  await printCoverage();
  await printCleanData();
}
