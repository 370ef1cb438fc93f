// Decides whether a column holds numbers, and in which format.
import {
  type Cells,
  COMMA_FLAG,
  countStrings,
  getCellText,
  isGroupable,
} from "./column-builder.ts";
import { createMissingMatcher } from "./conversion.ts";
import { isDateText } from "./date-text.ts";
import type { MissingValues, NumberFormat } from "./format.ts";
import {
  type DecimalMark,
  isAmbiguous,
  isFlag,
  isMultiplier,
  type ParsedNumber,
  parseNumberText,
} from "./number-text.ts";

/** Up to this many non-numeric cells per number are missing values, whatever the numbers are. */
const MAX_STRAY_RATIO = 1 / 20;
/** Fewer distinct numbers than this beside many words are levels, such as 0, 1, 2 and "3+". */
const MIN_DISTINCT_NUMBERS = 12;
/** More distinct words than this, and than the ratio above, are levels or codes. */
const MAX_DISTINCT_WORDS = 12;

type CountByMark = Record<DecimalMark, number>;

function addCount(counts: Map<string, number>, key: string, count: number): void {
  if (key) counts.set(key, (counts.get(key) ?? 0) + count);
}

/** Counts of a column's cells by kind. */
export class NumberSurvey {
  numberCount = 0;
  /** Cells that only one decimal mark fits, by that mark. */
  readonly decisiveCounts: CountByMark = { ".": 0, ",": 0 };
  /** Cells such as 1,234, by the mark that they contain. */
  readonly ambiguousCounts: CountByMark = { ".": 0, ",": 0 };
  /** A non-numeric cell with a digit, such as a code. */
  codeCount = 0;
  wordCount = 0;
  distinctWordCount = 0;
  hasInexactInteger = false;
  readonly suffixCounts = new Map<string, number>();
  readonly currencyCounts = new Map<string, number>();
  readonly boundCounts = new Map<string, number>();
  /** Up to MIN_DISTINCT_NUMBERS distinct values, without bounds. */
  readonly distinctValues = new Set<number>();

  /** With `stopsEarly`, it stops once the column has too many distinct words to be numeric. */
  constructor(cells: Cells, missingValues: MissingValues | undefined, stopsEarly: boolean) {
    this.#addPlainNumbers(cells);
    const isMissingValue = createMissingMatcher(missingValues);
    const counts = countStrings(cells);
    const maxWordCount = Math.max(MAX_DISTINCT_WORDS, MAX_STRAY_RATIO * cells.rowCount);
    for (let i = 0; i < cells.strings.length; i++) {
      const text = cells.strings[i];
      const count = counts[i + 1];
      if (count === 0 || text === "NA" || isMissingValue(text)) continue;
      const parsed = parseNumberText(text);
      if (parsed && !(parsed.suffix.length > 1 && isDateText(text))) {
        this.#addFormattedNumber(parsed, count);
        continue;
      }
      if (/\d/.test(text)) this.codeCount += count;
      else this.wordCount += count;
      if (++this.distinctWordCount > maxWordCount && stopsEarly) break;
    }
  }

  #addPlainNumbers({ numbers, notations }: Cells): void {
    let [numberCount, pointCount, commaCount, ambiguousPoints, ambiguousCommas] = [0, 0, 0, 0, 0];
    let needsDistinctValues = true;
    for (let row = 0; numbers && row < numbers.length; row++) {
      const value = numbers[row];
      if (Number.isNaN(value)) continue;
      numberCount++;
      if (needsDistinctValues) needsDistinctValues = this.#addDistinctValue(value);
      const notation = notations ? notations[row] : 0;
      if (notation === 0) continue;
      const hasComma = notation >= COMMA_FLAG;
      const ambiguousCount = Number(isGroupable(value, notation));
      if (hasComma) {
        ambiguousCommas += ambiguousCount;
        commaCount += 1 - ambiguousCount;
      } else {
        ambiguousPoints += ambiguousCount;
        pointCount += 1 - ambiguousCount;
      }
    }
    this.numberCount = numberCount;
    Object.assign(this.decisiveCounts, { ".": pointCount, ",": commaCount });
    Object.assign(this.ambiguousCounts, { ".": ambiguousPoints, ",": ambiguousCommas });
  }

  /** Returns whether more are needed. */
  #addDistinctValue(value: number): boolean {
    if (this.distinctValues.size < MIN_DISTINCT_NUMBERS) this.distinctValues.add(value);
    return this.distinctValues.size < MIN_DISTINCT_NUMBERS;
  }

  #addFormattedNumber(parsed: ParsedNumber, count: number): void {
    const { pointValue, commaValue, bound, currency, suffix } = parsed;
    this.numberCount += count;
    this.hasInexactInteger ||= parsed.isInexact;
    addCount(this.suffixCounts, suffix, count);
    addCount(this.currencyCounts, currency, count);
    addCount(this.boundCounts, bound, count);
    if (!bound) this.#addDistinctValue(Number.isNaN(pointValue) ? commaValue : pointValue);
    if (Number.isNaN(commaValue)) this.decisiveCounts["."] += count;
    else if (Number.isNaN(pointValue)) this.decisiveCounts[","] += count;
    else if (isAmbiguous(parsed))
      this.ambiguousCounts[Math.abs(commaValue) < Math.abs(pointValue) ? "," : "."] += count;
  }
}

