// The fitted rows of a table, as term encoders read them.
import { gatherRows } from "../common/values.ts";
import type { Column, NumericColumn, TextColumn } from "../table/column.ts";
import type { NumberFormat } from "../table/format.ts";
import type { LevelCodes, Sample, SparseColumn, TermSource } from "../terms/term-encoder.ts";
import type { DesignSpec } from "./design-spec.ts";
import type { RowValues } from "./options.ts";
import { maskIndicatorCode } from "./row-values.ts";
import { addSparseSource } from "./sparse-columns.ts";

function normalizeWeights(
  rowCount: number,
  { weights, frequencies, trials }: RowValues,
): Float64Array {
  // Scaling by the largest weight first keeps the sum finite.
  const maxWeight = weights?.reduce((max, weight) => Math.max(max, weight), 0) ?? 1;
  const products = new Float64Array(rowCount);
  let total = 0;
  for (let row = 0; row < rowCount; row++) {
    products[row] = (weights ? weights[row] / maxWeight : 1) * (frequencies ? frequencies[row] : 1);
    if (trials) products[row] *= trials[row];
    total += products[row];
  }
  for (let row = 0; row < rowCount; row++) products[row] /= total;
  return products;
}

/** `rowValues` has one entry for each of `rows`. */
export function createSample(columns: Column[], rows: Int32Array, rowValues: RowValues): Sample {
  const columnsByName = new Map<string, Column>();
  for (const column of columns) columnsByName.set(column.name, column);
  const getNumeric = (name: string): NumericColumn => columnsByName.get(name) as NumericColumn;
  const levelCodes = new Map<string, LevelCodes>();
  return {
    rowCount: rows.length,
    weights: normalizeWeights(rows.length, rowValues),
    frequencies: rowValues.frequencies,
    getCodedNumbers: (name) => gatherRows(getNumeric(name).values, rows),
    getNumbers(name) {
      const { values, format } = getNumeric(name);
      return maskIndicatorCode(gatherRows(values, rows), format);
    },
    isComplete(name) {
      const column = columnsByName.get(name) as Column;
      // In the fitted rows, every cell of a text column has a level.
      if (column.kind === "text") return true;
      return column.missingCount === 0 && column.format.indicatorCode === undefined;
    },
    getLevelCodes(name) {
      const { levels, codes } = columnsByName.get(name) as TextColumn;
      const gathered = levelCodes.get(name) ?? { levels, codes: gatherRows(codes, rows) };
      levelCodes.set(name, gathered);
      return gathered;
    },
  };
}

/** The same sample, with only the columns of `spec`. It shares no array with the caller's data. */
export function copySample(sample: Sample, { columns }: Pick<DesignSpec, "columns">): Sample {
  const numbers = new Map<string, { values: Float64Array; format: NumberFormat }>();
  const levelCodes = new Map<string, LevelCodes>();
  const sparseColumns = new Map<string, SparseColumn>();
  for (const { name, format } of columns) {
    const sparseColumn = sample.findSparseColumn?.(name);
    if (sparseColumn) sparseColumns.set(name, sparseColumn);
    else if (format.type === "text") levelCodes.set(name, sample.getLevelCodes(name));
    else numbers.set(name, { values: sample.getCodedNumbers(name).slice(), format });
  }
  const { rowCount, weights, frequencies } = sample;
  const copy = { ...createTermSource(rowCount, numbers, levelCodes), weights, frequencies };
  return addSparseSource(copy, (name) => sparseColumns.get(name));
}

/** A column that neither map has is empty. */
export function createTermSource(
  rowCount: number,
  numbers: Map<string, { values: Float64Array; format: NumberFormat }>,
  levelCodes: Map<string, LevelCodes>,
): TermSource {
  return {
    rowCount,
    isComplete: () => false,
    getCodedNumbers: (name) => numbers.get(name)?.values ?? new Float64Array(0),
    getNumbers(name) {
      const column = numbers.get(name);
      return column ? maskIndicatorCode(column.values, column.format) : new Float64Array(0);
    },
    getLevelCodes: (name) => levelCodes.get(name) ?? { levels: [], codes: new Int32Array(0) },
  };
}
