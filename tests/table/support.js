import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readCSV } from "riata";
import { root } from "../support/data.js";

export const readInput = (name, options) =>
  readCSV(readFileSync(join(root, "tests/faults/inputs", name)), options);

export const joinRows = (rows, delimiter = ",", lineEnding = "\n") =>
  rows.map((row) => row.join(delimiter) + lineEnding).join("");

export const readColumns = async (file, options) => (await readCSV(file, options)).toJSON();

/** A table whose column "v" has these cells. */
export const readWithCells = (cells, options) =>
  readCSV(`g,v\n${cells.map((cell) => `a,"${cell}"\n`).join("")}`, options);

export const readCells = async (cells, options) => [
  ...(await readWithCells(cells, options)).column("v"),
];

export const listCodes = (table) => table.diagnostics.map(({ code }) => code);
