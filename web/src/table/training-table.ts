// A table whose missing-value codes are detected in some of its rows alone.
import { extent } from "d3-array";
import { gatherRows } from "../common/values.ts";
import { type Column, createNumericColumn } from "./column.ts";
import { convertNumbers, NumberParser } from "./conversion.ts";
import { detectMissingCodes } from "./missing-codes.ts";
import { Table } from "./table.ts";

function redetectCodes(column: Column, rows: Int32Array): Column {
  if (column.kind !== "number" || column.values.length === 0) return column;
  const { name, cells } = column;
  const { missingCodes, indicatorCode, indicatorAliases, ...format } = column.format;
  const hasCodes = missingCodes !== undefined || indicatorCode !== undefined;
  const values = hasCodes ? convertNumbers(cells, new NumberParser(format)).values : column.values;
  const training = gatherRows(values, rows);
  const extremes = extent(training, (value) => (Number.isFinite(value) ? value : undefined));
  const codes =
    extremes[0] === undefined ? undefined : detectMissingCodes(name, training, extremes);
  if (!codes && !hasCodes) return column;
  const newFormat = { ...format, ...codes?.format };
  const newValues = codes ? convertNumbers(cells, new NumberParser(newFormat)).values : values;
  return { ...column, ...createNumericColumn(name, newValues, newFormat, cells) };
}

/** Detects the codes of the columns `names` again, in `rows`. Types and decimal marks stay the file's. */
export function createTrainingTable(
  table: Table,
  names: ReadonlySet<string>,
  rows: Int32Array,
): Table {
  if (table.missingValues) return table;
  const columns = table.columns.map((column) =>
    names.has(column.name) ? redetectCodes(column, rows) : column,
  );
  return new Table({ origin: table.origin, columns, diagnostics: [] });
}
