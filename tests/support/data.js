// The example data sets and the golden values.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readCSV } from "riata";

export const root = join(import.meta.dirname, "../..");

export const RESPONSES = {
  heart: { y: "chd" },
  diabetes: { y: "progression" },
  prostate: { y: "lpsa" },
  uscrime: { y: "y" },
  biochemists: { y: "art", family: "poisson" },
  gasoline: { y: "octane" },
  golub: { y: "leukemia" },
  credit: { y: "Status" },
};

export const getDataPath = (name) =>
  join(root, "examples/data", name.endsWith(".csv") ? name : `${name}.csv`);
export const readDataText = (name) => readFileSync(getDataPath(name), "utf8");
export const readDataTable = (name) => readCSV(readDataText(name));
export const readGolden = (name) =>
  JSON.parse(readFileSync(join(root, `tests/golden/${name}.json`), "utf8"));

export function toRows(table) {
  const columns = table.columnNames.map((name) => [name, table.column(name)]);
  return Array.from({ length: table.rowCount }, (_, i) =>
    Object.fromEntries(columns.map(([name, values]) => [name, values[i]])),
  );
}

/** A fit's terms and response as numbers, for the rows with no missing numeric value. */
export function createNumericDesign(table, fit) {
  const rows = toRows(table).filter((row) => !Object.values(row).some(Number.isNaN));
  const columns = fit.terms.map((term) => {
    const [name, level] = term.split("=");
    return Float64Array.from(rows, (row) =>
      level ? (row[name] ?? "(missing)") === level : row[name],
    );
  });
  const y = Float64Array.from(rows, (row) =>
    fit.family === "binomial" ? row[fit.response] === fit.event : row[fit.response],
  );
  return { columns, y };
}
