import type { Column } from "../table/column.ts";
import type { Sample } from "../terms/term-encoder.ts";
import type { DataOptions } from "./options.ts";
import type { ColumnVariable } from "./variables.ts";

/** What a formula adds to the choice of source columns. `rows` are the fitted rows of the table. */
export interface FormulaExpansion {
  /** Whether the columns that `x` does not name are candidates too. */
  hasDot: boolean;
  transformResponse(column: Column, rows: Int32Array): Column;
  createVariables(
    sources: ColumnVariable[],
    sample: Sample,
    rows: Int32Array,
    forcesAll: boolean,
  ): ColumnVariable[];
}

/** Options in which any formula is translated. */
export interface ResolvedOptions extends DataOptions {
  y: string;
  expansion?: FormulaExpansion;
}

/** Whether the columns that no option names are candidates. */
export function usesUnnamedColumns({ x, expansion }: ResolvedOptions): boolean {
  return x === undefined || expansion?.hasDot === true;
}