const sumCounts = (entries: Iterable<[string, number]>): number =>
  [...entries].reduce((sum, [, count]) => sum + count, 0);

function findMostFrequent(counts: Map<string, number>): [string | undefined, number] {
  return (
    [...counts].sort(([a, countA], [b, countB]) => countB - countA || (a < b ? -1 : 1))[0] ?? []
  );
}

/** The unit is the suffix of most numbers. A column with no unit may have flags. */
export function inferAnnotations(
  survey: NumberSurvey,
): Pick<NumberFormat, "unit" | "currency" | "annotations"> {
  const { suffixCounts, numberCount } = survey;
  const [suffix, count] = findMostFrequent(suffixCounts);
  const isUnit =
    suffix !== undefined &&
    (!isFlag(suffix) || suffixCounts.size === 1) &&
    // 0 needs no unit, so it can be the only bare value among percentages.
    (count > numberCount / 2 || (suffix === "%" && survey.distinctValues.has(0) && count > 1));
  const flags = isUnit ? [] : [...suffixCounts.keys()].filter(isFlag);
  return {
    unit: isUnit ? suffix : undefined,
    currency: findMostFrequent(survey.currencyCounts)[0],
    annotations: [...survey.boundCounts.keys(), ...flags].sort(),
  };
}

/**
 * A column is numeric if its other cells are few, or if they are a few repeated words, bounds or
 * flags beside varied numbers. Many cells in other units or with digits in them are codes.
 */
export function isNumericSurvey(survey: NumberSurvey): boolean {
  const { unit, currency, annotations = [] } = inferAnnotations(survey);
  const suffixes = [...survey.suffixCounts].filter(([suffix]) => suffix !== unit);
  const flagCount = sumCounts(suffixes.filter(([suffix]) => annotations.includes(suffix)));
  const percentCount = unit && isMultiplier(unit) ? 0 : (survey.suffixCounts.get("%") ?? 0);
  const otherUnitCount =
    sumCounts(suffixes) -
    flagCount +
    sumCounts([...survey.currencyCounts].filter(([symbol]) => symbol !== currency));
  const numberCount = survey.numberCount - otherUnitCount;
  if (numberCount <= 0 || survey.hasInexactInteger) return false;

  const maxStrayCount = Math.max(MAX_STRAY_RATIO * numberCount, numberCount >= 3 ? 1 : 0);
  const codeCount = survey.codeCount + otherUnitCount - percentCount;
  const wordCount = survey.wordCount + percentCount + flagCount + sumCounts(survey.boundCounts);
  if (codeCount + wordCount <= maxStrayCount) return true;
  const minDistinctCount = Math.min(MIN_DISTINCT_NUMBERS, Math.max(0.7 * numberCount, 4));
  return (
    codeCount <= maxStrayCount &&
    survey.distinctWordCount <=
      Math.max(Math.min(MAX_DISTINCT_WORDS, numberCount), maxStrayCount) &&
    survey.distinctValues.size >= minDistinctCount
  );
}

/** The decimal mark that a column's own cells show. A rare 2,5 among many of 1.234 shows nothing. */
export function findDecimalMark({
  decisiveCounts,
  ambiguousCounts,
}: NumberSurvey): DecimalMark | undefined {
  const [mark, other] = decisiveCounts[","] > decisiveCounts["."] ? ",." : ".,";
  const isShown =
    decisiveCounts[mark as DecimalMark] > MAX_STRAY_RATIO * ambiguousCounts[other as DecimalMark];
  return isShown ? (mark as DecimalMark) : undefined;
}

/**
 * Whether cells such as "2,3" are lists of choices: no item is zero-padded or repeated in a cell,
 * and the items ascend, or most of those after a comma also occur first.
 * Returns the greatest item count, or 0 if not.
 */
export function findMaxListLength(cells: Cells): number {
  const [firstItems, laterItems] = [new Set<string>(), new Set<string>()];
  let maxLength = 0;
  let isAscending = true;
  for (let row = 0; row < cells.rowCount; row++) {
    const items = getCellText(cells, row)?.split(/, ?/);
    if (!items || !/\d/.test(items[0])) continue;
    const isList = items.every(
      (item, i) => /^(\d|[1-9]\d)$/.test(item) && items.indexOf(item) === i,
    );
    if (!isList) return 0;
    for (const [i, item] of items.entries()) (i === 0 ? firstItems : laterItems).add(item);
    isAscending &&= items.every((item, i) => i === 0 || Number(item) > Number(items[i - 1]));
    maxLength = Math.max(maxLength, items.length);
  }
  const sharedCount = [...laterItems].filter((item) => firstItems.has(item)).length;
  // Halves such as 1,5 and 2,5 ascend too, but have one item after the comma.
  const areChoices = sharedCount >= laterItems.size / 2 || (isAscending && laterItems.size > 1);
  return areChoices ? maxLength : 0;
}
