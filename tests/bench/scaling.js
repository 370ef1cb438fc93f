// Time and peak memory from a file to its result. Each measurement comes from a process of its own.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeRandom } from "../support/random.js";
import { formatNumber, formatRatio, startTable } from "./measure.js";

const FILES = [
  ["tall", 50_000, 20],
  ["tall × 10", 500_000, 20],
  ["wide", 200, 5000],
  ["wide × 10", 200, 50_000],
];
const FITS = [
  ["gaussian", 500_000, 40],
  ["binomial", 500_000, 40],
  ["gaussian", 400, 50_000],
  ["binomial", 400, 50_000],
];

function writeRandomCSV(path, rows, columns) {
  const { normal } = makeRandom(1);
  writeFileSync(path, `y,${Array.from({ length: columns }, (_, j) => `x${j + 1}`)}\n`);
  const batchSize = Math.ceil(1e5 / columns);
  for (let first = 0; first < rows; first += batchSize) {
    const lines = Array.from({ length: Math.min(batchSize, rows - first) }, () => {
      const x = Array.from({ length: columns }, normal);
      return `${[x[0] - x[1] + normal(), ...x].map((value) => value.toFixed(4))}\n`;
    });
    appendFileSync(path, lines.join(""));
  }
}

function measureInChild(...args) {
  const script = join(import.meta.dirname, "scaling-child.js");
  return JSON.parse(execFileSync(process.execPath, ["--expose-gc", script, ...args]));
}

const formatShape = (rows, columns) =>
  `${rows.toLocaleString("en")} × ${columns.toLocaleString("en")}`;
const formatMegabytes = (bytes) => formatNumber(bytes / 1e6);

export async function benchmarkScaling() {
  const directory = mkdtempSync(join(tmpdir(), "riata-scaling-"));
  const path = join(directory, "data.csv");
  const printFileRow = startTable(
    "From a CSV file to select's result",
    "data",
    "shape",
    "file, MB",
    "read, ms",
    "fit, ms",
    "peak, MB",
  );
  try {
    for (const [name, rows, columns] of FILES) {
      writeRandomCSV(path, rows, columns);
      const { read, fit, peak } = measureInChild("file", path);
      printFileRow(
        name,
        formatShape(rows, columns),
        formatMegabytes(statSync(path).size),
        formatNumber(read),
        formatNumber(fit),
        formatMegabytes(peak),
      );
    }
  } finally {
    rmSync(directory, { recursive: true });
  }

  const printFitRow = startTable(
    "Memory that select adds to its input",
    "family",
    "shape",
    "design, MB",
    "added, MB",
    "over the design",
  );
  for (const [family, rows, columns] of FITS) {
    const { added } = measureInChild("fit", family, rows, columns);
    const design = 8 * rows * columns;
    printFitRow(
      family,
      formatShape(rows, columns),
      formatMegabytes(design),
      formatMegabytes(added),
      formatRatio(added / design),
    );
  }
}
