// lassoPath against glmnet, on glmnet's own grid.
import { lassoPath } from "riata";
import { computePathKktError } from "../support/kkt.js";
import { toMatrix } from "../support/random.js";
import { formatNumber, formatRatio, measureMinTime, printRatios, startTable } from "./measure.js";
import { callR, getGlmnetRscript } from "./peer.js";
import { createStandardProblem, OTHER_PROBLEMS, STANDARD_SHAPES } from "./problems.js";

export async function comparePaths(title, problems, threshold) {
  const printRow = startTable(
    title,
    "problem",
    "riata, ms",
    "glmnet, ms",
    "ratio",
    "riata KKT",
    "glmnet KKT",
  );
  const ratios = [];
  for (const createProblem of problems) {
    const { name, family, columns, y, options } = await createProblem();
    const x = toMatrix(columns);
    const peer = callR(getGlmnetRscript(), "glmnet_path", {
      x: x.data,
      y,
      family,
      threshold,
      ...options,
    });
    const riataRun = await measureMinTime(() =>
      lassoPath(x, y, { family, ...options, lambda: peer.lambda, workers: 1 }),
    );
    const peerPath = {
      ...peer,
      coefficients: (k) => peer.beta.subarray(k * x.columns, (k + 1) * x.columns),
    };
    const errors = [riataRun.result, peerPath].map((path) =>
      computePathKktError(path, columns, y, { family, ...options }).toExponential(0),
    );
    ratios.push(peer.time[0] / riataRun.time);
    printRow(
      name,
      formatNumber(riataRun.time),
      formatNumber(peer.time[0]),
      formatRatio(ratios.at(-1)),
      ...errors,
    );
  }
  printRatios(title, ratios);
}

const standardProblems = STANDARD_SHAPES.map((shape) => () => createStandardProblem(shape));

export const benchmarkPaths = () =>
  comparePaths("lassoPath against glmnet at its default threshold", standardProblems);
export const benchmarkTightPaths = () =>
  comparePaths("lassoPath against glmnet at threshold 1e-12", standardProblems, 1e-12);
export const benchmarkOtherPaths = () =>
  comparePaths("lassoPath against glmnet on other shapes and real data", OTHER_PROBLEMS);

const withOptions = (shape, options) => () => {
  const problem = createStandardProblem(shape);
  return { ...problem, options, name: `${problem.name}, ${Object.entries(options)[0].join(" ")}` };
};

export async function benchmarkElasticNet() {
  const elasticNetProblems = [0, 1, 2, 5, 7, 10].map((i) =>
    withOptions(STANDARD_SHAPES[i], { l1Ratio: 0.5 }),
  );
  await comparePaths("The elastic net against glmnet", [
    ...elasticNetProblems,
    withOptions(STANDARD_SHAPES[0], { l1Ratio: 0 }),
    withOptions(STANDARD_SHAPES[2], { l1Ratio: 0 }),
  ]);
  await comparePaths(
    "Other links against glmnet",
    ["probit", "cloglog"].flatMap((link) => [
      withOptions(["binomial", 1000, 50], { link }),
      withOptions(["binomial", 100, 1000], { link }),
    ]),
  );
}
