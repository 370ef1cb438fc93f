import { MISSING_INDEX } from "../table/column.ts";
import type { CategoricalSpec } from "../terms/categorical.ts";
import type { SparseColumn, TermSource } from "../terms/term-encoder.ts";
import { encodeTerm, type Term } from "../terms/terms.ts";
import { type CompressedColumns, countStoredValues, sliceColumns } from "./sparse-matrix.ts";

/** For each row, which of `columns` indicator columns is 1, or −1 for none. */
interface IndicatorColumns {
  columns: number;
  codes: Int32Array;
}

/** Consecutive columns of a design that are not stored densely. */
export type SparseBlock = (CompressedColumns | IndicatorColumns) & { firstColumn: number };

/** A matrix whose dense columns are written directly into the core's memory, with no complete copy. */
export interface MatrixSource {
  rows: number;
  /** Those of `sparseBlocks` included. */
  columns: number;
  /** Writes the dense columns from the `first` of them, as many as fit in `target`, column by column. */
  fill(first: number, target: Float64Array): void;
  /** In increasing order of column. */
  sparseBlocks?: SparseBlock[];
  /** The number of cells in any matrix that the job allocates for itself. */
  cellsInCore?: number;
}

/** For a job that takes no data. */
export const NO_MATRIX: MatrixSource = { rows: 0, columns: 0, fill: () => {} };

export function countDenseColumns({ columns, sparseBlocks = [] }: MatrixSource): number {
  return sparseBlocks.reduce((count, block) => count - block.columns, columns);
}

export function countStoredCells(matrix: MatrixSource): number {
  return (matrix.sparseBlocks ?? []).reduce(
    (count, block) => count + ("codes" in block ? matrix.rows : countStoredValues(block)),
    matrix.rows * countDenseColumns(matrix),
  );
}

/** A variable with more indicator terms than this is stored as codes. */
export const MAX_DENSE_LEVEL_COUNT = 2;
/** The same in a design of few cells, where dense products are faster. */
const SMALL_DESIGN = { maxCellCount: 2e6, maxDenseLevelCount: 32 };

function encodeIndicators(terms: CategoricalSpec[], source: TermSource): IndicatorColumns {
  const { levels, codes } = source.getLevelCodes(terms[0].column);
  const termIndices = new Map(terms.map(({ level }, j) => [level, j]));
  const lookup = Int32Array.from([null, ...levels], (level) => termIndices.get(level) ?? -1);
  return { columns: terms.length, codes: codes.map((code) => lookup[code - MISSING_INDEX]) };
}

export function createTermMatrix(terms: readonly Term[], source: TermSource): MatrixSource {
  const { rowCount } = source;
  const maxDenseLevelCount =
    rowCount * terms.length <= SMALL_DESIGN.maxCellCount
      ? SMALL_DESIGN.maxDenseLevelCount
      : MAX_DENSE_LEVEL_COUNT;
  const findSparseColumn = (term?: Term): SparseColumn | undefined =>
    term?.type === "numeric" ? source.findSparseColumn?.(term.column) : undefined;
  const denseTerms: Term[] = [];
  const sparseBlocks: SparseBlock[] = [];
  for (let firstColumn = 0, count = 1; firstColumn < terms.length; firstColumn += count) {
    const first = terms[firstColumn];
    const sparse = findSparseColumn(first);
    const continuesRun = (next?: Term): boolean =>
      sparse
        ? findSparseColumn(next)?.index === sparse.index + count
        : first.type === "categorical" &&
          next?.type === "categorical" &&
          next.column === first.column &&
          next.variable === first.variable;
    for (count = 1; continuesRun(terms[firstColumn + count]);) count++;
    const run = terms.slice(firstColumn, firstColumn + count);
    if (sparse) {
      const columns = sliceColumns(sparse.matrix, sparse.index, sparse.index + count);
      sparseBlocks.push({ firstColumn, ...columns });
    } else if (count > maxDenseLevelCount) {
      sparseBlocks.push({ firstColumn, ...encodeIndicators(run as CategoricalSpec[], source) });
    } else {
      denseTerms.push(...run);
    }
  }
  const fill = (first: number, target: Float64Array): void => {
    for (let start = 0, j = first; start < target.length; start += rowCount, j++)
      encodeTerm(denseTerms[j], source, target.subarray(start, start + rowCount));
  };
  return { rows: rowCount, columns: terms.length, fill, sparseBlocks };
}
