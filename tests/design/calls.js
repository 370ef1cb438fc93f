// Every call that takes a table, with its coefficients by name, so that one test covers them all.
import { bootstrap, bridge, posterior, select } from "riata";

const flattenModel = ({ coefficients, intercept }) => ({
  ...coefficients,
  "(intercept)": intercept,
});

export const CALLS = {
  select: { run: select, getCoefficients: (fit) => flattenModel(fit.model("aic")) },
  posterior: { run: posterior, getCoefficients: (fit) => fit.coefficients },
  bootstrap: {
    run: (data, options) => bootstrap(data, { replicates: 4, ...options }),
    getCoefficients: (fit) => flattenModel(fit.selection.model("aic")),
  },
  bridge: {
    run: (data, options) => bridge(data, { exponent: 1.5, lambda: [0.1, 0.01], ...options }),
    getCoefficients: (fit) => flattenModel(fit.model({ lambda: 0.01 })),
  },
};

export const mapColumns = (data, transform) =>
  Object.fromEntries(Object.entries(data).map(([name, values]) => [name, transform(values, name)]));

export const takeRows = (data, rows) =>
  mapColumns(data, (values) => rows.map((row) => values[row]));

export const generateArray = (length, createItem = (i) => i) =>
  Array.from({ length }, (_, i) => createItem(i));

/** A copy of a column, with `value` in the rows for which `shouldReplace` is true. */
export const replaceCells = (values, value, shouldReplace) =>
  Array.from(values, (original, row) => (shouldReplace(row) ? value : original));
