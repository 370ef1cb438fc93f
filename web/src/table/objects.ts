// Converts any form of data to a table.
import type { ArrowTable } from "./arrow.ts";
import { assertUnambiguous, toNumericColumn } from "./column.ts";
import { createNumberCells } from "./column-builder.ts";
import { openDataSource, toCells } from "./data-source.ts";
import type { MissingValues } from "./format.ts";
import { createTableContents, isTable, Table } from "./table.ts";
import { type NamedCells, typeColumns } from "./typing.ts";

/**
 * An object of columns, an Arquero table or a Polars frame. Only `any` as the value type admits a
 * type that is declared as an interface. `then` excludes a promise that was not awaited.
 */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Columns = { readonly [name: string]: any; readonly then?: readonly unknown[] };

/** A table from `readCSV`, an array of row objects, an object of columns, or an Arrow table. */
export type Data = Table | readonly object[] | ArrowTable | Columns;

export interface ConversionOptions {
  /** Other columns are not read, so that nothing in them can be an error. */
  columnFilter?: (name: string) => boolean;
  /** Further columns to convert. An ambiguous number in one of them is no error. */
  optionalColumnFilter?: (name: string) => boolean;
  /** Whether the table must share no array with the data. */
  copies?: boolean;
  /** Receives the counts of rows and of columns to read, before any is converted. It may throw. */
  validateSize?: (rowCount: number, columnCount: number) => void;
  /** Added to those of a `Table`. */
  missingValues?: MissingValues;
}

function addMissingValues(table: Table, added: MissingValues): Table {
  const missingValues = [...new Set([...(table.missingValues ?? []), ...added])];
  if (missingValues.length === table.missingValues?.length) return table;
  const options = { ...table.origin.options, missingValues };
  return new Table(createTableContents([...table.columns], { ...table.origin, options }));
}

function convertData(data: unknown, options: ConversionOptions): Table {
  const { columnFilter = () => true, copies, validateSize, missingValues } = options;
  const { rowCount, columnNames, readCells } = openDataSource(data);
  validateSize?.(rowCount, columnNames.filter(columnFilter).length);
  const sources = columnNames.map((name, j): NamedCells => {
    const cells = columnFilter(name) ? readCells(j) : createNumberCells(new Float64Array(0));
    return { name, cells: copies ? { ...cells, numbers: cells.numbers?.slice() } : cells };
  });
  const typing = { missingValues: missingValues && [...missingValues] };
  const origin = { rowCount, options: typing, layoutDiagnostics: [], sheetNames: [] };
  return new Table(createTableContents(sources, origin));
}

/** Throws AMBIGUOUS_NUMBER for an ambiguous column that passes `columnFilter`, if that is given. */
export function toTable(data: Data, options: ConversionOptions = {}): Table {
  const { columnFilter, missingValues } = options;
  const isConverted = (name: string): boolean =>
    !columnFilter || columnFilter(name) || (options.optionalColumnFilter?.(name) ?? false);
  let table = isTable(data) ? data : convertData(data, { ...options, columnFilter: isConverted });
  if (missingValues) table = addMissingValues(table, missingValues);
  for (const column of table.columns)
    if (column.ambiguity && columnFilter?.(column.name)) assertUnambiguous(column);
  return table;
}

/** The numbers of an option that is given as an array. No value is taken for a missing code. */
export function toNumberArray(name: string, values: ArrayLike<unknown>): Float64Array {
  const [column] = typeColumns([{ name, cells: toCells(name, values) }], {
    missingValues: [],
  }).columns;
  assertUnambiguous(column);
  return (column.kind === "number" ? column : toNumericColumn(column)).values;
}
