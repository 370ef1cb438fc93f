// Simulated tables that break the textbook assumptions. In each, exactly x1, x2 and x3 matter.
import {
  computeLinearPredictor,
  createVector,
  drawColumns,
  drawResponse,
  makeRandom,
  toData,
} from "./random.js";

export const TRUE_VARIABLES = ["x1", "x2", "x3"];
const EFFECTS = {
  gaussian: [0.6, -0.5, 0.4],
  binomial: [1.1, -0.9, 0.8],
  poisson: [0.4, -0.3, 0.3],
};

const drawNormal = (random, rowCount) => createVector(rowCount, random.normal);
const drawGroupColumns = (count, draw) => Array.from({ length: count }, draw);
const drawStudent3 = (random) =>
  random.normal() / Math.hypot(random.normal(), random.normal(), random.normal());
const drawIndicator = (random, rowCount, probability) =>
  createVector(rowCount, (row) => Number(row === 0 ? false : random.uniform() < probability));
const addVectors = (a, b) => a.map((value, row) => value + b[row]);

function drawAutoregression(random, rowCount, correlation) {
  const innovation = correlation < 1 ? Math.sqrt(1 - correlation ** 2) : 0.25;
  let value = random.normal();
  return createVector(rowCount, () => {
    value = correlation * value + innovation * random.normal();
    return value;
  });
}

/** A gamma variate of mean 1 and integer shape. */
const drawGamma = (random, shape) =>
  -createVector(shape, () => Math.log(random.uniform())).reduce((a, b) => a + b) / shape;

const formatDate = (day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10);

const clean =
  (family, rowCount, { chain = 0, columnCount = 14, scale = 1 } = {}) =>
  (random) => {
    const columns = drawColumns(random, rowCount, columnCount, { chain });
    const effects = EFFECTS[family].map((effect) => scale * effect);
    const y = drawResponse(random, family, computeLinearPredictor(columns, effects));
    return { data: toData(columns, y), options: { family } };
  };

/** Normal true columns, then `createNoiseColumns`, and a response from `createResponse`. */
const withNoiseColumns = (rowCount, createNoiseColumns, createResponse) => (random) => {
  const columns = [...drawColumns(random, rowCount, 3), ...createNoiseColumns(random, rowCount)];
  const y = createResponse(random, computeLinearPredictor(columns, EFFECTS.gaussian), columns);
  return { data: toData(columns, y), options: {} };
};

const rareIndicators = (random, rowCount) =>
  drawGroupColumns(11, () => drawIndicator(random, rowCount, 0.03));

const lognormalResponse = (rowCount) =>
  withNoiseColumns(rowCount, rareIndicators, (random, eta) =>
    eta.map((mean) => Math.exp(mean + 0.7 * random.normal())),
  );

const varianceByIndicator = (rowCount) =>
  withNoiseColumns(
    rowCount,
    (random) => drawGroupColumns(11, () => drawIndicator(random, rowCount, 0.08)),
    (random, eta, columns) =>
      eta.map(
        (mean, row) => mean + (columns[3][row] + columns[4][row] > 0 ? 3.5 : 0.6) * random.normal(),
      ),
  );

const varianceByLognormal = (rowCount) =>
  withNoiseColumns(
    rowCount,
    (random) => drawGroupColumns(11, () => drawNormal(random, rowCount).map(Math.exp)),
    (random, eta, columns) =>
      eta.map((mean, row) => mean + 0.45 * columns[3][row] * random.normal()),
  );

const oneOutlier = (hasOwnColumn) =>
  withNoiseColumns(300, rareIndicators, (random, eta, columns) => {
    const y = drawResponse(random, "gaussian", eta);
    y[7] += hasOwnColumn ? 10 : 40;
    if (hasOwnColumn) columns[3] = createVector(300, (row) => Number(row === 7));
    return y;
  });

/** x3 and the noise columns are constant within clusters, unless there are under 20 clusters. */
const clustered =
  (family, clusterCount, meanSize, { noiseCount = 11, isUnequal = false } = {}) =>
  (random) => {
    const sizes = createVector(clusterCount, () =>
      isUnequal ? Math.ceil(meanSize * Math.exp(random.normal() - 0.5)) : meanSize,
    );
    const clusters = [...sizes].flatMap((size, cluster) => new Array(size).fill(cluster));
    const drawByCluster = () => {
      const values = drawNormal(random, clusterCount);
      return createVector(clusters.length, (row) => values[clusters[row]]);
    };
    const hasClusterEffect = clusterCount >= 20;
    const columns = [
      ...drawColumns(random, clusters.length, hasClusterEffect ? 2 : 3),
      ...drawGroupColumns(noiseCount + Number(hasClusterEffect), drawByCluster),
    ];
    const deviation = { gaussian: 0.7, binomial: 1, poisson: 0.4 }[family];
    const [first, second, third] = EFFECTS[family];
    const eta = addVectors(
      computeLinearPredictor(columns, [first, second, hasClusterEffect ? 1.2 * deviation : third]),
      drawByCluster().map((value) => deviation * value),
    );
    const data = { ...toData(columns, drawResponse(random, family, eta)), site_id: clusters };
    return { data, options: { family, ...(!hasClusterEffect && { cluster: "site_id" }) } };
  };

