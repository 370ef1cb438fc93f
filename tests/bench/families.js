// The Cox, multinomial and further families beside glmnet: processor time, and what is selected.
import { lassoPath, select } from "riata";
import { readDataTable, toRows } from "../support/data.js";
import { drawFamilyResponse, FURTHER_FAMILIES, toFamilyTable } from "../support/family-data.js";
import { drawColumns, makeRandom, toMatrix } from "../support/random.js";
import { formatNumber, formatRatio, mean, printRatios, startTable } from "./measure.js";
import { callR, getGlmnetRscript } from "./peer.js";

const REPLICATES = Number(process.env.RIATA_REPLICATES ?? 100);
/** cv.glmnet fits only the first data sets of each design, since it is slow for some families. */
const PEER_REPLICATES = Number(process.env.RIATA_PEER_REPLICATES ?? REPLICATES);
const FIRST_SEED = Number(process.env.RIATA_SEED ?? 20270108);

/** The minimum processor time of several runs, in milliseconds. */
async function measureCpuTime(action) {
  const times = [];
  while (times.length < 3 || (times.length < 20 && times.reduce((a, b) => a + b) < 1500)) {
    const start = process.cpuUsage();
    await action();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return Math.min(...times);
}

/** Columns correlated at 0.5, with effects of falling size and alternating sign. */
function createProblem(family, rows, count, { classCount, variant } = {}) {
  const random = makeRandom(rows + count);
  const columns = drawColumns(random, rows, count, { common: 0.5 });
  const effects = Array.from({ length: 30 }, (_, j) => (-1) ** j * Math.exp(-j / 5));
  const response = drawFamilyResponse(random, family, columns, effects, { classCount });
  if (variant === "tied") response.y = response.y.map((time) => Math.ceil(30 * time));
  if (variant === "start-stop") response.start = response.y.map((time) => time * random.uniform());
  const detail = classCount ? `${classCount} classes` : variant;
  const name = `${family} ${rows} × ${count}${detail ? `, ${detail}` : ""}`;
  return { name, family, columns, response };
}

/** The complete rows of an example, with its numeric columns. */
async function readProblem(name, family, responseNames, createResponse) {
  const rows = toRows(await readDataTable(name)).filter(
    (row) => !Object.values(row).some(Number.isNaN),
  );
  const getColumn = (key) => Float64Array.from(rows, (row) => row[key]);
  const keys = Object.keys(rows[0]).filter(
    (key) => typeof rows[0][key] === "number" && !responseNames.includes(key),
  );
  return { name, family, columns: keys.map(getColumn), response: createResponse(rows) };
}

export const SPEED_PROBLEMS = {
  cox: [
    () => createProblem("cox", 1000, 100),
    () => createProblem("cox", 10000, 50, { variant: "tied" }),
    () => createProblem("cox", 2000, 50, { variant: "start-stop" }),
    () => createProblem("cox", 100, 1000),
    () => createProblem("cox", 300, 400),
    () =>
      readProblem("pbc", "cox", ["id", "time", "status"], (rows) => ({
        y: Float64Array.from(rows, ({ time }) => time),
        status: Float64Array.from(rows, ({ status }) => status === 2),
      })),
  ],
  multinomial: [
    () => createProblem("multinomial", 1000, 100, { classCount: 3 }),
    () => createProblem("multinomial", 5000, 50, { classCount: 5 }),
    () => createProblem("multinomial", 1000, 30, { classCount: 10 }),
    () => createProblem("multinomial", 100, 5000, { classCount: 3 }),
    () => createProblem("multinomial", 300, 1000, { classCount: 4 }),
    () =>
      readProblem("penguins", "multinomial", [], (rows) => ({
        y: Float64Array.from(rows, ({ species }) =>
          ["Adelie", "Chinstrap", "Gentoo"].indexOf(species),
        ),
      })),
  ],
};

export function timePeer({ family, columns, response }) {
  const inputs = { x: toMatrix(columns).data, family, ...response };
  return callR(getGlmnetRscript(), "glmnet_family_times", inputs);
}

/** The path is solved on glmnet's own `lambda`. */
export async function timeRiata({ family, columns, response }, lambda) {
  const { y, ...roles } = response;
  const x = toMatrix(columns);
  const { data, options } = toFamilyTable(family, columns, response);
  return {
    path: await measureCpuTime(() => lassoPath(x, y, { family, ...roles, lambda, workers: 1 })),
    select: await measureCpuTime(async () =>
      (await select(data, { ...options, workers: 1 })).model(),
    ),
  };
}

export async function benchmarkFamilySpeed() {
  for (const [family, problems] of Object.entries(SPEED_PROBLEMS)) {
    const printRow = startTable(
      `The ${family} family against glmnet, in ms of processor time on one core`,
      ...["problem", "lassoPath", "glmnet", "ratio", "select", "cv.glmnet", "ratio"],
    );
    const ratios = { lassoPath: [], select: [] };
    for (const create of problems) {
      const problem = await create();
      const peer = timePeer(problem);
      const times = await timeRiata(problem, peer.lambda);
      const compare = (call, time, [peerTime]) => {
        ratios[call].push(peerTime / time);
        return [formatNumber(time), formatNumber(peerTime), formatRatio(peerTime / time)];
      };
      printRow(
        problem.name,
        ...compare("lassoPath", times.path, peer.path),
        ...compare("select", times.select, peer.cv),
      );
    }
    for (const [call, values] of Object.entries(ratios)) printRatios(`${family}, ${call}`, values);
  }
}

/** Rows, columns, and the effects of the columns 1, 2 and 5. */
const QUALITY_DESIGNS = [
  [300, 20, [0.8, 0.5, 0, 0, -0.5]],
  [120, 200, [1, 0.8, 0, 0, -0.8]],
  [100, 20, []],
  [60, 200, []],
];
/** Equal effects are weaker for classes, and stronger with several trials. */
const EFFECT_SCALES = { multinomial: 1.5, binomial: 0.6 };

/** For each data set, whether riata and cv.glmnet select exactly the true columns. */
async function runStudy(family, [rows, count, sizes], seed) {
  const random = makeRandom(seed);
  const effects = sizes.map((size) => size * (EFFECT_SCALES[family] ?? 1));
  const sets = Array.from({ length: REPLICATES }, () => {
    const columns = drawColumns(random, rows, count, { chain: 0.5 });
    return { columns, response: drawFamilyResponse(random, family, columns, effects) };
  });
  const isExact = (isSelected) =>
    sets[0].columns.every((_, j) => isSelected(j) === Boolean(effects[j]));
  const ours = [];
  for (const { columns, response } of sets) {
    const { data, options } = toFamilyTable(family, columns, response);
    const { variables } = (await select(data, options)).model();
    ours.push(isExact((j) => variables.includes(`x${j + 1}`)));
  }
  const peerSets = sets.slice(0, sizes.length > 0 ? PEER_REPLICATES : 0);
  if (peerSets.length === 0) return { ours, theirs: [] };
  const concatenate = (role) => [role, toMatrix(peerSets.map((set) => set.response[role])).data];
  const { selected } = callR(getGlmnetRscript(), "glmnet_family_models", {
    x: toMatrix(peerSets.flatMap((set) => set.columns)).data,
    ...Object.fromEntries(Object.keys(sets[0].response).map(concatenate)),
    // glmnet cannot estimate θ, so it is given the true one.
    ...{ family, sets: peerSets.length, theta: 2 },
  });
  return { ours, theirs: peerSets.map((_, i) => isExact((j) => selected[i * count + j] === 1)) };
}

export async function benchmarkFamilyQuality() {
  const printRow = startTable(
    `Per cent of exact sets: bayesFactor on ${REPLICATES} data sets / cv.glmnet's minimum on ${PEER_REPLICATES}`,
    "family",
    ...QUALITY_DESIGNS.map(
      ([rows, count, sizes]) => `${rows} × ${count}${sizes.length ? "" : ", noise"}`,
    ),
  );
  for (const family of FURTHER_FAMILIES) {
    const cells = [];
    for (const [index, design] of QUALITY_DESIGNS.entries()) {
      const study = await runStudy(family, design, FIRST_SEED + index);
      cells.push(
        [study.ours, study.theirs]
          .filter((runs) => runs.length > 0)
          .map((runs) => (100 * mean(runs)).toFixed(0))
          .join(" / "),
      );
    }
    printRow(family === "binomial" ? "binomial with trials" : family, ...cells);
  }
}
