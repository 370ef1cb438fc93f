// What both studies share: their command line, Markdown tables and figure files.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { DOMParser } from "linkedom";

const { values: flags } = parseArgs({
  options: {
    quick: { type: "boolean", default: false },
    out: { type: "string", default: join(import.meta.dirname, "../../build/examples") },
  },
});
const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml");

/** A quick run takes seconds, and its estimates are imprecise. */
export const isQuick = flags.quick;

export function printTable(title, header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  console.log(`### ${title}\n\n${lines.join("\n")}\n`);
}

/** Prints a result's diagnostics, such as failed replicates. */
export function printDiagnostics(name, { diagnostics }) {
  for (const { message } of diagnostics) console.log(`Note on ${name}: ${message}\n`);
}

export function saveFigure(name, plot, result, options = {}) {
  mkdirSync(flags.out, { recursive: true });
  const file = join(flags.out, `${name.replaceAll(" ", "-")}.svg`);
  writeFileSync(file, `${plot(result, { ...options, document }).outerHTML}\n`);
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function standardDeviation(values) {
  const center = mean(values);
  const squares = values.map((value) => (value - center) ** 2);
  return Math.sqrt((mean(squares) * values.length) / (values.length - 1));
}

/** The nearest-rank quantile at `level`. */
export const quantile = (values, level) =>
  values.toSorted((a, b) => a - b)[Math.round(level * (values.length - 1))];
