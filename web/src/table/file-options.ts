import type { TypingOptions } from "./typing.ts";

/** Lines, and the rows of a worksheet, count from 1. */
export interface FileOptions extends TypingOptions {
  /** What separates fields. By default the best fit of tab, semicolon, bar, comma and spaces. */
  delimiter?: string;
  /** A WHATWG encoding label. By default UTF-8, UTF-16 with a BOM, or Windows-1252. */
  encoding?: string;
  /** The name of a workbook's sheet. By default the largest visible one. */
  sheet?: string;
  /** Whether a row holds names. By default it does, unless it looks like the data below. */
  header?: boolean;
  /** The line of the names. By default it is detected. */
  headerRow?: number;
  /** The first line of data. By default the first below the names that can be data. */
  dataRow?: number;
  /** How many non-blank rows at the end are not data. By default, totals and notes. */
  footerRows?: number;
  /** Whether the file has variables in rows, with their names in the first column. */
  transpose?: boolean;
  /** Whether to return the records as given, beside the table. @internal */
  keepsSource?: boolean;
}
