// Locates the table in a sheet: a preamble of titles and comments, then headings, then data.
import { median } from "d3-array";
import { RiataError } from "../common/errors.ts";
import type { FileOptions } from "./file-options.ts";
import { isUnitRow, joinNames, selectNameRow } from "./header.ts";
import {
  countNonBlankCells,
  getTrimmedWidth,
  hasNumber,
  isComment,
  type LocatedRow,
  omitComments,
  type Row,
  startsWithHash,
} from "./row.ts";
import { compareRow, isHeader } from "./row-evidence.ts";

export interface Header {
  /** Blank where a column has none. */
  names: string[];
  row: LocatedRow;
  /** The line of a second row that is part of some names. */
  joinedLine?: number;
  /** Whether `row` could also be data, so that a later row equal to it is data. */
  resemblesData: boolean;
}

export interface Layout {
  header: Header | undefined;
  /** No earlier line is data. */
  dataLine: number;
  width: number;
}

/** The counts of fields, and of non-blank fields, in a typical row. */
interface Shape {
  width: number;
  filledCount: number;
}

const MAX_HEADING_ROWS = 12;
const MAX_COMPARED_ROWS = 100;

const toCellRows = (rows: LocatedRow[]): Row[] => rows.map(({ cells }) => cells);

function getRowsBelow(sample: LocatedRow[], index: number): Row[] {
  const rows = toCellRows(sample.slice(index + 1));
  const others = rows.filter((row) => !startsWithHash(row));
  return (others.length > 0 ? others : rows).slice(0, MAX_COMPARED_ROWS);
}

function computeShape(sample: LocatedRow[]): Shape {
  const rows = omitComments(toCellRows(sample));
  return {
    width: Math.ceil(median(rows, (row) => row.length) ?? 0),
    filledCount: Math.ceil(median(rows, countNonBlankCells) ?? 0),
  };
}

/** A header may start with # too, so the rows below decide. */
function isOpeningComment([row, next, third = []]: Row[], { width }: Shape): boolean {
  if (!startsWithHash(row)) return false;
  const commentFollows = /^#+(\s|$)/.test(String(next[0])) || isComment(next, width);
  const headerFollows = !startsWithHash(next) && !hasNumber(next) && hasNumber(third);
  return commentFollows || headerFollows || (row.length !== width && isComment(row, width));
}

/** A title is short, but directly above numbers so is a header with unnamed columns, or sparse data. */
function isTitle([row, next, ...rest]: Row[], { width, filledCount }: Shape): boolean {
  const headerFollows = !hasNumber(next) && hasNumber(rest[0] ?? []);
  if (headerFollows && row.length < next.length && next.length === width) return true;
  const isShort = filledCount > 1 && countNonBlankCells(row) <= Math.max(1, filledCount / 2);
  if (!isShort) return false;
  const lacksFields = row.length < width - 1;
  const titleFollows = countNonBlankCells(next) <= filledCount / 2;
  return lacksFields || titleFollows || isHeader(next, rest);
}

export function countPreambleRows(sample: LocatedRow[]): number {
  const shape = computeShape(sample);
  let count = 0;
  for (; count < sample.length - 1; count++) {
    const rows = toCellRows(sample.slice(count, count + MAX_COMPARED_ROWS));
    if (!isOpeningComment(rows, shape) && !isTitle(rows, shape)) break;
  }
  return count;
}

/**
 * The index after the last row from `start` that cannot be data: none of its cells fits its column,
 * and at least two contradict theirs. One suffices in a row of units or after a blank row.
 */
function findHeadingEnd(sample: LocatedRow[], start: number): number {
  let end = start;
  for (let i = start; i < Math.min(start + MAX_HEADING_ROWS, sample.length - 2); i++) {
    const row = sample[i];
    const evidence = compareRow(row.cells, getRowsBelow(sample, i));
    const { mismatchedTypes, unseenLevels, matchedTypeCount, recurringCount } = evidence;
    const foreign = [...mismatchedTypes, ...unseenLevels];
    const cellCount = countNonBlankCells(row.cells);
    const fittingCount = matchedTypeCount + recurringCount;
    if (fittingCount > mismatchedTypes.length) break;
    // A note such as "Rate,2.5" fits in part, and is a heading only if a later row is.
    if (fittingCount > 0) continue;
    // One word beside an identifier, as in "S1,refused,refused", is data.
    const foreignCount = cellCount > foreign.length ? new Set(foreign).size : foreign.length;
    const needsOneCell = mismatchedTypes.length > 0 && (isUnitRow(row) || row.followsBlankRow);
    if (foreignCount > 1 || needsOneCell) end = i + 1;
  }
  return end;
}

