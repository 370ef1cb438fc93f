// Stores a column's cells as they were written, before the column has a type.
import { cleanText, isMissingText } from "./cell-text.ts";
import { StringPool } from "./string-pool.ts";

export type Cell = string | number;

/**
 * Each cell is a plain number, a string or missing. A plain number such as 1.80 or 2,5 takes
 * 9 bytes: its value, with its mark taken as the decimal mark, and its notation.
 */
export interface Cells {
  rowCount: number;
  /** NaN for any other cell. Absent if there is no plain number. */
  numbers?: Float64Array;
  /** The count of decimals plus COMMA_FLAG; 0 for a number without a mark. Absent if all are 0. */
  notations?: Uint8Array;
  /** 1 + the index in `strings`; 0 for any other cell. Absent if there is no string. */
  stringCodes?: Int32Array;
  /** Cleaned and distinct. */
  strings: string[];
}

export const COMMA_FLAG = 64;
/** In place of the count of decimals: an exponent or more than 15 digits, whose spelling is not kept. */
const FREE_NOTATION = COMMA_FLAG - 1;
const MAX_EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: MAX_EXACT_DIGITS + 1 }, (_, n) => Number(`1e${n}`));
const [COMMA, MINUS, POINT, ZERO] = [44, 45, 46, 48];

/** Whether a plain number's mark could also group thousands, as in 1.234 or 12,500. */
export function isGroupable(value: number, notation: number): boolean {
  return Math.abs(value) >= 1 && Math.abs(value) < 1000 && (notation & FREE_NOTATION) === 3;
}

export function formatPlainNumber(value: number, notation: number): string {
  const decimalCount = notation & FREE_NOTATION;
  const text = decimalCount % FREE_NOTATION === 0 ? String(value) : value.toFixed(decimalCount);
  return notation & COMMA_FLAG ? text.replace(".", ",") : text;
}

/** Undefined for a missing cell. */
export function getCellText(cells: Cells, row: number): string | undefined {
  const code = cells.stringCodes?.[row];
  if (code) return cells.strings[code - 1];
  const value = cells.numbers?.[row] ?? Number.NaN;
  return Number.isNaN(value) ? undefined : formatPlainNumber(value, cells.notations?.[row] ?? 0);
}

/** How many cells hold each string, by string code. */
export function countStrings({ stringCodes, strings }: Cells): Int32Array {
  const counts = new Int32Array(strings.length + 1);
  for (let row = 0; stringCodes && row < stringCodes.length; row++) counts[stringCodes[row]]++;
  return counts;
}

export function createNumberCells(numbers: Float64Array): Cells {
  return { rowCount: numbers.length, numbers, strings: [] };
}

export class ColumnBuilder {
  readonly #capacity: number;
  #numbers: Float64Array | undefined;
  #notations: Uint8Array | undefined;
  #stringCodes: Int32Array | undefined;
  /** Created on demand, since a wide table has thousands of columns of numbers. */
  #pool: StringPool | undefined;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Sets each row at most once. A row that is never set is missing. */
  set(row: number, cell: Cell): void {
    if (typeof cell === "number") this.#prepareNumber(row, 0)[row] = cell;
    else if (
      cell !== "" &&
      !this.#trySetLongDecimal(row, cell) &&
      !this.#trySetPlainNumber(row, cell)
    )
      this.#setText(row, cell);
  }

  /** A view of the first `rowCount` rows. */
  toCells(rowCount: number): Cells {
    return {
      rowCount,
      numbers: this.#numbers?.subarray(0, rowCount),
      notations: this.#notations?.subarray(0, rowCount),
      stringCodes: this.#stringCodes?.subarray(0, rowCount),
      strings: this.#pool?.strings ?? [],
    };
  }

  /** Returns the array, for the caller to write the value: passing a double would allocate. */
  #prepareNumber(row: number, notation: number): Float64Array {
    if (notation !== 0) {
      this.#notations ??= new Uint8Array(this.#capacity);
      this.#notations[row] = notation;
    }
    this.#numbers ??= new Float64Array(this.#capacity).fill(Number.NaN);
    return this.#numbers;
  }

  /** Stores a decimal as programs print it in full, which is too long for the scan of its digits. */
  #trySetLongDecimal(row: number, text: string): boolean {
    if (text.length <= MAX_EXACT_DIGITS + 2) return false;
    const isPadded = text[0] === " " || text.at(-1) === " " || (text[0] === "0" && text[1] !== ".");
    const value = isPadded || !text.includes(".") ? Number.NaN : Number(text);
    if (!Number.isNaN(value)) this.#prepareNumber(row, FREE_NOTATION)[row] = value;
    return !Number.isNaN(value);
  }

  /**
   * Stores -?digits[mark digits][exponent]. Up to 15 digits, the mantissa and the power of ten are
   * exact, so their quotient is correctly rounded. Rejects what may be a code: 007, 1E5, 19 digits.
   */
  #trySetPlainNumber(row: number, text: string): boolean {
    // The sign is used without a branch, which random signs would mispredict.
    const start = Number(text.charCodeAt(0) === MINUS);
    let mantissa = 0;
    let markIndex = -1;
    let flag = 0;
    let end = start;
    for (const { length } = text; end < length; end++) {
      const code = text.charCodeAt(end);
      if (code >= ZERO && code <= ZERO + 9) {
        mantissa = 10 * mantissa + (code - ZERO);
        continue;
      }
      if (markIndex >= 0 || (code !== POINT && code !== COMMA)) break;
      markIndex = end;
      flag = code === COMMA ? COMMA_FLAG : 0;
    }
    const hasMark = markIndex >= 0;
    const digitCount = end - start - (hasMark ? 1 : 0);
    const integerDigitCount = (hasMark ? markIndex : end) - start;
    const decimalCount = digitCount - integerDigitCount;
    const hasLeadingZero =
      digitCount > MAX_EXACT_DIGITS
        ? text.charCodeAt(start) === ZERO && integerDigitCount > 1
        : mantissa < POWERS_OF_TEN[digitCount - 1] && integerDigitCount > 1;
    if (digitCount === 0 || hasLeadingZero) return false;
    if (flag && (integerDigitCount === 0 || decimalCount === 0)) return false;

    if (end === text.length && digitCount <= MAX_EXACT_DIGITS) {
      const value = mantissa / POWERS_OF_TEN[decimalCount];
      this.#prepareNumber(row, decimalCount + flag)[row] = (1 - 2 * start) * value;
      return true;
    }
    if (end < text.length ? !isExponentAt(text, end, hasMark) : !hasMark) return false;
    const value = Number(flag ? text.replace(",", ".") : text);
    if (Number.isNaN(value)) return false;
    this.#prepareNumber(row, hasMark ? FREE_NOTATION + flag : 0)[row] = value;
    return true;
  }

  #setText(row: number, text: string): void {
    const cleaned = cleanText(text);
    if (cleaned !== text) {
      this.set(row, cleaned);
      return;
    }
    // Only the whole column shows whether NA is a level.
    if (text !== "NA" && isMissingText(text)) return;
    this.#pool ??= new StringPool();
    this.#stringCodes ??= new Int32Array(this.#capacity);
    this.#stringCodes[row] = this.#pool.intern(text);
  }
}

/** An exponent counts after a mark, or with a sign. */
function isExponentAt(text: string, index: number, hasMark: boolean): boolean {
  const next = text[index + 1];
  return (text[index] === "e" || text[index] === "E") && (hasMark || next === "-" || next === "+");
}
