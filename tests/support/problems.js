// Seeded problems of every awkward shape, with every option of the solver.
import {
  computeLinearPredictor,
  createVector,
  drawColumns,
  drawResponse,
  FAMILIES,
  makeRandom,
} from "./random.js";

const SHAPES = {
  independent: (random, n, p) => drawColumns(random, n, p),
  correlated: (random, n, p) => drawColumns(random, n, p, { common: 0.9 }),
  "nearly collinear": (random, n, p) =>
    drawColumns(random, n, p, { chain: random.pick([0.999, 0.999999]) }),
  genotypes: (random, n, p) =>
    drawColumns(random, n, p, { chain: 0.9 }).map((x) =>
      x.map((value) => (value > 0.3) + (value > 1.2)),
    ),
  dependent: (random, n, p) => {
    const columns = drawColumns(random, n, p, { chain: 0.5 });
    const [a, b = a] = columns;
    return [...columns, a.map((value) => -2 * value), a.map((value, i) => value + b[i])];
  },
  levels: (random, n, p) => {
    const codes = createVector(n, (i) => i % Math.max(p, 2));
    return [
      ...drawColumns(random, n, 2),
      ...Array.from({ length: p }, (_, level) => codes.map((code) => code === level)),
    ];
  },
};

export function drawProblem(seed) {
  const random = makeRandom(seed);
  const family = FAMILIES[seed % 3];
  const shape = random.pick(Object.keys(SHAPES));
  const n = random.pick([8, 20, 45, 150]) + random.integer(0, 5);
  const plain = SHAPES[shape](random, n, random.pick([1, 3, 10, 30, 90]));
  const effects = Array.from(
    { length: 5 },
    () => random.normal() * (family === "poisson" ? 0.3 : 1),
  );
  const y = drawResponse(random, family, computeLinearPredictor(plain, effects, 0.3));
  y.set([0, 1]);
  const sometimes = (make) => (random.uniform() < 0.25 ? make() : undefined);
  const columns =
    sometimes(() =>
      plain.map((x, j) => x.map((value) => (value + (j % 3)) * 3 ** ((j % 4) - 2))),
    ) ?? plain;
  const options = {
    family,
    weights: sometimes(() => createVector(n, () => 0.1 + 3 * random.uniform())),
    offset: sometimes(() => createVector(n, () => 0.3 * random.normal())),
    penaltyFactors: sometimes(() =>
      createVector(columns.length, (j) =>
        j === 1 && n > 40 && shape !== "genotypes" ? 0 : 0.5 + 2 * random.uniform(),
      ),
    ),
    standardize: sometimes(() => false),
    intercept: sometimes(() => false),
    l1Ratio: sometimes(() => random.pick([0, 0.02, 0.5, 0.95])),
    link:
      family === "binomial" && n * columns.length < 300
        ? random.pick(["logit", "probit", "cloglog"])
        : undefined,
  };
  return {
    label: `seed ${seed}: ${family}, ${shape}, ${n} × ${columns.length}`,
    columns,
    y,
    options,
  };
}
