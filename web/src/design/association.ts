// A marginal test of whether an incomplete column is related to the response.
import { type Column, isMissing, type NumericColumn } from "../table/column.ts";

/** Twice the log Bayes factor above which the evidence counts as decisive. */
const DECISIVE_EVIDENCE = 10;

const sum = (values: Float64Array): number => values.reduce((a, b) => a + b, 0);

function center(values: Float64Array): Float64Array {
  const mean = sum(values) / values.length;
  return values.map((value) => value - mean);
}

/** The sum of squares of the centered `x` that the response explains, and its degrees of freedom. */
function explainByResponse(x: Float64Array, response: Column, rows: Int32Array): [number, number] {
  if (response.kind === "number") {
    const y = center(Float64Array.from(rows, (row) => response.values[row]));
    const crossProduct = sum(x.map((value, i) => value * y[i]));
    return [crossProduct ** 2 / sum(y.map((value) => value ** 2)), 1];
  }
  const classSums = new Float64Array(response.levels.length);
  const classSizes = new Float64Array(response.levels.length);
  for (const [i, row] of rows.entries()) {
    classSums[response.codes[row]] += x[i];
    classSizes[response.codes[row]]++;
  }
  const explained = sum(classSums.map((total, k) => total ** 2 / Math.max(classSizes[k], 1)));
  return [explained, classSizes.filter(Boolean).length - 1];
}

/**
 * Regresses the column on the response, in the m of `rows` where it is observed, and compares that
 * with no relation by BIC: −m log(1 − R²) − df log m > 10. False where R² is undefined.
 */
export function isAssociated(column: NumericColumn, response: Column, rows: Int32Array): boolean {
  const observedRows = rows.filter((row) => !isMissing(column, row));
  const count = observedRows.length;
  const x = center(Float64Array.from(observedRows, (row) => column.values[row]));
  const [explained, degreesOfFreedom] = explainByResponse(x, response, observedRows);
  const rSquared = Math.min(explained / sum(x.map((value) => value ** 2)), 1);
  const evidence = -count * Math.log1p(-rSquared) - degreesOfFreedom * Math.log(count);
  return count > degreesOfFreedom + 2 && evidence > DECISIVE_EVIDENCE;
}
