// Compares a row with the rows below it, to tell a row of names from a row of data.
import { isMissingText } from "./cell-text.ts";
import { isDateText } from "./date-text.ts";
import { isFlag, parseBareNumber, parseNumberText } from "./number-text.ts";
import { type Row, toText } from "./row.ts";

const MAX_COMPARED_COLUMNS = 100;
/** A column has levels if each of its values occurs more than this many times on average. */
const MIN_LEVEL_FREQUENCY = 4;

/** Counts of a row's cells. A cell above mostly distinct text is evidence of nothing. */
export interface RowEvidence {
  /** Cells of another type than the numbers or dates below them. */
  mismatchedTypes: string[];
  /** Cells that are none of the few levels below them. */
  unseenLevels: string[];
  /** Numbers above numbers, and dates above dates. */
  matchedTypeCount: number;
  /** Of those, the numbers that are not integers. */
  fractionCount: number;
  /** Text that also occurs below. */
  recurringCount: number;
}

/** "word", "date", "number", or a number's unit. */
function getCellType(text: string): string {
  if (/^-?\d+([.,]\d+)?$/.test(text)) return "number";
  const parsed = parseNumberText(text);
  if (parsed && (!parsed.suffix || parsed.suffix === "%" || isFlag(parsed.suffix))) return "number";
  return isDateText(text) ? "date" : parsed ? `unit ${parsed.suffix}` : "word";
}

const isYear = (text: string): boolean => /^(19|20)\d\d$/.test(text);

export function compareRow(row: Row, rowsBelow: Row[]): RowEvidence {
  const texts = rowsBelow.map((cells) => cells.slice(0, MAX_COMPARED_COLUMNS).map(toText));
  // Where most rows have a value, a row of words alone is a further header.
  const withValues = texts.filter((cells) => cells.some((text) => getCellType(text) !== "word"));
  const dataRows = withValues.length >= texts.length / 2 ? withValues : texts;
  const hasYears = new Set(row.map(toText).filter(isYear)).size > 1;
  const evidence: RowEvidence = {
    mismatchedTypes: [],
    unseenLevels: [],
    matchedTypeCount: 0,
    fractionCount: 0,
    recurringCount: 0,
  };
  for (const [j, text] of row.slice(0, MAX_COMPARED_COLUMNS).map(toText).entries()) {
    const column = dataRows.map((cells) => cells[j] ?? "").filter((cell) => !isMissingText(cell));
    if (isMissingText(text) || column.length === 0) continue;
    const types = column.map(getCellType).filter((type) => type !== "word");
    const type = getCellType(text);
    const isTyped = types.length >= column.length / 2;
    const namesYear = hasYears && isYear(text) && !column.some(isYear);
    if (isTyped && !namesYear && (type === "number" || types.includes(type))) {
      evidence.matchedTypeCount++;
      if (parseBareNumber(text) % 1) evidence.fractionCount++;
    } else if (column.includes(text)) evidence.recurringCount++;
    else if (isTyped) evidence.mismatchedTypes.push(text);
    else if (new Set(column).size < column.length / MIN_LEVEL_FREQUENCY)
      evidence.unseenLevels.push(text);
  }
  return evidence;
}

const listNumbers = (row: Row): number[] =>
  row.map((cell) => parseBareNumber(toText(cell))).filter((value) => !Number.isNaN(value));

/** Doses or times as names, such as 0.5, 1, 2.5, 10. */
function isAscending(row: Row): boolean {
  return listNumbers(row).every((value, i, numbers) => i === 0 || value > numbers[i - 1]);
}

/** Years, wavelengths, and the 0, 1, 2 that pandas gives to unnamed columns. */
function isArithmeticSeries(row: Row): boolean {
  const numbers = listNumbers(row);
  const [start, second] = numbers;
  const step = second - start;
  const minLength = start === 0 || start > 1000 ? 3 : 5;
  return (
    numbers.length >= minLength &&
    numbers.every((value, i) => Math.abs(value - start - i * step) < 1e-6 * Math.abs(step))
  );
}

/** Whether a table's first row holds names: it does, unless it resembles the rows below. */
export function isHeader(row: Row, rowsBelow: Row[]): boolean {
  if (rowsBelow.length === 0 || isArithmeticSeries(row)) return true;
  // A repeat of the header shows nothing, but one column of text has nothing else to compare.
  const isRepeat = (other: Row): boolean => row.length > 1 && other.every((x, j) => x === row[j]);
  const { mismatchedTypes, unseenLevels, matchedTypeCount, fractionCount, recurringCount } =
    compareRow(
      row,
      rowsBelow.filter((other) => !isRepeat(other)),
    );
  const foreignCount = mismatchedTypes.length + unseenLevels.length;
  if (mismatchedTypes.length > 0 && (matchedTypeCount === 0 || isAscending(row))) return true;
  if (matchedTypeCount > 0) return foreignCount > fractionCount + recurringCount;
  const isData = recurringCount > countNamedCells(row) / 2;
  return !isData && (foreignCount > 0 || listNumbers(row).every(Number.isInteger));
}

const countNamedCells = (row: Row): number =>
  row.slice(0, MAX_COMPARED_COLUMNS).filter((cell) => !isMissingText(toText(cell))).length;
