import { select } from "riata";
import { createNumericDesign, RESPONSES, readDataTable } from "../support/data.js";
import {
  computeLinearPredictor,
  createVector,
  drawColumns,
  drawResponse,
  makeRandom,
} from "../support/random.js";

export const STANDARD_SHAPES = [
  ["gaussian", 1000, 100],
  ["gaussian", 20000, 200],
  ["gaussian", 100, 5000],
  ["gaussian", 200, 20000],
  ["gaussian", 1000, 2000],
  ["binomial", 1000, 100],
  ["binomial", 20000, 100],
  ["binomial", 100, 5000],
  ["binomial", 200, 20000],
  ["binomial", 1000, 2000],
  ["poisson", 5000, 100],
  ["poisson", 200, 5000],
];

/** Columns correlated at 0.5, or independent where there are 20000, with effects of decreasing magnitude and alternating sign. */
export function createStandardProblem([family, rows, columnCount]) {
  const random = makeRandom(rows + columnCount);
  const columns = drawColumns(random, rows, columnCount, {
    common: columnCount === 20000 ? 0 : 0.5,
  });
  const effects = Array.from({ length: 100 }, (_, j) => (-1) ** (j + 1) * Math.exp(-j / 10));
  const eta = computeLinearPredictor(columns, effects);
  const standardDeviation = Math.sqrt(eta.reduce((sum, value) => sum + value ** 2, 0) / rows);
  // A signal three times the noise; for counts, a log mean with standard deviation 1.
  const y = drawResponse(
    random,
    family,
    family === "poisson" ? eta.map((value) => value / standardDeviation) : eta,
    standardDeviation / 3,
  );
  return { name: `${family} ${rows} × ${columnCount}`, family, columns, y };
}

const defineRealProblem = (name) => async () => {
  const table = await readDataTable(name);
  const fit = await select(table, RESPONSES[name]);
  return { name, family: fit.family, ...createNumericDesign(table, fit) };
};

const defineSimulatedProblem =
  (name, family, makeColumns, intercept = 0) =>
  () => {
    const random = makeRandom(99);
    const columns = makeColumns(random);
    const effects = Array.from({ length: 80 }, (_, j) => (j % 8 === 0 ? 0.5 * random.normal() : 0));
    return {
      name: `${name}, ${columns[0].length} × ${columns.length}`,
      family,
      columns,
      y: drawResponse(random, family, computeLinearPredictor(columns, effects, intercept)),
    };
  };

function drawIndicatorColumns(random) {
  const codes = createVector(5000, () => random.integer(0, 149));
  return [
    ...drawColumns(random, 5000, 10),
    ...Array.from({ length: 150 }, (_, level) => codes.map((code) => code === level)),
  ];
}

/** Real data, and shapes unlike the standard ones. */
export const OTHER_PROBLEMS = [
  ...["heart", "credit", "gasoline", "golub"].map(defineRealProblem),
  defineSimulatedProblem("correlated 0.95", "gaussian", (random) =>
    drawColumns(random, 2000, 200, { common: 0.95 }),
  ),
  defineSimulatedProblem("genotypes", "binomial", (random) =>
    drawColumns(random, 400, 5000, { chain: 0.9 }).map((x) =>
      x.map((value) => (value > 0.3) + (value > 1.2)),
    ),
  ),
  defineSimulatedProblem(
    "rare events",
    "binomial",
    (random) => drawColumns(random, 10000, 50, { chain: 0.5 }),
    -5,
  ),
  defineSimulatedProblem("n near p", "gaussian", (random) =>
    drawColumns(random, 420, 400, { chain: 0.5 }),
  ),
  defineSimulatedProblem("150 levels", "poisson", drawIndicatorColumns),
];
