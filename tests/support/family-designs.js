// Data that break the assumptions of a plain likelihood. The true variables are x1 and x2.
import { drawFamilyResponse, toFamilyTable } from "./family-data.js";
import { createVector, drawColumns, makeRandom } from "./random.js";

const EFFECT_SCALES = { multinomial: 1.5 };

function createTable(random, family, columns, predictors, settings) {
  const effects = [0.7, -0.6].map((effect) => effect * (EFFECT_SCALES[family] ?? 1));
  const response = drawFamilyResponse(random, family, predictors, effects, settings);
  return toFamilyTable(family, columns, response);
}

/** 480 rows with a random effect for each cluster, and 6 noise columns that are constant in each. */
function createClusters(family, seed, clusterCount) {
  const random = makeRandom(seed);
  const clusters = createVector(480, (i) => i % clusterCount);
  const spread = (values) => clusters.map((cluster) => values[cluster]);
  const columns = [
    ...drawColumns(random, 480, 6),
    ...drawColumns(random, clusterCount, 6).map(spread),
  ];
  const effects = drawColumns(random, clusterCount, 3).map(spread);
  const noise = (row, classIndex) => 0.9 * effects[classIndex][row];
  const { data, options } = createTable(random, family, columns, columns, { noise });
  return { data: { ...data, site: clusters }, options: { ...options, cluster: "site" } };
}

export const FAMILY_DESIGNS = {
  "40 clusters": (family, seed) => createClusters(family, seed, 40),
  "6 clusters": (family, seed) => createClusters(family, seed, 6),
  "U shape"(family, seed) {
    const random = makeRandom(seed);
    const columns = drawColumns(random, 400, 10);
    return createTable(random, family, columns, [columns[0].map((x) => x * x - 1), columns[1]]);
  },
  "rare indicators"(family, seed) {
    const random = makeRandom(seed);
    const columns = [
      ...drawColumns(random, 300, 4),
      ...Array.from({ length: 8 }, () => createVector(300, () => random.uniform() < 0.015)),
    ];
    const noise = createVector(300, () => 0.7 * random.normal());
    return createTable(random, family, columns, columns, { noise: (row) => noise[row] });
  },
};
