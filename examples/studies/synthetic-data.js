// Synthetic data in the shape of the paper's example: 41 rows and 8408 correlated columns.
const ROW_COUNT = 41;
const COLUMN_COUNT = 8408;
const FACTOR_COUNT = 50;
const SHARED_VARIANCE = 0.3;
const NOISE_STANDARD_DEVIATION = 0.5;

export const TRUE_COEFFICIENTS = { x1: 1.3, x2: 0.3, x3: -1.2, x4: -0.5 };

/** Box and Muller's transform of the MINSTD generator, which any language can repeat exactly. */
function createNormalGenerator(seed, discardCount) {
  let state = seed;
  const drawUniform = () => {
    state = (48271 * state) % 2147483647;
    return state / 2147483647;
  };
  for (let i = 0; i < discardCount; i++) drawUniform();
  return () => Math.sqrt(-2 * Math.log(drawUniform())) * Math.cos(2 * Math.PI * drawUniform());
}

/** An object of the columns x1, x2, … and y. */
export function generateSyntheticData() {
  const drawNormal = createNormalGenerator(8, 10);
  const drawColumn = () => Float64Array.from({ length: ROW_COUNT }, drawNormal);
  const factors = Array.from({ length: FACTOR_COUNT }, drawColumn);
  const data = {};
  for (let j = 0; j < COLUMN_COUNT; j++) {
    data[`x${j + 1}`] = drawColumn().map(
      (idiosyncratic, i) =>
        Math.sqrt(SHARED_VARIANCE) * factors[j % FACTOR_COUNT][i] +
        Math.sqrt(1 - SHARED_VARIANCE) * idiosyncratic,
    );
  }
  data.y = drawColumn().map((error, i) =>
    Object.entries(TRUE_COEFFICIENTS).reduce(
      (sum, [name, effect]) => sum + effect * data[name][i],
      NOISE_STANDARD_DEVIATION * error,
    ),
  );
  return data;
}

export const takeFirstRows = (data, count) =>
  Object.fromEntries(Object.entries(data).map(([name, column]) => [name, column.slice(0, count)]));
