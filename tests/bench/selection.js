// select, cross-validation and the bootstrap against glmnet.
import { bootstrap, select } from "riata";
import { toData, toMatrix } from "../support/random.js";
import { formatNumber, formatRatio, measureMinTime, printRatios, startTable } from "./measure.js";
import { callR, getGlmnetRscript } from "./peer.js";
import { createStandardProblem, OTHER_PROBLEMS, STANDARD_SHAPES } from "./problems.js";

async function compareSelections(title, problems) {
  const printRow = startTable(
    `select against cv.glmnet on ${title}, in ms on one core`,
    "problem",
    "cv.glmnet",
    "select",
    "ratio",
    "select with cv",
    "ratio",
  );
  const ratios = [[], []];
  for (const createProblem of problems) {
    const { name, family, columns, y } = await createProblem();
    const peer = callR(getGlmnetRscript(), "glmnet_cv", { x: toMatrix(columns).data, y, family })
      .time[0];
    const data = toData(columns, y);
    const cells = [];
    for (const [i, options] of [{}, { criteria: ["cvMin", "cv1se"] }].entries()) {
      const { time } = await measureMinTime(async () =>
        (await select(data, { y: "y", family, workers: 1, ...options })).model(),
      );
      ratios[i].push(peer / time);
      cells.push(formatNumber(time), formatRatio(peer / time));
    }
    printRow(name, formatNumber(peer), ...cells);
  }
  printRatios("select with its defaults", ratios[0]);
  printRatios("select by 10-fold cross-validation", ratios[1]);
}

export async function benchmarkSelection() {
  await compareSelections(
    "the standard problems",
    STANDARD_SHAPES.map((shape) => () => createStandardProblem(shape)),
  );
  await compareSelections("other shapes and real data", OTHER_PROBLEMS);
}

export async function benchmarkBootstrap() {
  const printRow = startTable(
    "The bootstrap of the heart data",
    "comparison",
    "slower, ms",
    "faster, ms",
    "ratio",
  );
  const { columns, y } = await OTHER_PROBLEMS[0]();
  const measureBootstrap = async (options) =>
    (
      await measureMinTime(() =>
        bootstrap(toData(columns, y), { y: "y", criteria: ["aic", "bic"], ...options }),
      )
    ).time;
  const printComparison = (name, slower, faster) =>
    printRow(name, formatNumber(slower), formatNumber(faster), formatRatio(slower / faster));
  const peer = callR(getGlmnetRscript(), "glmnet_bootstrap", {
    x: toMatrix(columns).data,
    y,
    replicates: 1000,
  }).time[0];
  printComparison(
    "1000 replicates: a loop over glmnet, one worker",
    peer,
    await measureBootstrap({ replicates: 1000, workers: 1 }),
  );
  printComparison(
    "5000 replicates: one worker, two workers",
    await measureBootstrap({ replicates: 5000, workers: 1 }),
    await measureBootstrap({ replicates: 5000, workers: 2 }),
  );
}
