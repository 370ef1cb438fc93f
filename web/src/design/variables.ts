// From source columns to variables and their terms.
import { RiataError } from "../common/errors.ts";
import { deduplicateNames, quote } from "../common/format.ts";
import { checkSize } from "../common/size.ts";
import { getOwnProperty } from "../common/values.ts";
import { findLevelIndex } from "../family/levels.ts";
import type { Column, NumericColumn, TextColumn } from "../table/column.ts";
import type { Table } from "../table/table.ts";
import type { Sample } from "../terms/term-encoder.ts";
import { fitTerms, type Term, type TermSpec } from "../terms/terms.ts";
import { listObservedCodes } from "./design-spec.ts";
import { MAX_DENSE_LEVEL_COUNT } from "./matrix.ts";
import { type DataOptions, toNameList } from "./options.ts";
import { countStoredValues, type SparseMatrix } from "./sparse-matrix.ts";

/** What selection takes or leaves: one or more terms. */
export interface Variable {
  name: string;
  isForced: boolean;
  /** Of a categorical variable; null for the level of missing cells. */
  referenceLevel?: string | null;
  /** Of a formula's interaction: the indices of the variables without which it enters no model. */
  parents?: number[];
  /** Whether a formula has several transforms of its column, so that it gets no further curve. */
  isTransformed?: boolean;
}

export interface ColumnVariable extends Variable {
  column: Column;
  /** The codes of a text column that occur in the fitted rows. */
  observedCodes: number[];
  /** Empty for a text column with a single level. */
  terms: TermSpec[];
}

/**
 * Which categorical variables omit the term of their reference level. "minimal" means forced and
 * two-level ones, which suits the lasso. "none" suits a model with no intercept.
 */
export type ReferenceCoding = "minimal" | "all" | "none";

function fitNumericTerms({ name, format }: NumericColumn, sample: Sample): TermSpec[] {
  const terms = fitTerms("numeric", { column: name }, sample);
  const code = format.indicatorCode;
  if (code === undefined || !sample.getCodedNumbers(name).includes(code)) return terms;
  return [...terms, ...fitTerms("missingCode", { column: name, code }, sample)];
}

function findReferenceCode(
  column: TextColumn,
  observedCodes: number[],
  options: DataOptions,
): number {
  const reference = getOwnProperty(options.reference, column.name);
  if (reference === undefined) return observedCodes[0];
  const code = findLevelIndex(column, reference, "reference");
  if (observedCodes.includes(code)) return code;
  const message = `The option reference names the level ${quote(column.levels[code])} of column ${quote(column.name)}, which occurs only in rows that are excluded from the fit. Name another level.`;
  throw new RiataError("UNKNOWN_LEVEL", message, { columns: [column.name] });
}

export function fitVariables(
  columns: Column[],
  sample: Sample,
  options: DataOptions,
  coding: ReferenceCoding,
): ColumnVariable[] {
  const forcedNames = new Set(toNameList(options.force));
  return columns.map((column) => {
    const { name } = column;
    const isForced = forcedNames.has(name);
    if (column.kind === "number")
      return { name, isForced, column, observedCodes: [], terms: fitNumericTerms(column, sample) };
    const observedCodes = listObservedCodes(sample.getLevelCodes(name).codes, column.levels.length);
    const referenceCode = findReferenceCode(column, observedCodes, options);
    const hasReference =
      coding === "all" || (coding === "minimal" && (isForced || observedCodes.length <= 2));
    const indicatorCodes = observedCodes.filter((code) => !hasReference || code !== referenceCode);
    const terms = fitTerms("categorical", { column: name, indicatorCodes }, sample);
    const referenceLevel = column.levels[referenceCode] ?? null;
    return { name, isForced, referenceLevel, column, observedCodes, terms };
  });
}

/** Appends a suffix to each name that repeats an earlier term's. */
export function deduplicateTermNames(terms: Term[]): Term[] {
  const names = deduplicateNames(terms.map(({ name }) => name));
  return terms.map((term, j) => (term.name === names[j] ? term : { ...term, name: names[j] }));
}

/** The columns of the design in order, and the index of each one's variable. */
export function listTerms(variables: ColumnVariable[]): { terms: Term[]; groups: Int32Array } {
  const terms: Term[] = [];
  const groups: number[] = [];
  for (let group = 0; group < variables.length; group++) {
    for (const term of variables[group].terms as Term[]) {
      term.variable = variables[group].name;
      terms.push(term);
      groups.push(group);
    }
  }
  // The names of source columns are unique, so only other terms can repeat one.
  const hasUniqueNames = terms.every(({ type }) => type === "numeric");
  return {
    terms: hasUniqueNames ? terms : deduplicateTermNames(terms),
    groups: new Int32Array(groups),
  };
}

/** Throws TOO_LARGE if the design, with the columns of `sparse`, would store too many values. */
export function validateDesignSize(
  variables: ColumnVariable[],
  rowCount: number,
  sparse?: SparseMatrix,
): void {
  let termCount = sparse?.columns ?? 0;
  let storedValueCount = sparse ? countStoredValues(sparse) : 0;
  for (const { terms } of variables) {
    const hasCodes = terms.length > MAX_DENSE_LEVEL_COUNT && terms[0].type === "categorical";
    termCount += terms.length;
    storedValueCount += rowCount * (hasCodes ? 1 : terms.length);
  }
  checkSize(rowCount, termCount, { storedValueCount });
}

export function validateReferences(table: Table, columns: Column[], options: DataOptions): void {
  for (const name of Object.keys(options.reference ?? {})) {
    table.getColumn(name, ", which the option reference names");
    if (!columns.some((column) => column.name === name && column.kind === "number")) continue;
    const message = `Column ${quote(name)} holds numbers, so it has no reference level. Name it in the option categorical too.`;
    throw new RiataError("INVALID_OPTION", message, { columns: [name] });
  }
}
