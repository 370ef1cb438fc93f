// The JSON specification of a design: how its terms and offsets are rebuilt from new rows.
import { type Column, MISSING_INDEX } from "../table/column.ts";
import type { CellFormat, NumberFormat } from "../table/format.ts";
import { listSourceColumns, type Term } from "../terms/terms.ts";

interface CellSpec {
  /** The missing-value codes, non-numeric words and decimal mark with which the cells were read. */
  format: CellFormat;
  /**
   * Values that would be invalid in new rows, but occur in rows that the fit excluded: a level, an
   * infinite number or a missing offset ("NaN"). They count as the fitted mean.
   */
  unfittedValues: string[];
}

export interface SourceColumnSpec extends CellSpec {
  name: string;
}

export interface OffsetSpec extends CellSpec {
  /** Null if the fit was given an array. */
  column: string | null;
  format: NumberFormat;
  /** The mean in the fitted rows. Null if it was not saved. */
  fill: number | null;
}

export interface DesignSpec<SpecTerm extends Term = Term> {
  terms: SpecTerm[];
  /** The source columns that the terms read. */
  columns: SourceColumnSpec[];
  /** The levels of each text column in the fitted rows, with null for that of missing cells. */
  levels: { variable: string; levels: (string | null)[] }[];
  offset: OffsetSpec | null;
  exposure: OffsetSpec | null;
}

/** The options that add to the linear predictor. */
export const OFFSET_OPTIONS = {
  offset: { isValid: Number.isFinite, toLinkScale: (value: number): number => value },
  exposure: {
    isValid: (value: number): boolean => Number.isFinite(value) && value >= 0,
    toLinkScale: Math.log,
  },
};
export type OffsetOption = keyof typeof OFFSET_OPTIONS;

/** The codes that occur, in increasing order, with MISSING_INDEX last. */
export function listObservedCodes(codes: Int32Array, levelCount: number): number[] {
  const isObserved = new Uint8Array(levelCount + 1);
  for (const code of codes) isObserved[code - MISSING_INDEX] = 1;
  const allCodes = [...Array(levelCount).keys(), MISSING_INDEX];
  return allCodes.filter((code) => isObserved[code - MISSING_INDEX]);
}

/** The distinct invalid values in `excludedRows`, as text. */
export function listUnfittedNumbers(
  values: Float64Array,
  excludedRows: readonly number[],
  isValid: (value: number) => boolean,
): string[] {
  if (excludedRows.length === 0) return [];
  const invalidValues = new Set<number>();
  for (const row of excludedRows) if (!isValid(values[row])) invalidValues.add(values[row]);
  return Array.from(invalidValues, String);
}

/** `observedCodes` are those of a text column in the fitted rows. */
export function createSourceColumnSpec(
  column: Column,
  observedCodes: number[],
  excludedRows: readonly number[],
  isInDomain: (value: number) => boolean = Number.isFinite,
): SourceColumnSpec {
  const { name, format } = column;
  if (column.kind === "number") {
    const isValid = (value: number): boolean => Number.isNaN(value) || isInDomain(value);
    return {
      name,
      format,
      unfittedValues: listUnfittedNumbers(column.values, excludedRows, isValid),
    };
  }
  const observed = new Set(observedCodes);
  return { name, format, unfittedValues: column.levels.filter((_, code) => !observed.has(code)) };
}

/** The specification with other terms, which read some of the same source columns. */
export function subsetDesignSpec<SpecTerm extends Term>(
  { columns, levels, offset, exposure }: DesignSpec,
  terms: SpecTerm[],
): DesignSpec<SpecTerm> {
  const usedColumns = new Set(listSourceColumns(terms));
  return {
    terms,
    columns: columns.filter(({ name }) => usedColumns.has(name)),
    levels: levels.filter(({ variable }) => usedColumns.has(variable)),
    offset,
    exposure,
  };
}
