// How often the default criterion finds the true variables, and how well it predicts, against cv.glmnet.
import { select } from "riata";
import { MEANS } from "../support/kkt.js";
import {
  computeLinearPredictor,
  drawColumns,
  drawResponse,
  makeRandom,
  toData,
  toMatrix,
} from "../support/random.js";
import { mean, startTable } from "./measure.js";
import { callR, getGlmnetRscript } from "./peer.js";

const REPLICATES = Number(process.env.RIATA_REPLICATES ?? 150);
const FIRST_SEED = Number(process.env.RIATA_SEED ?? 20270105);
const EFFECT_INDICES = [0, 1, 4, 9, 14];
const INDEPENDENT = { chain: 0 };
const OVERDISPERSED = { dispersion: 5, intercept: 1.5 };

const DESIGNS = [
  ["gaussian", 20, 8, [3, 1.5, 2], { sigma: 3 }],
  ["gaussian", 100, 8, new Array(8).fill(0.85), { sigma: 3 }],
  ["gaussian", 100, 20, [0.8, 0.5, -0.5, 0.4, 0.3]],
  ["gaussian", 2000, 20, [0.5, 0.3, -0.2, 0.15, 0.1]],
  ["gaussian", 100, 500, [1, 0.8, -0.8, 0.7, 0.6]],
  ["gaussian", 50, 1000, [1.5, 1, 1]],
  ["binomial", 100, 8, [3, 1.5, 2], { ...INDEPENDENT, intercept: 0.5 }],
  ["binomial", 400, 20, [0.8, 0.5, -0.5, 0.4, 0.3], { intercept: -0.5 }],
  ["binomial", 2000, 20, [1, 0.6, -0.4, 0.3, 0.2], { intercept: -1 }],
  ["binomial", 150, 500, [1.5, 1.2, -1.2]],
  ["poisson", 30, 8, [3, 1.5, 2].map((b) => b / Math.sqrt(12)), { ...INDEPENDENT, intercept: 0.5 }],
  ["poisson", 2000, 20, [0.3, 0.2, -0.15, 0.1, 0.07], { intercept: 0.5 }],
  ["poisson", 100, 500, [0.5, 0.4, -0.4], { intercept: 1 }],
  ["poisson", 500, 20, [0.4, 0.3, -0.25, 0.2], OVERDISPERSED],
  ["gaussian", 100, 20, []],
  ["gaussian", 50, 1000, [], INDEPENDENT],
  ["binomial", 100, 20, []],
  ["binomial", 50, 1000, [], INDEPENDENT],
  ["poisson", 100, 20, [], { intercept: 1 }],
  ["poisson", 50, 1000, [], { ...INDEPENDENT, intercept: 1 }],
  ["poisson", 500, 20, [], OVERDISPERSED],
  ["poisson", 50, 1000, [], { ...INDEPENDENT, ...OVERDISPERSED }],
];

/** Negative binomial with `dispersion` times the Poisson variance: a Poisson number of logarithmic jumps. */
function drawOverdispersedCount(random, mu, dispersion) {
  let count = 0;
  for (
    let jumps = random.poisson((mu * Math.log(dispersion)) / (dispersion - 1));
    jumps > 0;
    jumps--
  ) {
    count += Math.floor(
      1 + Math.log(random.uniform()) / Math.log(1 - dispersion ** -random.uniform()),
    );
  }
  return count;
}

const CUMULANTS = {
  gaussian: (eta) => eta ** 2 / 2,
  binomial: (eta) => Math.log1p(Math.exp(eta)),
  poisson: Math.exp,
};

async function runStudy(
  [
    family,
    rows,
    count,
    effectSizes,
    { chain = 0.5, sigma = 1, intercept = 0, dispersion = 1 } = {},
  ],
  index,
) {
  const random = makeRandom(FIRST_SEED + index);
  const effects = Array.from(
    { length: count },
    (_, j) => effectSizes[effectSizes.length > 5 ? j : EFFECT_INDICES.indexOf(j)] ?? 0,
  );
  const sets = Array.from({ length: REPLICATES }, () => {
    const columns = drawColumns(random, rows, count, { chain });
    const eta = computeLinearPredictor(columns, effects, intercept);
    return {
      columns,
      y:
        dispersion > 1
          ? eta.map((value) => drawOverdispersedCount(random, Math.exp(value), dispersion))
          : drawResponse(random, family, eta, sigma),
    };
  });
  const testColumns = drawColumns(random, 2000, count, { chain });
  const trueEtas = computeLinearPredictor(testColumns, effects, intercept);
  const testData = toData(testColumns, trueEtas);
  /** `b` marks the chosen columns, and `eta` is the prediction for the test rows. */
  const evaluateChoice = (b, eta) => {
    const nonzeroIndices = [...b.keys()].filter((j) => b[j] !== 0);
    const excess = trueEtas.map(
      (trueEta, i) =>
        2 *
        (CUMULANTS[family](eta[i]) -
          CUMULANTS[family](trueEta) -
          MEANS[family](trueEta) * (eta[i] - trueEta)),
    );
    return {
      exact: b.every((value, j) => !value === !effects[j]),
      falsePositives: nonzeroIndices.filter((j) => !effects[j]).length,
      excess: mean(excess) / (sigma ** 2 * dispersion),
    };
  };

  const riataRuns = [];
  for (const { columns, y } of sets) {
    const model = (await select(toData(columns, y), { y: "y", family })).model();
    const chosen = effects.map((_, j) => Number(model.variables.includes(`x${j + 1}`)));
    riataRuns.push(evaluateChoice(chosen, model.predict(testData, { scale: "link" })));
  }
  const inputs = {
    x: toMatrix(sets.flatMap((set) => set.columns)).data,
    y: toMatrix(sets.map((set) => set.y)).data,
    family,
    sets: REPLICATES,
  };
  const { coefficients } = callR(getGlmnetRscript(), "glmnet_cv_models", inputs);
  const peerRuns = sets.map((_, i) => {
    const [b0, ...b] = coefficients.subarray(i * (count + 1), (i + 1) * (count + 1));
    const used = [...b.keys()].filter((j) => j === 0 || b[j] !== 0);
    return evaluateChoice(
      b,
      computeLinearPredictor(
        used.map((j) => testColumns[j]),
        used.map((j) => b[j]),
        b0,
      ),
    );
  });
  return {
    name: `${family} ${rows} × ${count}${dispersion > 1 ? ", overdispersed" : ""}${effectSizes.length ? "" : ", noise"}`,
    riataRuns,
    peerRuns,
  };
}

export async function benchmarkQuality() {
  const printRow = startTable(
    `Selection over ${REPLICATES} data sets a design: bayesFactor / cv.glmnet at its minimum`,
    "design",
    "exact, %",
    "false positives",
    "excess deviance",
  );
  const printStudies = (name, studies) => {
    const formatPair = (field, scale, digits) =>
      ["riataRuns", "peerRuns"]
        .map((side) =>
          (scale * mean(studies.flatMap((study) => study[side].map((run) => run[field])))).toFixed(
            digits,
          ),
        )
        .join(" / ");
    printRow(
      name,
      formatPair("exact", 100, 1),
      formatPair("falsePositives", 1, 2),
      formatPair("excess", 1, 3),
    );
  };
  const studies = [];
  for (const [index, design] of DESIGNS.entries()) {
    studies.push(await runStudy(design, index));
    printStudies(studies[index].name, [studies[index]]);
  }
  printStudies("14 designs with signal", studies.slice(0, 14));
  printStudies("8 designs of noise", studies.slice(14));
  printStudies("all 22", studies);
}
