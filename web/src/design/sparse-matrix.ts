// Sparse matrices as callers give them.
import { RiataError } from "../common/errors.ts";
import { formatCount, formatValue } from "../common/format.ts";
import { checkSize } from "../common/size.ts";
import { isList, isRecord } from "../common/values.ts";

/** Compressed sparse column (CSC) form, as in SciPy and R. Indices count from 0. */
export interface SparseMatrix {
  rows: number;
  columns: number;
  /** The stored values, column by column. */
  values: ArrayLike<number>;
  /** The row of each value. Within a column they may be in any order, but not repeat. */
  rowIndices: ArrayLike<number>;
  /** Column j has the values from columnPointers[j] up to columnPointers[j + 1]. */
  columnPointers: ArrayLike<number>;
}

/** A SparseMatrix that has been validated. */
export interface CompressedColumns extends SparseMatrix {
  values: Float64Array;
  rowIndices: Int32Array;
  columnPointers: Int32Array;
}

/** The core holds about this many numbers for each sparse column, beside its values. */
const COLUMN_OVERHEAD = 40;

export function countStoredValues({ columns, values }: SparseMatrix): number {
  return values.length + COLUMN_OVERHEAD * columns;
}

/** `name` is that of the argument or option. The result may share the arrays of `given`. */
export function parseSparseMatrix(given: unknown, name: string): CompressedColumns {
  const fail = (problem: string): never => {
    throw new RiataError("INVALID_DATA", `${name}${problem}`);
  };
  if (!isRecord(given))
    return fail(" must be { rows, columns, values, rowIndices, columnPointers }.");
  for (const field of ["rows", "columns"]) {
    if (!Number.isInteger(given[field]) || Number(given[field]) < 0)
      fail(`.${field} must be a non-negative integer, but is ${formatValue(given[field])}.`);
  }
  for (const field of ["values", "rowIndices", "columnPointers"]) {
    if (!isList(given[field]))
      fail(`.${field} must be an array of numbers, but is ${formatValue(given[field])}.`);
  }
  const matrix = given as unknown as SparseMatrix;
  const { rows, columns, values, rowIndices, columnPointers } = matrix;
  if (columnPointers.length !== columns + 1) {
    fail(
      `.columnPointers has ${formatCount(columnPointers.length, "number")}, but ${formatCount(columns, "column")} need ${columns + 1}. The matrix must be compressed by column (CSC), not by row.`,
    );
  }
  if (rowIndices.length !== values.length) {
    fail(
      `.rowIndices has ${formatCount(rowIndices.length, "number")}, but ${name}.values has ${values.length}.`,
    );
  }
  checkSize(rows, columns, { storedValueCount: countStoredValues(matrix) });
  for (let j = 0; j <= columns; j++) {
    const pointer = columnPointers[j];
    const min = j === columns ? values.length : j > 0 ? columnPointers[j - 1] : 0;
    if (Number.isInteger(pointer) && pointer >= min && pointer <= (j > 0 ? values.length : 0))
      continue;
    fail(
      `.columnPointers[${j}] is ${formatValue(pointer)}. The pointers must be integers that start at 0, never decrease, and end at the number of values, ${values.length}.`,
    );
  }
  /** For each row, 1 + the last column that has it. */
  const lastColumns = new Int32Array(rows);
  for (let j = 0; j < columns; j++) {
    for (let i = columnPointers[j], end = columnPointers[j + 1]; i < end; i++) {
      const row = rowIndices[i];
      if (!(Number.isInteger(row) && row >= 0 && row < rows)) {
        fail(
          `.rowIndices[${i}] is ${formatValue(row)}. A row index must be an integer from 0 to ${rows - 1}.`,
        );
      }
      if (lastColumns[row] === j + 1) {
        fail(
          `.rowIndices[${i}] repeats the row index ${row} within a column. Sum the duplicate entries first.`,
        );
      }
      lastColumns[row] = j + 1;
      if (typeof values[i] !== "number")
        fail(`.values[${i}] must be a number, but is ${formatValue(values[i])}.`);
    }
  }
  const toIndices = (indices: ArrayLike<number>): Int32Array =>
    indices instanceof Int32Array ? indices : new Int32Array(indices);
  return {
    rows,
    columns,
    values: values instanceof Float64Array ? values : new Float64Array(values),
    rowIndices: toIndices(rowIndices),
    columnPointers: toIndices(columnPointers),
  };
}

/** A copy with only these rows and columns, in their order. */
export function selectSubmatrix(
  { rows, values, rowIndices, columnPointers }: CompressedColumns,
  keptRows: Int32Array,
  keptColumns: readonly number[],
): CompressedColumns {
  const newRows = new Int32Array(rows).fill(-1);
  for (let i = 0; i < keptRows.length; i++) newRows[keptRows[i]] = i;
  const result = {
    rows: keptRows.length,
    columns: keptColumns.length,
    values: new Float64Array(values.length),
    rowIndices: new Int32Array(values.length),
    columnPointers: new Int32Array(keptColumns.length + 1),
  };
  let count = 0;
  for (const [newColumn, j] of keptColumns.entries()) {
    for (let i = columnPointers[j]; i < columnPointers[j + 1]; i++) {
      if (newRows[rowIndices[i]] < 0) continue;
      result.rowIndices[count] = newRows[rowIndices[i]];
      result.values[count++] = values[i];
    }
    result.columnPointers[newColumn + 1] = count;
  }
  return sliceColumns(result, 0, keptColumns.length);
}

/** A view of the columns from `begin` up to `end`. */
export function sliceColumns(
  { rows, values, rowIndices, columnPointers }: CompressedColumns,
  begin: number,
  end: number,
): CompressedColumns {
  const [first, last] = [columnPointers[begin], columnPointers[end]];
  return {
    rows,
    columns: end - begin,
    values: values.subarray(first, last),
    rowIndices: rowIndices.subarray(first, last),
    columnPointers: columnPointers.subarray(begin, end + 1).map((pointer) => pointer - first),
  };
}