/** R's write.table gives the row labels no cell in the header. */
function lacksLabelCell(header: Row, rowsBelow: Row[]): boolean {
  return (
    rowsBelow.length > 1 &&
    rowsBelow.every((row) => row.length === header.length + 1) &&
    rowsBelow.some((row) => getTrimmedWidth(row) > header.length) &&
    new Set(rowsBelow.map((row) => row[0])).size === rowsBelow.length
  );
}

/** The adjacent row of group labels or sub-labels, if there is one. A title is not. */
function findAdjacentHeading(rows: LocatedRow[], index: number): LocatedRow | undefined {
  const { cells, followsBlankRow } = rows[index];
  const isHeading = (row: LocatedRow | undefined): row is LocatedRow =>
    row?.cells.length === cells.length &&
    getTrimmedWidth(row.cells) > 1 &&
    !startsWithHash(row.cells) &&
    !isUnitRow(row);
  if (!followsBlankRow && isHeading(rows[index - 1])) return rows[index - 1];
  return isHeading(rows[index + 1]) ? rows[index + 1] : undefined;
}

/** `rows` are those above the data. */
function createHeader(rows: LocatedRow[], row: LocatedRow, data: Row[], isGiven: boolean): Header {
  const ownNames = joinNames(row, undefined);
  const otherRow = isGiven ? undefined : findAdjacentHeading(rows, rows.indexOf(row));
  const names = joinNames(row, otherRow);
  const isJoined = names.some((name, j) => name !== ownNames[j]);
  const others = data.filter((cells) => cells.some((cell, j) => cell !== row.cells[j]));
  const { mismatchedTypes, matchedTypeCount, recurringCount } = compareRow(row.cells, others);
  return {
    names: lacksLabelCell(row.cells, data) ? ["", ...names] : names,
    row,
    joinedLine: isJoined ? otherRow?.line : undefined,
    resemblesData: mismatchedTypes.length === 0 && matchedTypeCount + recurringCount > 0,
  };
}

/** `sample` is the first non-blank rows, from `options.headerRow` if that is given. */
export function detectLayout(sample: LocatedRow[], options: FileOptions): Layout {
  const { headerRow, dataRow } = options;
  if (headerRow !== undefined && sample[0]?.line !== headerRow) {
    const message = `The option headerRow is ${headerRow}, but no row with names starts on that line.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  if (sample.length === 0)
    throw new RiataError("EMPTY_FILE", "The file is empty: line 1 should hold the columns' names.");
  const givenEnd = dataRow && sample.filter(({ line }) => line < dataRow).length;
  const start = headerRow
    ? 0
    : Math.min(countPreambleRows(sample), Math.max(0, (givenEnd ?? Infinity) - 1));
  const startsWithHeader = (): boolean =>
    headerRow !== undefined ||
    (options.header ?? isHeader(sample[start].cells, getRowsBelow(sample, start)));
  const end =
    givenEnd ??
    (options.header === false ? start : findHeadingEnd(sample, start + Number(startsWithHeader())));
  const dataLine = dataRow ?? sample[end]?.line ?? sample[end - 1].line + 1;
  if (end <= start || options.header === false)
    return { header: undefined, dataLine, width: (sample[end] ?? sample[0]).cells.length };

  const data = getRowsBelow(sample, end - 1);
  const headings = sample.slice(start, end);
  const row = headerRow ? sample[0] : selectNameRow(headings, computeShape(sample).width);
  const header = createHeader(sample.slice(0, end), row, data, headerRow !== undefined);
  return { header, dataLine, width: header.names.length };
}
