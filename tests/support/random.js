// Seeded random problems.

export function makeRandom(seed) {
  let state = (seed * 2654435761 + 1) >>> 0;
  const uniform = () => {
    state = (state + 0x9e3779b9) >>> 0;
    let z = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return (((z ^ (z >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const integer = (min, max) => min + Math.floor(uniform() * (max - min + 1));
  const poisson = (mean) => {
    if (mean > 500) return Math.round(mean + Math.sqrt(mean) * normal());
    let count = 0;
    for (let product = uniform(); product > Math.exp(-mean); product *= uniform()) count++;
    return count;
  };
  const shuffled = (items) =>
    Array.from(items, (item) => [uniform(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  return {
    uniform,
    normal,
    integer,
    poisson,
    shuffled,
    pick: (items) => items[integer(0, items.length - 1)],
  };
}

export const createVector = (length, make) => new Float64Array(length).map((_, i) => make(i));

/** Columns with a common correlation, or with `chain` that of adjacent columns. */
export function drawColumns(random, rows, count, { common = 0, chain = 0 } = {}) {
  const shared = createVector(rows, random.normal);
  let last = createVector(rows, random.normal);
  return Array.from({ length: count }, () => {
    last = last.map((value) => chain * value + Math.sqrt(1 - chain ** 2) * random.normal());
    return last.map((value, i) => Math.sqrt(common) * shared[i] + Math.sqrt(1 - common) * value);
  });
}

export function computeLinearPredictor(columns, effects, intercept = 0) {
  return createVector(columns[0].length, (i) =>
    effects.reduce((sum, effect, j) => sum + effect * (columns[j]?.[i] ?? 0), intercept),
  );
}

export function drawResponse(random, family, eta, sigma = 1) {
  if (family === "gaussian") return eta.map((mean) => mean + sigma * random.normal());
  if (family === "poisson") return eta.map((value) => random.poisson(Math.exp(value)));
  return eta.map((value) => Number(random.uniform() < 1 / (1 + Math.exp(-value))));
}

export function toMatrix(columns) {
  const rows = columns[0].length;
  const data = new Float64Array(rows * columns.length);
  for (const [j, column] of columns.entries()) data.set(column, j * rows);
  return { data, rows, columns: columns.length };
}

/** An object of the columns x1, x2, … and y. */
export function toData(columns, y) {
  return { ...Object.fromEntries(columns.map((column, j) => [`x${j + 1}`, column])), y };
}

export function drawData(seed, family, rows, count, effects, shape = { chain: 0.5 }) {
  const random = makeRandom(seed);
  const columns = drawColumns(random, rows, count, shape);
  return toData(columns, drawResponse(random, family, computeLinearPredictor(columns, effects)));
}

export const FAMILIES = ["gaussian", "binomial", "poisson"];
