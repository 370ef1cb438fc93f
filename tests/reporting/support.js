import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readCSV } from "riata";
import { readGolden, root, toRows } from "../support/data.js";

/** Simulated data with a response of each family, and the values that R gives for them. */
export const table = await readCSV(readFileSync(join(root, "tests/golden/reporting.csv")));
export const rows = toRows(table);
export const expected = readGolden("reporting");

export const findEffect = (effects, term) => effects.find((effect) => effect.term === term);

export const computeMean = (values) =>
  values.reduce((sum, value) => sum + value, 0) / values.length;
