// Seeded responses of the families that take more than one column or parameter.
import { computeLinearPredictor, createVector, drawColumns, makeRandom, toData } from "./random.js";

/** A gamma variate of mean 1 and an integer shape. */
function drawGamma(random, shape) {
  let total = 0;
  for (let i = 0; i < shape; i++) total -= Math.log(random.uniform());
  return total / shape;
}

/** With K classes, class c has the predictor η · cos(2πc/K + a phase that depends on the column). */
function drawClasses(random, columns, effects, classCount, noise) {
  const etas = Array.from({ length: classCount }, (_, c) => {
    const loadings = effects.map(
      (effect, j) => effect * Math.cos((2 * Math.PI * c) / classCount + j),
    );
    return computeLinearPredictor(columns, loadings).map((eta, i) => eta + noise(i, c));
  });
  return createVector(columns[0].length, (i) => {
    const utilities = etas.map((eta) => eta[i] - Math.log(-Math.log(random.uniform())));
    return utilities.indexOf(Math.max(...utilities));
  });
}

/**
 * `y`, and the arrays `status` or `trials` where the family has them. `noise(row, class)` is added
 * to the linear predictor.
 */
export function drawFamilyResponse(random, family, columns, effects, settings = {}) {
  const { classCount = 3, noise = () => 0 } = settings;
  if (family === "multinomial")
    return { y: drawClasses(random, columns, effects, classCount, noise) };
  const eta = computeLinearPredictor(columns, effects).map((value, i) => value + noise(i, 0));
  if (family === "gamma") return { y: eta.map((value) => Math.exp(value) * drawGamma(random, 2)) };
  if (family === "negativeBinomial")
    return { y: eta.map((value) => random.poisson(Math.exp(1 + value) * drawGamma(random, 2))) };
  if (family === "binomial") {
    const trials = eta.map(() => random.integer(2, 12));
    const y = eta.map((value, i) =>
      createVector(trials[i], () => random.uniform() * (1 + Math.exp(-value)) < 1).reduce(
        (a, b) => a + b,
      ),
    );
    return { y, trials };
  }
  const durations = eta.map((value) => drawGamma(random, 1) * Math.exp(-value));
  const followUps = eta.map(() => 2.5 * drawGamma(random, 1));
  return {
    y: durations.map((duration, i) => Math.min(duration, followUps[i])),
    status: durations.map((duration, i) => duration <= followUps[i]),
  };
}

/** The table of `columns` and `response`, and the options that fit it. */
export function toFamilyTable(family, columns, { y, ...roles }) {
  const names = Object.fromEntries(Object.keys(roles).map((role) => [role, role]));
  return { data: { ...toData(columns, y), ...roles }, options: { y: "y", family, ...names } };
}

export function createFamilyTable(seed, family, rows, count, effects, settings = {}) {
  const random = makeRandom(seed);
  const columns = drawColumns(random, rows, count, { chain: 0.5 });
  return toFamilyTable(
    family,
    columns,
    drawFamilyResponse(random, family, columns, effects, settings),
  );
}

/** "binomial" stands for the binomial with trials. */
export const FURTHER_FAMILIES = ["binomial", "negativeBinomial", "gamma", "cox", "multinomial"];
