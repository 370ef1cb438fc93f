// The options that give a number for each row: such as weights and offset.
import { RiataError } from "../common/errors.ts";
import { formatCount } from "../common/format.ts";
import { type NumericColumn, toNumericColumn } from "../table/column.ts";
import type { NumberFormat } from "../table/format.ts";
import { toNumberArray } from "../table/objects.ts";
import type { Table } from "../table/table.ts";
import type { PerRow } from "./options.ts";

/** Replaces the format's indicator code with NaN. Without such a code, `values` is not copied. */
export function maskIndicatorCode(
  values: Float64Array,
  { indicatorCode }: NumberFormat,
): Float64Array {
  if (indicatorCode === undefined) return values;
  return values.map((value) => (value === indicatorCode ? Number.NaN : value));
}

export function validateRowCount(
  option: string,
  given: ArrayLike<unknown>,
  rowCount: number,
): void {
  if (given.length === rowCount) return;
  const message = `The option ${option} has ${formatCount(given.length, "value")}, but the data have ${formatCount(rowCount, "row")}. Give one for each row.`;
  throw new RiataError("INVALID_OPTION", message);
}

/** The numbers of an option that names a column or gives an array, and the format of its cells. */
export function readRowOption(
  table: Table,
  option: string,
  given: PerRow,
): Pick<NumericColumn, "values" | "format"> {
  if (typeof given !== "string") {
    validateRowCount(option, given, table.rowCount);
    return { values: toNumberArray(option, given), format: { type: "number" } };
  }
  const { values, format } = toNumericColumn(table.getColumn(given, `, which holds the ${option}`));
  return { values: maskIndicatorCode(values, format), format };
}
