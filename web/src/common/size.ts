import { RiataError } from "./errors.ts";
import { formatCount } from "./format.ts";

const MAX_CELL_COUNT = 150e6;
/** The core's address space of 4 GiB, in float64 values. */
const CORE_CAPACITY = 2 ** 29;
/** The vectors with one value for each row that the leanest fit holds beside the matrix. */
const MIN_ROW_VECTOR_COUNT = 8;

export interface SizeOptions {
  remedy?: string;
  /** The source columns that make the design so large. */
  columns?: string[];
  /** The values that the design stores, if not one for each cell. */
  storedValueCount?: number;
  /** How many copies of the matrix the core holds. */
  copyCount?: number;
  /** How many further vectors with one value for each row it holds. */
  rowVectorCount?: number;
}

/** Throws TOO_LARGE for a design past the limit on cells, or with too many rows for the core's memory. */
export function checkSize(
  rowCount: number,
  termCount: number,
  {
    remedy = "Use fewer rows or columns.",
    columns,
    storedValueCount = rowCount * termCount,
    copyCount = 1,
    rowVectorCount = MIN_ROW_VECTOR_COUNT,
  }: SizeOptions = {},
): void {
  const valuesPerRow = storedValueCount / Math.max(rowCount, 1);
  const maxRowCount = Math.floor(CORE_CAPACITY / (copyCount * valuesPerRow + rowVectorCount));
  const hasTooManyCells = storedValueCount > MAX_CELL_COUNT;
  if (!hasTooManyCells && rowCount <= maxRowCount) return;
  const limit = hasTooManyCells
    ? `150 million ${storedValueCount === rowCount * termCount ? "cells" : "stored values"}`
    : `${formatCount(maxRowCount, "row")} that fit in WebAssembly's 4 GiB of memory`;
  const message = `The design would have ${formatCount(rowCount, "row")} and ${formatCount(termCount, "term")}, past the limit of ${limit}. ${remedy}`;
  throw new RiataError("TOO_LARGE", message, { columns });
}
