// How a column's cells are read. A format is plain JSON, so that a model can save it.
import { isArrayOf, isString, type Predicate } from "../common/predicates.ts";
import { isRecord } from "../common/values.ts";
import { DATE_ORDERS, type DateOrder } from "./date-text.ts";
import type { DecimalMark } from "./number-text.ts";

export type MissingValues = readonly (string | number)[];

export interface NumberFormat {
  type: "number";
  /**
   * What else a cell may hold: "boolean" reads true and false as 1 and 0; "date" reads dates as days
   * since 1970; "serial" also reads any number as a spreadsheet date. If absent, booleans and dates.
   */
  quantity?: "number" | "boolean" | "date" | "serial";
  /** Resolves numbers such as 1,234. */
  decimal?: DecimalMark;
  /** Resolves dates such as 01/02/2024. */
  dateOrder?: DateOrder;
  currency?: string;
  /** "%", or a unit such as "kg". */
  unit?: string;
  /** The bounds ("<", ">") and flags ("b", "*") that are removed from a number. */
  annotations?: string[];
  /** The option `missingValues`. */
  missingValues?: MissingValues;
  /** Detected codes, such as 9999, that are missing values. */
  missingCodes?: number[];
  /** A detected code that fills over a fifth of the rows. It is kept, for an indicator term. */
  indicatorCode?: number;
  /** Other codes that frequent. They are read as `indicatorCode`. */
  indicatorAliases?: number[];
  /** Non-numeric cells of the fitted column, which are missing values. */
  strayWords?: string[];
}

export interface TextFormat {
  type: "text";
  /** The option `missingValues`. */
  missingValues?: MissingValues;
  /** Whether letter case distinguishes levels, as in genotypes. */
  isCaseSensitive?: boolean;
  /** The option `dateOrder`, for a column of dates. */
  dateOrder?: DateOrder;
  /** For levels made from numbers: how a cell is read before it is matched by value. */
  numberFormat?: NumberFormat;
}

export type CellFormat = NumberFormat | TextFormat;

type FieldPredicates<Format> = Record<Exclude<keyof Format, "type">, Predicate>;

const isOneOf =
  (choices: readonly unknown[]): Predicate =>
  (value) =>
    choices.includes(value);
const isMissingValues = isArrayOf((item) => isString(item) || Number.isFinite(item));

const NUMBER_FIELDS: FieldPredicates<NumberFormat> = {
  quantity: isOneOf(["number", "boolean", "date", "serial"]),
  decimal: isOneOf([".", ","]),
  dateOrder: isOneOf(DATE_ORDERS),
  currency: isString,
  unit: isString,
  annotations: isArrayOf(isString),
  missingValues: isMissingValues,
  missingCodes: isArrayOf(Number.isFinite),
  indicatorCode: Number.isFinite,
  indicatorAliases: isArrayOf(Number.isFinite),
  strayWords: isArrayOf(isString),
};

const TEXT_FIELDS: FieldPredicates<TextFormat> = {
  missingValues: isMissingValues,
  isCaseSensitive: isOneOf([true, false]),
  dateOrder: isOneOf(DATE_ORDERS),
  numberFormat: (value) => isCellFormat(value) && value.type === "number",
};

export function isCellFormat(value: unknown): value is CellFormat {
  if (!isRecord(value) || (value.type !== "number" && value.type !== "text")) return false;
  return Object.entries(value.type === "number" ? NUMBER_FIELDS : TEXT_FIELDS).every(
    ([field, isValid]) => value[field] === undefined || isValid(value[field]),
  );
}

/** Omits undefined fields and empty arrays, so that a format equals its own JSON. */
export function compactFormat<Format extends CellFormat>(format: Format): Format {
  const compact: Partial<Format> = {};
  for (const key in format) {
    const value = format[key];
    if (Array.isArray(value) ? value.length > 0 : value !== undefined) compact[key] = value;
  }
  return compact as Format;
}
