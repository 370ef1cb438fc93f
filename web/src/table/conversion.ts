// Reads cells under a format. Each cell's result depends on that cell and the format alone.
import { cleanText, toLevelKey } from "./cell-text.ts";
import { type Cells, COMMA_FLAG, formatPlainNumber, isGroupable } from "./column-builder.ts";
import { EPOCH_SERIAL, listConventionalOrders, parseCompactDate, parseDate } from "./date-text.ts";
import type { MissingValues, NumberFormat, TextFormat } from "./format.ts";
import {
  isAmbiguous,
  isMultiplier,
  type ParsedNumber,
  parseBareNumber,
  parseNumberText,
  selectValue,
} from "./number-text.ts";

/** The level index of a missing cell. */
export const MISSING_INDEX = -1;

/** The serials of the years 2000 to 2099. As days since 1970 they would be after 2069. */
const [MIN_CERTAIN_SERIAL, MAX_CERTAIN_SERIAL] = [36_526, 73_051];
const BOOLEAN_VALUES = new Map([
  ["true", 1],
  ["false", 0],
]);

/** Matches a cell to the option `missingValues` by its text or by its value. */
export function createMissingMatcher(missingValues: MissingValues = []): (text: string) => boolean {
  if (missingValues.length === 0) return () => false;
  const texts = new Set(missingValues.map((value) => cleanText(String(value))));
  const numbers = new Set(listMissingNumbers(missingValues));
  return (text) => texts.has(text) || (numbers.size > 0 && numbers.has(parseBareNumber(text)));
}

function listMissingNumbers(missingValues: MissingValues = []): number[] {
  return missingValues
    .map((value) => (typeof value === "number" ? value : parseBareNumber(cleanText(value))))
    .filter((value) => !Number.isNaN(value));
}

/** Each method returns NaN for a missing cell, and undefined for an unreadable one. */
export class NumberParser {
  /** Whether `parsePlain` returns each number that is not groupable unchanged. */
  readonly preservesNumbers: boolean;
  readonly #format: NumberFormat;
  readonly #rejectsAmbiguous: boolean;
  readonly #isDate: boolean;
  readonly #isScaled: boolean;
  readonly #missingTexts: Set<string>;
  readonly #missingNumbers: Set<number>;

