// Each main call on the real tables, beside glmnet, and readCSV beside data.table's fread.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bootstrap, posterior, readCSV, select, validate } from "riata";
import { drawData, makeRandom, toMatrix } from "../support/random.js";
import { formatNumber, formatRatio, measureMinTime, printRatios, startTable } from "./measure.js";
import { comparePaths } from "./path.js";
import { callR, getGlmnetRscript } from "./peer.js";
import { encodeRealTable, REAL_TABLES, readRealTable } from "./real-data.js";

const MAX_POSTERIOR_VARIABLES = 60;

async function createProblem(spec) {
  const table = await readRealTable(spec);
  const { columns, response } = encodeRealTable(table, spec);
  const name = `${spec.name}, ${spec.family} ${table.rowCount} × ${columns.length}`;
  return { name, table, family: spec.family, columns, y: response };
}

async function compareCalls(title, specs) {
  await comparePaths(
    `lassoPath on ${title}`,
    specs.map((spec) => () => createProblem(spec)),
  );
  const CALLS = ["select", "10-fold", "posterior"];
  const printRow = startTable(
    `From table to result on ${title}: ms, and times as fast as cv.glmnet`,
    "table",
    "cv.glmnet",
    ...CALLS,
  );
  const ratios = CALLS.map(() => []);
  for (const spec of specs) {
    const { name, table, family, columns, y } = await createProblem(spec);
    const x = toMatrix(columns).data;
    const [peerTime] = callR(getGlmnetRscript(), "glmnet_cv", { x, y, family }).time;
    const options = { y: spec.y, family, workers: 1 };
    const actions = [
      async () => (await select(table, options)).model(),
      async () => (await select(table, { ...options, criteria: ["cvMin", "cv1se"] })).model(),
    ];
    if (family !== "gaussian" && table.columnNames.length - 1 <= MAX_POSTERIOR_VARIABLES)
      actions.push(() => posterior(table, options));
    const cells = CALLS.map(() => "");
    for (const [i, action] of actions.entries()) {
      const { time, result } = await measureMinTime(action);
      ratios[i].push(peerTime / time);
      const remark = result.converged === false ? ", not converged" : "";
      cells[i] = `${formatNumber(time)}, ${formatRatio(peerTime / time)}${remark}`;
    }
    printRow(name, formatNumber(peerTime), ...cells);
  }
  for (const [i, call] of CALLS.entries()) printRatios(call, ratios[i]);
}

export const benchmarkTuningTables = () =>
  compareCalls(
    "the tables used for tuning",
    REAL_TABLES.filter(({ isHeldOut }) => !isHeldOut),
  );

export const benchmarkHeldOutTables = () =>
  compareCalls(
    "the tables set aside",
    REAL_TABLES.filter(({ isHeldOut }) => isHeldOut),
  );

export async function benchmarkLargeTables() {
  const CALLS = { select, posterior, validate, bootstrap };
  const printRow = startTable(
    "Large tables: seconds, with all workers",
    "table",
    ...Object.keys(CALLS),
  );
  for (const [family, rowCount, columnCount, callCount] of [
    ["binomial", 5000, 1000, 2],
    ["binomial", 100_000, 50, 4],
    ["gaussian", 1_000_000, 20, 3],
    ["binomial", 1_000_000, 20, 2],
  ]) {
    const data = drawData(1, family, rowCount, columnCount, [0.5, 0, 0, -0.3, 0, 0, 0.2, 0, 0.1]);
    const cells = [];
    for (const [i, call] of Object.values(CALLS).entries()) {
      const start = performance.now();
      if (i < callCount) await call(data, { y: "y" });
      cells.push(i < callCount ? formatNumber((performance.now() - start) / 1000) : "");
    }
    printRow(`${family} ${rowCount} × ${columnCount}`, ...cells);
  }
}

/** Every `textPeriod`-th column has five levels, and the others have six significant digits. */
function createCsv(rowCount, columnCount, decimal, textPeriod) {
  const random = makeRandom(1);
  const LEVELS = ["north", "south", "east", "west", "center"];
  const formatCell = (j) =>
    (j + 1) % textPeriod === 0
      ? LEVELS[random.integer(0, 4)]
      : (100 * random.normal()).toPrecision(6).replace(".", decimal);
  const delimiter = decimal === "," ? ";" : ",";
  const formatLine = (format) =>
    Array.from({ length: columnCount }, (_, j) => format(j)).join(delimiter);
  const lines = Array.from({ length: rowCount }, () => formatLine(formatCell));
  return `${formatLine((j) => `x${j + 1}`)}\n${lines.join("\n")}\n`;
}

export async function benchmarkReading() {
  const printRow = startTable(
    "readCSV against fread on one thread",
    "file",
    "MB",
    "fread, ms",
    "readCSV, ms",
    "ratio",
  );
  const directory = mkdtempSync(join(tmpdir(), "riata-bench-"));
  const ratios = [];
  try {
    for (const [name, rowCount, columnCount, decimal, textPeriod] of [
      ["numbers", 20_000, 20, ".", Infinity],
      ["numbers", 300_000, 20, ".", Infinity],
      ["decimal commas", 300_000, 20, ",", Infinity],
      ["a quarter text", 300_000, 20, ".", 4],
      ["numbers", 200, 10_000, ".", Infinity],
    ]) {
      const path = join(directory, "table.csv");
      const text = createCsv(rowCount, columnCount, decimal, textPeriod);
      writeFileSync(path, text);
      const [peerTime] = callR(getGlmnetRscript(), "fread_time", { path, decimal }).time;
      const { time } = await measureMinTime(() => readCSV(readFileSync(path)));
      ratios.push(peerTime / time);
      printRow(
        `${name}, ${rowCount} × ${columnCount}`,
        ...[text.length / 1e6, peerTime, time].map(formatNumber),
        formatRatio(ratios.at(-1)),
      );
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
  printRatios("readCSV", ratios);
}
