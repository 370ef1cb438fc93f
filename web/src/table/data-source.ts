// Lists the columns of data that is already in memory, and converts each to cells on demand.
import { RiataError } from "../common/errors.ts";
import { deduplicateNames, formatCount, formatValue, quote } from "../common/format.ts";
import { getOwnProperty, isList, isRecord } from "../common/values.ts";
import { type ArrowTable, isArrowVector, readArrowVector } from "./arrow.ts";
import { type Cell, type Cells, ColumnBuilder, createNumberCells } from "./column-builder.ts";
import { formatDate } from "./date-text.ts";

export interface DataSource {
  rowCount: number;
  columnNames: string[];
  /** May share the user's Float64Array. */
  readCells(columnIndex: number): Cells;
}

type Values = ArrayLike<unknown>;

const DATA_FORMS = "an array of row objects, an object of columns, or an Arrow table";

/** The class name, which unlike `instanceof` also identifies an object from another frame. */
export const getTag = (value: unknown): string =>
  Object.prototype.toString.call(value).slice(8, -1);

const hasMethod = (value: unknown, name: string): boolean =>
  typeof (value as Record<string, unknown> | undefined)?.[name] === "function";

/** Undefined for a value that no cell can hold. */
function toCell(value: unknown): Cell | undefined {
  if (typeof value === "number" || typeof value === "string") return value;
  if (value === null || value === undefined) return "";
  if (typeof value === "bigint" || typeof value === "boolean") return String(value);
  const tag = getTag(value);
  if (tag === "Date") return formatDate(Number(value));
  const isTemporal = /^Temporal\.(Plain(Date|Time|YearMonth)|Instant|Zoned)/.test(tag);
  return isTemporal ? String(value).replace(/\[.*/, "") : undefined;
}

export function toCells(name: string, values: Values): Cells {
  if (values instanceof Float64Array) return createNumberCells(values);
  const builder = new ColumnBuilder(values.length);
  for (let row = 0; row < values.length; row++) {
    const cell = toCell(values[row]);
    if (cell === undefined) {
      const message = `Column ${quote(name)} has ${formatValue(values[row])} in row ${row + 1}. A cell holds a number, a string, a boolean, a date or null.`;
      throw new RiataError("INVALID_DATA", message, { columns: [name], rows: [row + 1] });
    }
    builder.set(row, cell);
  }
  return builder.toCells(values.length);
}

/** `column` is an array, an Arrow vector or another iterable with a length. */
function toValues(name: string, column: unknown): Values {
  if (isList(column)) return column;
  try {
    return isArrowVector(column) ? readArrowVector(column) : Array.from(column as Values);
  } catch (cause) {
    const message = `Column ${quote(name)} could not be read: ${(cause as Error).message}. For 64-bit integers, Flechette needs its option useBigInt.`;
    throw new RiataError("INVALID_DATA", message, { columns: [name], cause });
  }
}

function createSource(
  rowCount: number,
  columnNames: string[],
  getColumn: (index: number) => unknown,
): DataSource {
  const readCells = (j: number): Cells =>
    toCells(columnNames[j], toValues(columnNames[j], getColumn(j)));
  return { rowCount, columnNames, readCells };
}

function openRows(rows: readonly unknown[]): DataSource {
  const names = new Set<string>();
  const records = Array.from(rows, (row, i) => {
    if (!isRecord(row)) {
      const message = `Row ${i + 1} of the data is ${formatValue(row)}. Each row must be an object, such as { age: 52 }.`;
      throw new RiataError("INVALID_DATA", message, { rows: [i + 1] });
    }
    for (const name of Object.keys(row)) names.add(name);
    return row;
  });
  const columnNames = [...names];
  return createSource(rows.length, columnNames, (j) =>
    records.map((row) => getOwnProperty(row, columnNames[j])),
  );
}

function openColumns(entries: [name: string, column: unknown][]): DataSource {
  const lengths = entries.map(([name, column]) => {
    const isIterable = typeof column === "object" && column !== null && Symbol.iterator in column;
    if (isIterable && typeof (column as unknown as Values).length === "number")
      return (column as unknown as Values).length;
    const message = `Column ${quote(name)} is ${formatValue(column)}, not an array. The data must be ${DATA_FORMS}; to give one row, put its object in an array.`;
    throw new RiataError("INVALID_DATA", message, { columns: [name] });
  });
  const names = deduplicateNames(entries.map(([name]) => name));
  const j = lengths.findIndex((length) => length !== lengths[0]);
  if (j >= 0) {
    const message = `Column ${quote(names[j])} has ${formatCount(lengths[j], "row")}, but ${quote(names[0])} has ${lengths[0]}. All columns must be equally long.`;
    throw new RiataError("INVALID_DATA", message, { columns: [names[j]] });
  }
  return createSource(lengths[0] ?? 0, names, (index) => entries[index][1]);
}

interface ArqueroTable {
  columnNames(): string[];
  numRows(): number;
  array(name: string): Values;
}

export function openDataSource(data: unknown): DataSource {
  if (Array.isArray(data)) return openRows(data);
  if (!isRecord(data) || hasMethod(data, "then") || hasMethod(data, "arrayBuffer")) {
    const kind = isRecord(data) ? `a ${getTag(data)}` : formatValue(data);
    const message = `The data are ${kind}. Give a table from await readCSV(file), ${DATA_FORMS}.`;
    throw new RiataError("INVALID_DATA", message);
  }
  if (hasMethod(data, "getChildAt")) {
    const table = data as unknown as ArrowTable;
    return openColumns(table.schema.fields.map(({ name }, j) => [name, table.getChildAt(j)]));
  }
  if (hasMethod(data, "columnNames") && hasMethod(data, "array")) {
    const table = data as unknown as ArqueroTable;
    const names = table.columnNames();
    return createSource(table.numRows(), names, (j) => table.array(names[j]));
  }
  // A Polars frame.
  if (hasMethod(data, "toObject") && hasMethod(data, "getColumns"))
    return openColumns(Object.entries((data as { toObject(): object }).toObject()));
  return openColumns(data instanceof Map ? [...data] : Object.entries(data));
}
