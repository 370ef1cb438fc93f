// A typed column, and its conversions between numbers and levels.
import { type Diagnostic, RiataError } from "../common/errors.ts";
import { quote } from "../common/format.ts";
import { type Cells, createNumberCells, getCellText } from "./column-builder.ts";
import { convertNumbers, createLevelMatcher, MISSING_INDEX, NumberParser } from "./conversion.ts";
import { type DateOrder, isDateText, listConventionalOrders, parseDate } from "./date-text.ts";
import { compactFormat, type NumberFormat, type TextFormat } from "./format.ts";
import { groupLevels, type Levels, sortLevels } from "./levels.ts";
import { parseBareNumber, parseNumberText } from "./number-text.ts";

export { MISSING_INDEX };

interface ColumnBase {
  name: string;
  /** The cells as written, from which the column can be read under another format. */
  cells: Cells;
  missingCount: number;
  /** A first column that had no name in the header, as R and pandas write row labels. */
  isRowLabel?: boolean;
  /** Whether it holds dates or times, as text or as numbers. */
  isDate?: boolean;
  /** Whether nothing in the file shows `format.decimal`, which is then the default. */
  isMarkAssumed?: boolean;
  /** Why its values cannot be used until the option `decimal` is given. */
  ambiguity?: Diagnostic;
}

export interface NumericColumn extends ColumnBase {
  kind: "number";
  format: NumberFormat;
  /** NaN where missing. */
  values: Float64Array;
}

export interface TextColumn extends ColumnBase, Levels {
  kind: "text";
  format: TextFormat;
}

export type Column = NumericColumn | TextColumn;

export function createNumericColumn(
  name: string,
  values: Float64Array,
  format: NumberFormat = { type: "number", quantity: "number" },
  cells = createNumberCells(values),
): NumericColumn {
  let missingCount = 0;
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) missingCount++;
  return { kind: "number", name, cells, format: compactFormat(format), values, missingCount };
}

export function createTextColumn(
  name: string,
  { levels, codes }: Levels,
  format: TextFormat,
  cells: Cells,
): TextColumn {
  let missingCount = 0;
  for (let row = 0; row < codes.length; row++) if (codes[row] === MISSING_INDEX) missingCount++;
  return { kind: "text", name, cells, format: compactFormat(format), levels, codes, missingCount };
}

export function isMissing(column: Column, row: number): boolean {
  return column.kind === "number"
    ? Number.isNaN(column.values[row])
    : column.codes[row] === MISSING_INDEX;
}

export function assertUnambiguous({ ambiguity }: Column): void {
  if (!ambiguity) return;
  const { code, message, ...location } = ambiguity;
  throw new RiataError(code, message, location);
}

/** The column with each distinct value as a level. Its missing cells stay missing. */
export function toLevelColumn(column: Column): TextColumn {
  if (column.kind === "text") return column;
  const codeByValue = new Map<number, number>();
  const codes = new Int32Array(column.values.length);
  for (let row = 0; row < codes.length; row++) {
    const value = column.values[row];
    if (!Number.isNaN(value) && !codeByValue.has(value)) codeByValue.set(value, codeByValue.size);
    codes[row] = codeByValue.get(value) ?? MISSING_INDEX;
  }
  const levels = sortLevels({ levels: Array.from(codeByValue.keys(), String), codes });
  const format: TextFormat = { type: "text", numberFormat: column.format };
  return createTextColumn(column.name, levels, format, column.cells);
}

/**
 * The column with each spelling as a level, non-numeric words and detected codes included. A bare number
 * is named by its value, so 1,5 and 1.50 are both "1.5", unless another level has that value too.
 */
export function toCategoricalColumn(column: Column): TextColumn {
  if (column.kind === "text") return column;
  const { decimal, missingValues } = column.format;
  const { levels, codes, isCaseSensitive } = groupLevels(column.cells, missingValues);
  const numberFormat = compactFormat({ type: "number", quantity: "number", decimal });
  const valueNames = levels.map((level) => {
    const value = parseNumberText(level)?.isInexact ? Number.NaN : parseBareNumber(level, decimal);
    return Number.isNaN(value) ? level : String(value);
  });
  const names = new Set(valueNames).size === levels.length ? valueNames : levels;
  return createTextColumn(
    column.name,
    sortLevels({ levels: names, codes }),
    { type: "text", missingValues, isCaseSensitive: isCaseSensitive || undefined, numberFormat },
    column.cells,
  );
}

/** The order that fits the most dates. Throws if several fit and they give different days. */
export function inferDateOrder({ name, levels, codes, format }: TextColumn): DateOrder | undefined {
  if (format.dateOrder) return format.dateOrder;
  const dependsOnOrder = (level: string): boolean =>
    !Object.is(parseDate(level, "dmy"), parseDate(level, "mdy"));
  const dates = levels.filter((level) => /^\D*\d\d?[-/.] ?\d\d?[-/.]/.test(level));
  if (dates.length === 0) return undefined;
  const orders = listConventionalOrders(dates[0]);
  const counts = orders.map(
    (order) => dates.filter((date) => !Number.isNaN(parseDate(date, order))).length,
  );
  const bestOrders = orders.filter((_, i) => counts[i] === Math.max(...counts));
  if (bestOrders.length === 1) return bestOrders[0];
  const example = dates.find(dependsOnOrder) ?? dates[0];
  const row = 1 + codes.indexOf(levels.indexOf(example));
  const message = `Column ${quote(name)} has ${quote(example)} in row ${row}, and no date shows the order of day, month and year. Give readCSV the option dateOrder: ${bestOrders.map(quote).join(" or ")}.`;
  throw new RiataError("AMBIGUOUS_DATE", message, { columns: [name], rows: [row] });
}

function getNumberFormat(column: Column): NumberFormat {
  if (column.kind === "number") {
    const isSerial = column.values.some((value) => value < 1e6);
    return { ...column.format, quantity: isSerial ? "serial" : "date" };
  }
  const { missingValues } = column.format;
  if (!column.isDate) return { type: "number", quantity: "boolean", missingValues };
  const strayWords = column.levels.filter((level) => !isDateText(level));
  const dateOrder = inferDateOrder(column);
  return { type: "number", quantity: "date", missingValues, strayWords, dateOrder };
}

/** The column as numbers: booleans as 1 and 0, and dates as days since 1970. */
export function toNumericColumn(column: Column, remedy = ""): NumericColumn {
  if (column.kind === "number" && !column.isDate) return column;
  const { name, cells } = column;
  const format = getNumberFormat(column);
  const { values, unreadableRows } = convertNumbers(cells, new NumberParser(format));
  if (unreadableRows.length === 0) return createNumericColumn(name, values, format, cells);
  const [row] = unreadableRows;
  const message = `Column ${quote(name)} must hold ${column.isDate ? "dates of one format" : "numbers"}, but has ${quote(getCellText(cells, row) ?? "")} in row ${row + 1}. ${remedy}`;
  throw new RiataError("NOT_NUMERIC", message.trim(), { columns: [name], rows: [row + 1] });
}

/** Returns a function from a level that an option names to its index in `levels`. */
export function createLevelFinder(
  levels: readonly (string | null)[],
  format?: TextFormat,
): (level: string) => number | undefined {
  const matchLevel = createLevelMatcher(levels, format);
  return (level) => {
    const index = matchLevel(level.trim());
    return index === MISSING_INDEX ? undefined : index;
  };
}
