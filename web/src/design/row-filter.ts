// Which rows of the table are fitted.
import type { Diagnostic } from "../common/errors.ts";
import { formatCount, formatList, quote } from "../common/format.ts";
import { type Column, isMissing } from "../table/column.ts";
import { type DataOptions, ROW_OPTIONS, type RowValues } from "./options.ts";
import type { ResponseColumns } from "./response-columns.ts";

/** The indices of the rows that remain. Each exclusion adds a diagnostic. */
export class RowFilter {
  rows: Int32Array;
  /** Counted from 0, in order of exclusion. */
  excludedRows: number[] = [];

  constructor(
    rowCount: number,
    readonly diagnostics: Diagnostic[],
  ) {
    this.rows = new Int32Array(rowCount);
    for (let row = 0; row < rowCount; row++) this.rows[row] = row;
  }

  /** `reason` completes the sentence "Left out 3 rows". */
  drop(
    code: string,
    reason: string,
    columns: string[],
    shouldDrop: (row: number) => boolean,
  ): void {
    const rowNumbers: number[] = [];
    for (const row of this.rows) {
      if (!shouldDrop(row)) continue;
      rowNumbers.push(row + 1);
      this.excludedRows.push(row);
    }
    if (rowNumbers.length === 0) return;
    this.rows = this.rows.filter((row) => !shouldDrop(row));
    const message = `Left out ${formatCount(rowNumbers.length, "row")} ${reason}.`;
    this.diagnostics.push({ code, message, columns, rows: rowNumbers });
  }
}

export function dropOutlierRows(filter: RowFilter, rows: Int32Array, { y }: { y: string }): void {
  const rowList = formatList(Array.from(rows, (row) => String(row + 1)));
  const reason = `(${rowList}) whose value of ${quote(y)} is far from the model and from all other rows. Check them. To fit them too, set the option outliers to "keep"`;
  filter.drop("OUTLIER_ROWS", reason, [y], (row) => rows.includes(row));
}

/** Returns a predicate for the rows with no response, or undefined if there can be none. */
function createMissingResponseTest(
  response: Column,
  { event }: DataOptions,
): ((row: number) => boolean) | undefined {
  if (response.kind === "number") {
    const { indicatorCode } = response.format;
    if (indicatorCode !== undefined)
      return (row) => isMissing(response, row) || response.values[row] === indicatorCode;
  } else if (event !== "NA" && response.levels.length > 2 && response.levels.includes("NA")) {
    // NA may be a level of a predictor, but it is a class of the response only if `event` names it.
    const naIndex = response.levels.indexOf("NA");
    return (row) => isMissing(response, row) || response.codes[row] === naIndex;
  }
  return response.missingCount > 0 ? (row) => isMissing(response, row) : undefined;
}

/** Drops the rows that lack a response, weight or offset, and those that carry no information. */
export function dropUnusableRows(
  filter: RowFilter,
  { response, status, strata }: ResponseColumns,
  rowValues: RowValues,
  options: DataOptions,
): void {
  for (const column of status ? [response, status] : [response]) {
    const lacksResponse = createMissingResponseTest(column, options);
    const reason = `with no value of ${quote(column.name)}`;
    if (lacksResponse) filter.drop("MISSING_RESPONSE", reason, [column.name], lacksResponse);
  }
  for (const column of strata) {
    const reason = `with no value of the stratum ${quote(column.name)}`;
    filter.drop("INCOMPLETE_ROWS", reason, [column.name], (row) => isMissing(column, row));
  }
  for (const option of ROW_OPTIONS) {
    const values = rowValues[option];
    if (!values) continue;
    const columns = typeof options[option] === "string" ? [options[option]] : [];
    filter.drop("INCOMPLETE_ROWS", `with a missing value in the ${option}`, columns, (row) =>
      Number.isNaN(values[row]),
    );
    if (option === "exposure" && response.kind === "number") {
      const isEmpty = (row: number): boolean => values[row] === 0 && response.values[row] === 0;
      filter.drop("ZERO_EXPOSURE", "with no exposure and a count of 0", columns, isEmpty);
    } else if (option === "trials" && response.kind === "number") {
      const isEmpty = (row: number): boolean => values[row] === 0 && response.values[row] === 0;
      filter.drop("ZERO_WEIGHT", "with no trials", columns, isEmpty);
    } else if (option === "weights" || option === "frequencies") {
      filter.drop("ZERO_WEIGHT", `whose ${option} are 0`, columns, (row) => values[row] === 0);
    }
  }
}
