// One record of a sheet, before its columns have types.
import { cleanText, isMissingText } from "./cell-text.ts";
import type { Cell } from "./column-builder.ts";
import { parseBareNumber } from "./number-text.ts";

export type Row = Cell[];

/** Calls `visit` with each record and its first line, counted from 1, until that returns false. */
export type RowReader = (visit: (row: Row, line: number) => boolean) => void;

export interface LocatedRow {
  cells: Row;
  line: number;
  followsBlankRow: boolean;
}

const MAX_SAMPLE_ROWS = 100;
const MIN_SAMPLE_ROWS = 12;
const MAX_SAMPLE_CELLS = 20_000;
const MAX_SAMPLE_COMMENTS = 10_000;

export const toText = (cell: Cell | undefined): string => cleanText(String(cell ?? ""));
export const isBlank = (cell: Cell): boolean => typeof cell === "string" && cell.trim() === "";
export const hasNumber = (row: Row): boolean =>
  row.some((cell) => !Number.isNaN(parseBareNumber(toText(cell))));
export const countNonBlankCells = (row: Row): number => row.filter((cell) => !isBlank(cell)).length;
/** The width without trailing blank cells. */
export const getTrimmedWidth = (row: Row): number =>
  row.findLastIndex((cell) => !isBlank(cell)) + 1;

/** A Markdown code fence counts as blank. */
export function isBlankRow(row: Row): boolean {
  return row.every(isBlank) || (row.length === 1 && String(row[0]).startsWith("```"));
}

export function startsWithHash(row: Row): boolean {
  return typeof row[0] === "string" && row[0].startsWith("#") && !isMissingText(row[0]);
}

/** A row that starts with # but has the table's shape is data, such as a color. */
export function isComment(row: Row, width: number): boolean {
  if (!startsWithHash(row)) return false;
  const startsLikeProse = /^#+(\s|$)/.test(String(row[0]));
  if (width === 1) return startsLikeProse;
  const fitsTable =
    row.length >= width && getTrimmedWidth(row) <= width && countNonBlankCells(row) > 1;
  return !fitsTable || (startsLikeProse && !hasNumber(row));
}

/** The first non-blank rows from `firstLine`; fewer if they are long. Comments do not count. */
export function sampleRows(read: RowReader, firstLine = 1): LocatedRow[] {
  const sample: LocatedRow[] = [];
  let [rowCount, cellCount, followsBlankRow] = [0, 0, false];
  read((cells, line) => {
    if (line < firstLine) return true;
    const isBlankLine = isBlankRow(cells);
    if (!isBlankLine) sample.push({ cells, line, followsBlankRow });
    followsBlankRow = isBlankLine;
    if (isBlankLine || startsWithHash(cells)) return sample.length < MAX_SAMPLE_COMMENTS;
    cellCount += cells.length;
    rowCount++;
    return (
      rowCount < MAX_SAMPLE_ROWS && (cellCount < MAX_SAMPLE_CELLS || rowCount < MIN_SAMPLE_ROWS)
    );
  });
  return sample;
}

/** The rows that do not start with #, or all rows if that leaves fewer than two. */
export function omitComments(rows: Row[]): Row[] {
  const others = rows.filter((row) => !startsWithHash(row));
  return others.length > 1 ? others : rows;
}