  /** With `rejectsAmbiguous`, a cell that only the decimal mark or date order resolves is unreadable. */
  constructor(format: NumberFormat, rejectsAmbiguous = false) {
    const { missingValues = [], missingCodes = [], strayWords = [], quantity, unit } = format;
    this.#format = format;
    this.#rejectsAmbiguous = rejectsAmbiguous;
    this.#isDate = quantity === "date" || quantity === "serial";
    this.#isScaled = unit !== undefined && isMultiplier(unit);
    this.#missingTexts = new Set([
      "NA",
      ...missingValues.map((value) => cleanText(String(value))),
      ...strayWords,
    ]);
    this.#missingNumbers = new Set([...listMissingNumbers(missingValues), ...missingCodes]);
    this.preservesNumbers =
      !this.#isDate &&
      !this.#isScaled &&
      !format.indicatorAliases &&
      this.#missingNumbers.size === 0;
  }

  /** `value` and `notation` are a plain number of `Cells`. */
  parsePlain(value: number, notation: number): number | undefined {
    if (this.#isDate || this.#isScaled) {
      if (this.#missingTexts.has(formatPlainNumber(value, notation))) return Number.NaN;
    }
    if (!isGroupable(value, notation)) return this.#interpretBare(value);
    const mark = notation & COMMA_FLAG ? "," : ".";
    const { decimal } = this.#format;
    if (this.#rejectsAmbiguous || (!decimal && mark === ",")) return undefined;
    return this.#interpretBare(mark === (decimal ?? ".") ? value : Math.round(1000 * value));
  }

  parseText(text: string): number | undefined {
    if (this.#missingTexts.has(text)) return Number.NaN;
    const { quantity } = this.#format;
    const days = this.#isDate || !quantity ? this.#parseDate(text) : undefined;
    if (days !== undefined) return days;
    const parsed = parseNumberText(text);
    if (parsed) return this.#interpretFormatted(parsed);
    return quantity === "boolean" || !quantity ? BOOLEAN_VALUES.get(text.toLowerCase()) : undefined;
  }

  #parseDate(text: string): number | undefined {
    const { dateOrder } = this.#format;
    const orders =
      dateOrder && !this.#rejectsAmbiguous ? [dateOrder] : listConventionalOrders(text);
    const readings = new Set(orders.map((order) => parseDate(text, order)));
    readings.delete(Number.NaN);
    return readings.size === 1 ? [...readings][0] : undefined;
  }

  #interpretFormatted(parsed: ParsedNumber): number | undefined {
    const { decimal, currency, unit, annotations = [] } = this.#format;
    const { bound, suffix } = parsed;
    if (bound && !annotations.includes(bound)) return undefined;
    if (parsed.currency && parsed.currency !== (currency ?? parsed.currency)) return undefined;
    const hasUnit = suffix === (unit ?? "%");
    if (suffix && !hasUnit && !annotations.includes(suffix)) return undefined;
    if (isAmbiguous(parsed)) {
      const hasComma = Math.abs(parsed.commaValue) < Math.abs(parsed.pointValue);
      if (this.#rejectsAmbiguous || (!decimal && hasComma)) return undefined;
    }
    const value = selectValue(parsed, decimal);
    return hasUnit ? this.#applyCodes(value) : this.#interpretBare(value);
  }

  /** Beside 12%, a bare 0.12 is a fraction, but a bare 12 may be either. */
  #interpretBare(value: number): number | undefined {
    if (this.#missingNumbers.has(value)) return Number.NaN;
    if (this.#isDate) return this.#convertToDays(value);
    const maxBareValue = this.#format.unit === "%" ? 1 : 0;
    return this.#isScaled && Math.abs(value) > maxBareValue ? undefined : this.#applyCodes(value);
  }

  #convertToDays(value: number): number | undefined {
    const days = parseCompactDate(value);
    if (!Number.isNaN(days)) return days;
    const isSerial =
      this.#format.quantity === "serial" ||
      (value >= MIN_CERTAIN_SERIAL && value < MAX_CERTAIN_SERIAL);
    return isSerial ? value - EPOCH_SERIAL : undefined;
  }

  #applyCodes(value: number): number {
    if (this.#missingNumbers.has(value)) return Number.NaN;
    const { indicatorAliases, indicatorCode = value } = this.#format;
    return indicatorAliases?.includes(value) ? indicatorCode : value;
  }
}

export interface ConvertedNumbers {
  /** NaN where missing or unreadable. It is `cells.numbers` itself if no cell differs. */
  values: Float64Array;
  unreadableRows: number[];
}

export function convertNumbers(cells: Cells, parser: NumberParser): ConvertedNumbers {
  const { rowCount, notations, stringCodes } = cells;
  const numbers = cells.numbers ?? new Float64Array(rowCount).fill(Number.NaN);
  const unreadableRows: number[] = [];
  let values = numbers;
  if (parser.preservesNumbers && !notations && !stringCodes) return { values, unreadableRows };

  const stringValues = cells.strings.map((text) => parser.parseText(text));
  for (let row = 0; row < rowCount; row++) {
    const stored = numbers[row];
    let value: number | undefined;
    if (Number.isNaN(stored)) {
      const code = stringCodes ? stringCodes[row] : 0;
      if (code === 0) continue;
      value = stringValues[code - 1];
    } else {
      const notation = notations ? notations[row] : 0;
      if (parser.preservesNumbers && !isGroupable(stored, notation)) continue;
      value = parser.parsePlain(stored, notation);
    }
    if (value === undefined) unreadableRows.push(row);
    if (Object.is(value ?? Number.NaN, stored)) continue;
    if (values === numbers && cells.numbers) values = numbers.slice();
    values[row] = value ?? Number.NaN;
  }
  return { values, unreadableRows };
}

/** Maps each key to its level's index, or to undefined if several levels share it. */
function indexUniqueKeys<Key>(keys: (Key | undefined)[]): Map<Key | undefined, number | undefined> {
  const indices = new Map<Key | undefined, number | undefined>();
  for (const [index, key] of keys.entries()) indices.set(key, indices.has(key) ? undefined : index);
  indices.delete(undefined);
  return indices;
}

/**
 * Returns a function from a cell's text to its index in `levels`: by spelling, then by level key,
 * then by numeric value. It gives MISSING_INDEX for a missing value, and undefined for no match.
 */
export function createLevelMatcher(
  levels: readonly (string | null)[],
  { isCaseSensitive, missingValues, numberFormat }: TextFormat = { type: "text" },
): (text: string) => number | undefined {
  const isMissingValue = createMissingMatcher(missingValues);
  const parser = new NumberParser(numberFormat ?? { type: "number", quantity: "number" });
  const bySpelling = new Map(levels.map((level, index) => [level, index]));
  const byKey = indexUniqueKeys(
    levels.map((level) => (level === null ? undefined : toLevelKey(level, isCaseSensitive))),
  );
  const values = levels.map((level) => parseBareNumber(level ?? ""));
  // Where two levels have one value, as 1.1 and 1.10 do, the spelling is what identifies a level.
  const numbers = values.filter((value) => !Number.isNaN(value));
  const matchesByValue = new Set(numbers).size === numbers.length;
  const byValue = new Map(values.map((value, index) => [value, index]));
  return (text) => {
    if (isMissingValue(text)) return MISSING_INDEX;
    const index = bySpelling.get(text);
    if (index !== undefined) return index;
    const value = parser.parseText(text);
    if (Number.isNaN(value)) return MISSING_INDEX;
    const isComparable = matchesByValue && value !== undefined && !parseNumberText(text)?.isInexact;
    return (
      byKey.get(toLevelKey(text, isCaseSensitive)) ??
      (isComparable ? byValue.get(value) : undefined)
    );
  };
}
