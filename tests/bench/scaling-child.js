// One measurement for scaling.js, printed as JSON.
import { readFileSync } from "node:fs";
import { readCSV, select } from "riata";
import { drawResponse, makeRandom, toData } from "../support/random.js";

const getPeakBytes = () => 1024 * process.resourceUsage().maxRSS;

async function measureFile(path) {
  const start = performance.now();
  const table = await readCSV(readFileSync(path));
  const read = performance.now() - start;
  await select(table, { y: "y" });
  return { read, fit: performance.now() - start - read, peak: getPeakBytes() };
}

async function measureFit(family, rows, columnCount) {
  const random = makeRandom(1);
  // Filled in place, so that generating the data does not raise the peak memory.
  const columns = Array.from({ length: Number(columnCount) }, () => {
    const column = new Float64Array(Number(rows));
    for (let i = 0; i < column.length; i++) column[i] = random.normal();
    return column;
  });
  const data = toData(columns, drawResponse(random, family, columns[0]));
  globalThis.gc();
  const before = process.memoryUsage.rss();
  await select(data, { y: "y", family });
  return { added: getPeakBytes() - before };
}

const [name, ...args] = process.argv.slice(2);
console.log(JSON.stringify(await { file: measureFile, fit: measureFit }[name](...args)));
