// Sparse matrices and many levels, beside glmnet with its own sparse matrix.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { lassoPath, posterior, select } from "riata";
import { makeRandom } from "../support/random.js";
import { drawLevelData, encodeLevelData } from "../support/sparse.js";
import { formatNumber, formatRatio, measureMinTime, printRatios, startTable } from "./measure.js";
import { callR, getGlmnetRscript } from "./peer.js";
import { createSparseProblem, SPARSE_PROBLEMS } from "./sparse-problems.js";

function callGlmnet(name, { values, rowIndices, columnPointers }, y, family) {
  return callR(getGlmnetRscript(), name, { values, rowIndices, columnPointers, y, family });
}

/** The core's peak memory, divided by the size of the CSC arrays plus the result. */
function measureMemoryRatio(index) {
  const script = join(import.meta.dirname, "sparse-child.js");
  return Number(execFileSync(process.execPath, [script, index], { encoding: "utf8" }));
}

export async function benchmarkSparsePaths() {
  const title = "lassoPath against glmnet on sparse matrices";
  const printRow = startTable(
    title,
    ...["problem", "stored values", "last model", "riata, ms", "glmnet, ms", "ratio"],
    ...["riata KKT", "memory"],
  );
  const ratios = [];
  for (const [index, specification] of SPARSE_PROBLEMS.entries()) {
    const { name, family, x, y } = createSparseProblem(specification);
    const peer = callGlmnet("glmnet_sparse_path", x, y, family);
    const { time, result } = await measureMinTime(() =>
      lassoPath(x, y, { family, lambda: peer.lambda, workers: 1 }),
    );
    ratios.push(peer.time[0] / time);
    printRow(
      ...[name, x.values.length, result.size.at(-1), formatNumber(time)],
      ...[formatNumber(peer.time[0]), formatRatio(ratios.at(-1))],
      ...[Math.max(...result.kktError).toExponential(0), formatRatio(measureMemoryRatio(index))],
    );
  }
  printRatios(title, ratios);
}

export async function benchmarkLevels() {
  const printRow = startTable(
    "20,000 rows with 10 numbers and one categorical variable, in ms on one core",
    ...["problem", "cv.glmnet", "select", "ratio", "select with cv", "ratio", "posterior"],
    "predict",
  );
  for (const family of ["gaussian", "binomial"]) {
    for (const levelCount of [10, 300, 3000]) {
      const levelData = drawLevelData(makeRandom(1), family, 20_000, levelCount);
      const { data } = levelData;
      const x = encodeLevelData(levelData, levelCount);
      const [peerTime] = callGlmnet("glmnet_sparse_cv", x, data.y, family).time;
      const options = { y: "y", workers: 1 };
      const plain = await measureMinTime(() => select(data, options));
      const validated = await measureMinTime(() =>
        select(data, { ...options, criteria: ["cvMin"] }),
      );
      const averaged = await measureMinTime(() => posterior(data, options));
      const model = plain.result.model({ lambda: plain.result.path.lambda.at(-1) });
      const predicted = await measureMinTime(() => model.predict(data));
      printRow(
        `${family}, ${levelCount} levels`,
        formatNumber(peerTime),
        ...[plain, validated].flatMap(({ time }) => [
          formatNumber(time),
          formatRatio(peerTime / time),
        ]),
        ...[averaged, predicted].map(({ time }) => formatNumber(time)),
      );
    }
  }
}
