// The option `missing`: what becomes of rows and columns with missing values.
import type { Diagnostic } from "../common/errors.ts";
import { quote, quoteAll } from "../common/format.ts";
import { type Column, isMissing } from "../table/column.ts";
import { isAssociated } from "./association.ts";
import { type DataOptions, toNameList } from "./options.ts";
import type { RowFilter } from "./row-filter.ts";

/** Under "auto", columns are imputed or excluded until this fraction of the rows is complete. */
const TARGET_COMPLETE_FRACTION = 1 / 2;
/** Under "auto", only a column with at most this fraction missing is imputed. */
const MAX_IMPUTED_FRACTION = 0.05;
/** A column that is related to the response is kept if the complete rows meet all three limits. */
const MIN_COMPLETE_FRACTION = 1 / 5;
const MIN_COMPLETE_COUNT = 50;
const MIN_COMPLETE_COUNT_PER_COLUMN = 5;

const getNames = (columns: Iterable<Column>): string[] => Array.from(columns, ({ name }) => name);

/** Counts the rows that are complete in a changing set of required columns. */
class CompleteCases {
  readonly requiredColumns = new Set<Column>();
  readonly totalCount: number;
  completeCount: number;
  readonly #missingRows: Map<Column, Int32Array>;
  readonly #missingFractions = new Map<Column, number>();
  /** For each row, the number of required columns that are missing. */
  readonly #missingCounts: Int32Array;
  readonly #frequencies: Float64Array | undefined;

  /** Starts with every column of `missingRows` required. A row counts as its frequency. */
  constructor(missingRows: Map<Column, Int32Array>, rows: Int32Array, frequencies?: Float64Array) {
    this.#missingRows = missingRows;
    this.#frequencies = frequencies;
    this.#missingCounts = new Int32Array((rows.at(-1) ?? 0) + 1);
    this.totalCount = this.#countRows(rows);
    this.completeCount = this.totalCount;
    for (const [column, columnRows] of missingRows) {
      this.#missingFractions.set(column, this.#countRows(columnRows) / this.totalCount);
      this.requireColumn(column);
    }
  }

  #countRows(rows: Int32Array): number {
    const frequencies = this.#frequencies;
    return frequencies ? rows.reduce((sum, row) => sum + frequencies[row], 0) : rows.length;
  }

  getMissingFraction(column: Column): number {
    return this.#missingFractions.get(column) ?? 0;
  }

  isComplete(row: number): boolean {
    return this.#missingCounts[row] === 0;
  }

  requireColumn(column: Column): void {
    const rows = this.#missingRows.get(column) as Int32Array;
    this.completeCount -= this.#countRows(rows.filter((row) => this.#missingCounts[row]++ === 0));
    this.requiredColumns.add(column);
  }

  releaseColumn(column: Column): void {
    const rows = this.#missingRows.get(column) as Int32Array;
    this.completeCount += this.#countRows(rows.filter((row) => --this.#missingCounts[row] === 0));
    this.requiredColumns.delete(column);
  }
}

/** By incomplete column, its missing rows. Missing text is a level, unless the policy is "drop". */
function findMissingRows(
  columns: Column[],
  rows: Int32Array,
  policy: DataOptions["missing"],
): Map<Column, Int32Array> {
  const missingRows = new Map<Column, Int32Array>();
  for (const column of columns) {
    if (column.missingCount === 0 || (column.kind === "text" && policy !== "drop")) continue;
    const columnRows = rows.filter((row) => isMissing(column, row));
    if (columnRows.length > 0) missingRows.set(column, columnRows);
  }
  return missingRows;
}

/** Requires each of `columns` in turn, unless too few rows would be complete. Returns those it did. */
function readmitColumns(cases: CompleteCases, columns: Column[], columnCount: number): Column[] {
  const minCount = Math.max(
    MIN_COMPLETE_FRACTION * cases.totalCount,
    MIN_COMPLETE_COUNT,
    MIN_COMPLETE_COUNT_PER_COLUMN * columnCount,
  );
  return columns.filter((column) => {
    cases.requireColumn(column);
    if (cases.completeCount >= minCount) return true;
    cases.releaseColumn(column);
    return false;
  });
}

function describeExcludedColumns(excluded: Set<Column>, associated: Column[]): Diagnostic {
  const names = getNames(excluded);
  const associatedNames = getNames(associated.filter((column) => excluded.has(column)));
  const warning =
    associatedNames.length > 0
      ? ` The response is related to ${quoteAll(associatedNames)}, so a correlated column may be chosen instead.`
      : "";
  const message = `Left out for their many missing values, which would leave too few complete rows: ${quoteAll(names)}.${warning} To keep them, set the option missing to "drop" or "impute".`;
  return { code: "GAPPY_COLUMN", message, columns: names };
}

/** Drops rows from `filter`, and returns the columns that remain. Encoding imputes the rest. */
export function applyMissingValuePolicy(
  columns: Column[],
  response: Column,
  filter: RowFilter,
  options: DataOptions,
  frequencies: Float64Array | undefined,
): Column[] {
  const policy = options.missing ?? "auto";
  const missingRows = findMissingRows(columns, filter.rows, policy);
  if (missingRows.size === 0) return columns;
  const cases = new CompleteCases(missingRows, filter.rows, frequencies);
  const getFraction = (column: Column): number => cases.getMissingFraction(column);
  const needsRows = (): boolean =>
    policy === "auto" && cases.completeCount < TARGET_COMPLETE_FRACTION * cases.totalCount;

  const imputed = [...missingRows.keys()].filter(
    (column) =>
      getFraction(column) < 1 &&
      (policy === "impute" || (needsRows() && getFraction(column) <= MAX_IMPUTED_FRACTION)),
  );
  for (const column of imputed) cases.releaseColumn(column);

  const forcedNames = new Set(toNameList(options.force));
  const excluded = new Set<Column>();
  const byDecreasingFraction = (a: Column, b: Column): number =>
    getFraction(b) - getFraction(a) || (a.name < b.name ? 1 : -1);
  for (const column of [...cases.requiredColumns].sort(byDecreasingFraction)) {
    if (forcedNames.has(column.name) || !(needsRows() || getFraction(column) === 1)) continue;
    excluded.add(column);
    cases.releaseColumn(column);
  }

  // Excluding a column that matters would credit its effect to the columns that correlate with it.
  const associated = [...excluded]
    .reverse()
    .filter((column) => column.kind === "number" && isAssociated(column, response, filter.rows));
  for (const column of readmitColumns(cases, associated, columns.length)) excluded.delete(column);

  if (imputed.length > 0) {
    const names = getNames(imputed);
    const message = `Missing values were imputed with the column's mean in ${quoteAll(names)}.`;
    filter.diagnostics.push({ code: "FILLED_GAPS", message, columns: names });
  }
  if (excluded.size > 0) filter.diagnostics.push(describeExcludedColumns(excluded, associated));
  const names = getNames(columns.filter((column) => cases.requiredColumns.has(column)));
  const location = names.length === 1 ? quote(names[0]) : `one of ${quoteAll(names)}`;
  const isIncomplete = (row: number): boolean => !cases.isComplete(row);
  filter.drop("INCOMPLETE_ROWS", `with a missing value in ${location}`, names, isIncomplete);
  return columns.filter((column) => !excluded.has(column));
}
