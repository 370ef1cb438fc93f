// The example of Berger, García-Donato, Martínez-Beneito and Peña, "Bayesian variable selection in
// high dimensional problems without assumptions on prior model probabilities", on synthetic data.
// Usage: node examples/paper.js [--quick] [--out directory]
import { posterior, select } from "riata";
import { plotCrossValidation, plotDimension, plotInclusion, plotPath } from "riata/plot";
import { isQuick, mean, printTable, quantile, saveFigure } from "./studies/report.js";
import {
  generateSyntheticData,
  TRUE_COEFFICIENTS,
  takeFirstRows,
} from "./studies/synthetic-data.js";

const SAMPLER = isQuick ? { chains: 2, sweeps: 20 } : { chains: 4, sweeps: 2000 };
const REPEAT_COUNT = isQuick ? 3 : 100;
const TRUE_NAMES = Object.keys(TRUE_COEFFICIENTS);
const HEADER = ["P^S", "q1", "q2", "q3", "q4", "mean other q", "largest other q"];

const data = generateSyntheticData();
const fitPosterior = (rows, modelPrior) =>
  posterior(takeFirstRows(data, rows), { y: "y", intercept: false, modelPrior, ...SAMPLER });
const formatProbability = (value) =>
  value > 0 && value < 5e-4 ? value.toExponential(1) : value.toFixed(3);

function formatInclusionCells(post, probabilities = post.inclusion) {
  const spuriousInclusions = post.variables
    .filter((name) => !(name in TRUE_COEFFICIENTS))
    .map((name) => probabilities[name]);
  const trueInclusions = TRUE_NAMES.map((name) => probabilities[name]);
  return [
    post.singularProbability,
    ...trueInclusions,
    mean(spuriousInclusions),
    Math.max(...spuriousInclusions),
  ].map(formatProbability);
}

function formatBestModel({ best, variables }) {
  if (best.length === 0 || best.length === variables.length) return "null, tied with full";
  return best.join(", ");
}

async function varyRows() {
  const posts = [];
  for (const rows of [41, 30, 20, 10]) {
    const post = await fitPosterior(rows, "scott-berger");
    saveFigure(`paper dimension ${rows}`, plotDimension, post);
    saveFigure(`paper inclusion ${rows}`, plotInclusion, post, { most: 10 });
    posts.push(post);
  }
  printTable(
    "Table 2: inclusion probabilities by number of rows",
    ["n", ...HEADER, "best model"],
    posts.map((post) => [post.rowCount, ...formatInclusionCells(post), formatBestModel(post)]),
  );
  printTable(
    "The same among regular models",
    ["n", ...HEADER, "largest Monte Carlo error", "converged"],
    posts.map((post) => [
      post.rowCount,
      ...formatInclusionCells(post, post.regularInclusion),
      formatProbability(Math.max(...Object.values(post.standardError))),
      post.converged ? "yes" : "no",
    ]),
  );
}

async function varyPrior() {
  const rows = [];
  // The paper's third prior is beta(1, f(p)), with f not given. Here f(p) = p.
  for (const beta of [Object.keys(data).length - 1, 99, 9]) {
    const post = await fitPosterior(41, { alpha: 1, beta });
    rows.push([`beta(1, ${beta})`, ...formatInclusionCells(post), post.converged ? "yes" : "no"]);
  }
  printTable("Table 3: beta-binomial priors, n = 41", ["prior", ...HEADER, "converged"], rows);
}

async function crossValidateLasso() {
  const criteria = ["cvMin", "cv1se"];
  const fit = await select(data, { y: "y", criteria, cv: { repeats: REPEAT_COUNT } });
  saveFigure("paper path", plotPath, fit, { highlight: TRUE_NAMES });
  saveFigure("paper cross-validation", plotCrossValidation, fit);
  const rows = criteria.flatMap((criterion) =>
    [0.1, 0.5, 0.9].map((level) => {
      const lambda = quantile(
        fit.cv.repeats.map((chosen) => chosen[criterion]),
        level,
      );
      const { variables } = fit.model({ lambda });
      const trueVariables = variables.filter((name) => name in TRUE_COEFFICIENTS);
      return [
        criterion,
        `${100 * level}%`,
        lambda.toFixed(3),
        trueVariables.join(", ") || "none",
        variables.length - trueVariables.length,
      ];
    }),
  );
  printTable(
    `Figure 2: the lasso's λ over ${REPEAT_COUNT} cross-validations`,
    ["rule", "quantile", "λ", "true variables", "spurious variables"],
    rows,
  );
}

console.log(
  `Synthetic data, not the paper's: x1[1] = ${data.x1[0].toFixed(7)}, y[1] = ${data.y[0].toFixed(7)}.`,
  `${SAMPLER.chains} chains of ${SAMPLER.sweeps} sweeps.\n`,
);
await varyRows();
await varyPrior();
await crossValidateLasso();
