// Which columns are constants, identifiers or dates.
import { type Column, type NumericColumn, type TextColumn, toNumericColumn } from "./column.ts";
import { isDateText, parseCompactDate } from "./date-text.ts";

/** Why a column is no candidate by default. */
export type ExclusionReason = "constant" | "identifier" | "date";

const IDENTIFIER_NAME_PATTERN =
  /(^|[\W_])(id|ID|Id)$|[a-z](Id|ID)$|^(id|ID|Id)[\W_]|^(Unnamed: 0|\.\.\.1|#|rownames?)$/;
/** An index or a number may also be a measurement, so these count alone or after an entity's name. */
const COUNTER_NAME_PATTERN =
  /^((row|case|record|patient|subject|customer).*[\W_])?(key|index|no|nr)\.?$/i;
const DATE_NAME_PATTERN =
  /(^| )(?<!to )((birth|start|end|order|visit)?(date|datum)|datetime|timestamp|fecha|dob)( |$)|^day$|ed (at|on)$/;
/** The spreadsheet serials of the years 1920 to 2099. */
const [MIN_SERIAL, MAX_SERIAL] = [7306, 73_051];
const MAX_SAMPLED_LEVELS = 200;
const MIN_DATE_FRACTION = 0.8;

export function isIdentifierName(name: string): boolean {
  return IDENTIFIER_NAME_PATTERN.test(name) || COUNTER_NAME_PATTERN.test(name);
}

/** Dates or times in text, numbers such as 20240301, or spreadsheet serials under a date's name. */
export function detectDates(column: Column): boolean {
  if (column.kind === "text") {
    const stride = Math.ceil(column.levels.length / MAX_SAMPLED_LEVELS);
    const sample = column.levels.filter((_, i) => i % stride === 0);
    const dateCount = sample.filter(isDateText).length;
    return dateCount > 0 && dateCount >= MIN_DATE_FRACTION * sample.length;
  }
  const { name, values, missingCount } = column;
  const holdsOnly = (isValid: (value: number) => boolean): boolean =>
    missingCount < values.length && values.every((value) => Number.isNaN(value) || isValid(value));
  if (holdsOnly((value) => !Number.isNaN(parseCompactDate(value)))) return true;
  if (!holdsOnly((value) => value >= MIN_SERIAL && value < MAX_SERIAL)) return false;
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[\W_\d]+/g, " ");
  return DATE_NAME_PATTERN.test(words.trim().toLowerCase());
}

function isNumericIdentifier(column: NumericColumn, meanFrequency: number): boolean {
  const { name, values, missingCount, isRowLabel } = column;
  if (values.length < 3) return false;
  const [first] = values;
  const countsRows =
    (first === 0 || first === 1) && values.every((value, row) => value === first + row);
  if (countsRows && meanFrequency <= 1) return true;
  if (!isRowLabel && !isIdentifierName(name)) return false;
  const integers = values.filter(Number.isInteger).sort();
  return (
    integers.length === values.length - missingCount &&
    integers.every((value, i) => value !== integers[i + 1])
  );
}

function isTextIdentifier(column: TextColumn, meanFrequency: number): boolean {
  const { levels, codes, missingCount } = column;
  const presentCount = (codes.length - missingCount) * meanFrequency;
  return levels.length > 20
    ? levels.length > presentCount / 2
    : levels.length === presentCount && presentCount > 2 && missingCount < presentCount;
}

/** The core finds constants. One with missing values is found here, before those cost any rows. */
function isIncompleteConstant({ values, missingCount }: NumericColumn): boolean {
  if (missingCount === 0) return false;
  const first = values.find((value) => !Number.isNaN(value));
  return values.every((value) => value === first || Number.isNaN(value));
}

/** `meanFrequency` is how many observations a row stands for, on average. */
export function findExclusionReason(
  column: Column,
  meanFrequency = 1,
): ExclusionReason | undefined {
  const isText = column.kind === "text";
  if (isText ? column.levels.length === 0 : isIncompleteConstant(column)) return "constant";
  if (column.isDate) return "date";
  const isIdentifier = isText
    ? isTextIdentifier(column, meanFrequency)
    : isNumericIdentifier(column, meanFrequency);
  return isIdentifier ? "identifier" : undefined;
}

/** A column of dates as days since 1970; any other column as it is. */
export function toCandidateColumn(column: Column): Column {
  return column.isDate ? toNumericColumn(column) : column;
}
