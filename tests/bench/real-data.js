// Real tables from R's packages. Those marked `isHeldOut` are run only to report, never to tune.
import { execFileSync } from "node:child_process";
import { readCSV } from "riata";
import { getGlmnetRscript } from "./peer.js";

const TABLES = [
  ["MASS::Boston", "medv", "gaussian"],
  ["modeldata::concrete", "compressive_strength", "gaussian"],
  ["ISLR::Wage", "wage", "gaussian", ["logwage", "region"]],
  ["ISLR::Auto", "mpg", "gaussian", ["name"]],
  ["ISLR::College", "Outstate", "gaussian"],
  ["ISLR::Hitters", "Salary", "gaussian"],
  ["modeldata::ames", "Sale_Price", "gaussian"],
  ["ISLR::Carseats", "Sales", "gaussian"],
  ["mlbench::Sonar", "Class", "binomial"],
  ["modeldata::cells", "class", "binomial", ["case"]],
  ["modeldata::mlc_churn", "churn", "binomial", ["state"]],
  ["modeldata::attrition", "Attrition", "binomial"],
  ["mlbench::Ionosphere", "Class", "binomial", ["V2"]],
  ["ISLR::OJ", "Purchase", "binomial"],
  ["MASS::quine", "Days", "poisson"],
  ["modeldata::Chicago", "ridership", "gaussian", ["date"]],
  ["ISLR::Caravan", "Purchase", "binomial"],
  ["MASS::epil", "y", "poisson", ["subject"]],
];

export const REAL_TABLES = TABLES.map(([source, y, family, excluded = []], index) => ({
  name: source.split("::")[1],
  ...{ source, y, family, excluded },
  isHeldOut: index % 2 === 1,
}));

/** The complete rows as CSV text. */
export function exportRealTable({ source, excluded }) {
  const [library, name] = source.split("::");
  const program = `data(${name}, package = "${library}"); table <- na.omit(as.data.frame(${name}))
    write.csv(table[setdiff(names(table), c(${excluded.map((column) => `"${column}"`)}))], row.names = FALSE)`;
  return execFileSync(getGlmnetRscript(), ["-e", program.replace("\n", ";")], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
}

export const readRealTable = (spec) => readCSV(exportRealTable(spec));

/** The table's columns for glmnet: numbers, and an indicator for each level but the first. */
export function encodeRealTable(table, { y, family }) {
  const encode = (name) => {
    const values = table.column(name);
    if (values instanceof Float64Array) return [values];
    const [, ...levels] = [...new Set(values)].sort();
    return levels.map((level) => Float64Array.from(values, (value) => value === level));
  };
  const [response] = encode(y);
  const event = family === "binomial" ? table.column(y)[response.indexOf(1)] : undefined;
  return {
    columns: table.columnNames.filter((name) => name !== y).flatMap(encode),
    response,
    event,
  };
}