const timeSeries =
  (family, pointCount, correlation, rowsPerPoint = 1) =>
  (random) => {
    const rowCount = pointCount * rowsPerPoint;
    const drawSeries = () => {
      const series = drawAutoregression(random, pointCount, correlation);
      return createVector(rowCount, (row) => series[Math.floor(row / rowsPerPoint)]);
    };
    const columns = drawGroupColumns(14, drawSeries);
    const deviation = { gaussian: 1, binomial: 1.2, poisson: 0.4 }[family];
    const effects = EFFECTS[family].map((effect) => (family === "binomial" ? 1.5 : 1) * effect);
    const eta = addVectors(
      computeLinearPredictor(columns, effects),
      drawSeries().map((value) => deviation * value),
    );
    const y = drawResponse(random, family, eta, rowsPerPoint > 1 ? 1 : 0);
    const date = Array.from(y, (_, row) => formatDate(Math.floor(row / rowsPerPoint)));
    return { data: { ...toData(columns, y), date }, options: { family } };
  };

const uShape = (family, rowCount) => (random) => {
  const columns = drawColumns(random, rowCount, 14);
  const [first, ...others] = EFFECTS[family];
  const eta = addVectors(
    computeLinearPredictor(columns, [0, ...others]),
    columns[0].map((value) => (family === "poisson" ? -0.6 : 0.8) * first * (value * value - 1)),
  );
  return { data: toData(columns, drawResponse(random, family, eta)), options: { family } };
};

const unequalExposure = (rowCount, shape, logDeviation) => (random) => {
  const columns = drawColumns(random, rowCount, 14);
  const exposure = drawNormal(random, rowCount).map((value) => Math.exp(2 + logDeviation * value));
  const y = computeLinearPredictor(columns, EFFECTS.poisson).map((eta, row) =>
    random.poisson(exposure[row] * Math.exp(eta) * drawGamma(random, shape)),
  );
  return { data: { ...toData(columns, y), exposure }, options: { exposure: "exposure" } };
};

export const MAIN_DESIGNS = {
  "clean, 300 rows": clean("gaussian", 300),
  "clean, correlated columns": clean("gaussian", 400, { chain: 0.5 }),
  "clean, 200 × 50": clean("gaussian", 200, { columnCount: 50, scale: 1.2 }),
  "clean, logistic": clean("binomial", 400),
  "t(3) columns and noise": (random) => {
    const columns = drawGroupColumns(14, () => createVector(300, () => drawStudent3(random)));
    const y = computeLinearPredictor(columns, EFFECTS.gaussian).map(
      (mean) => mean + drawStudent3(random),
    );
    return { data: toData(columns, y), options: {} };
  },
  "lognormal response, rare 0/1 columns": lognormalResponse(400),
  "one outlier, rare 0/1 columns": oneOutlier(false),
  "variance depends on 0/1 columns": varianceByIndicator(400),
  "variance grows with a lognormal column": varianceByLognormal(400),
  "overdispersed counts, unequal exposure": unequalExposure(300, 2, 2),
  "40 clusters of 12": clustered("gaussian", 40, 12),
  "AR(0.8) columns and noise": timeSeries("gaussian", 300, 0.8),
  "a U-shaped effect": uShape("gaussian", 300),
  "log x, with a proxy": (random) => {
    const columns = drawColumns(random, 300, 14);
    const y = drawResponse(random, "gaussian", computeLinearPredictor(columns, [1, -0.5, 0.4]));
    columns[3] = columns[0].map((value) => value + 0.5 * random.normal());
    columns[0] = columns[0].map((value) => Math.exp(1.5 * value));
    return { data: toData(columns, y), options: {} };
  },
  "logistic 120 × 36, near separation": clean("binomial", 120, { columnCount: 36, scale: 3 }),
};

export const VARIATIONS = {
  "3 clusters of 100": clustered("gaussian", 3, 100),
  "4 clusters of 80": clustered("gaussian", 4, 80),
  "6 clusters of 50": clustered("gaussian", 6, 50),
  "10 unequal clusters": clustered("gaussian", 10, 40, { isUnequal: true }),
  "40 unequal clusters": clustered("gaussian", 40, 12, { isUnequal: true }),
  "40 clusters, 30 cluster-level columns": clustered("gaussian", 40, 12, { noiseCount: 30 }),
  "40 clusters, 60 cluster-level columns": clustered("gaussian", 40, 12, { noiseCount: 60 }),
  "logistic, 60 clusters of 15": clustered("binomial", 60, 15),
  "logistic, 5 clusters of 120": clustered("binomial", 5, 120),
  "Poisson, 40 clusters of 12": clustered("poisson", 40, 12),
  "random walks": timeSeries("gaussian", 300, 1),
  "AR(0.9), 5 rows for each date": timeSeries("gaussian", 200, 0.9, 5),
  "logistic, AR(0.9)": timeSeries("binomial", 800, 0.9),
  "Poisson, AR(0.9)": timeSeries("poisson", 500, 0.9),
  "a 0/1 column whose one row is an outlier": oneOutlier(true),
  "lognormal response, 2000 rows": lognormalResponse(2000),
  "variance grows, 2000 rows": varianceByLognormal(2000),
  "variance depends on a categorical column": (random) => {
    const columns = drawColumns(random, 400, 13);
    const group = Array.from(columns[0], () => "aaabbbcccdddeeef"[random.integer(0, 15)]);
    const y = computeLinearPredictor(columns, EFFECTS.gaussian).map(
      (mean, row) => mean + (group[row] === "f" ? 4 : 0.7) * random.normal(),
    );
    return { data: { ...toData(columns, y), group }, options: {} };
  },
  "overdispersed counts, 1000 rows": unequalExposure(1000, 1, 1.5),
  "logistic U shape": uShape("binomial", 500),
  "Poisson inverted U": uShape("poisson", 500),
};

/** One data set of a design of either list, with the options of its call. */
export function drawDesign(name, seed) {
  const { data, options } = (MAIN_DESIGNS[name] ?? VARIATIONS[name])(makeRandom(seed));
  return { data, options: { y: "y", ...options } };
}
