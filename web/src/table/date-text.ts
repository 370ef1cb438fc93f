// Recognizes and parses dates and times of day.

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
/** The order of day, month and year in a date such as 01/02/03. */
export type DateOrder = (typeof DATE_ORDERS)[number];

export const MS_PER_DAY = 86_400_000;
/** The spreadsheet serial of 1970-01-01. */
export const EPOCH_SERIAL = 25_569;

/** Month names in English, German, French, Spanish, Italian, Portuguese and Dutch. */
const MONTH_NAMES = [
  "jan(uary?|uari|vier|v|eiro)?|jän(ner)?|ene(ro)?|gen(naio)?",
  "feb(ruary?|ruari|rero|braio)?|f[eé]v(r|rier|ereiro)?",
  "mar(ch|s|zo|ço)?|märz?|mrz|maart|mrt",
  "apr(ile?)?|a[bv]r(il)?",
  "ma[yi]o?|mag(gio)?|mei",
  "jun(e|i|io|ho)?|juin|giu(gno)?",
  "jul(y|i|io|ho)?|juil(let)?|lug(lio)?",
  "aug(ust(us)?)?|ao[uû]t|ago(sto)?",
  "sep(t|tember|tembre|tiembre)?|set(tembre|embro)?",
  "o[ck]t(ober|obre|ubre)?|ott(obre)?|out(ubro)?",
  "nov(ember|embre|iembre|embro)?",
  "d[eé][cz](ember|embre|embro)?|dic(i?embre)?",
].map((names) => new RegExp(`^(${names})$`, "i"));

const TIME_PATTERN =
  /(?:^|[T, ]+)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)? ?(?:([-+])(\d\d):?(\d\d)?)?(?: \(.*\))?$/i;
const NUMERIC_DATE_PATTERN = /^(\d{4}|\d\d?)([-/.年]) ?(\d\d?)[-/.月] ?(\d{4}|\d\d?)[日.]?$/;
const MAX_DATE_LENGTH = 80;

/** Days since 1970, or NaN if there is no such date. Two-digit years run from 1969 to 2068. */
function toDays(yearText: string, month: number, day: number): number {
  const year = Number(yearText);
  if (yearText.length !== 2 && !(year >= 1000 && year <= 9999)) return Number.NaN;
  const century = yearText.length > 2 ? 0 : year < 69 ? 2000 : 1900;
  const date = new Date(Date.UTC(century + year, month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.getTime() / MS_PER_DAY : Number.NaN;
}

function parseNumericDate(match: string[], order: DateOrder): number {
  const [, first, , second, third] = match;
  if (first.length === 4 || order === "ymd") return toDays(first, Number(second), Number(third));
  return order === "dmy"
    ? toDays(third, Number(second), Number(first))
    : toDays(third, Number(first), Number(second));
}

/** A date with a month name, in any order. Without a day it is the 1st, and without a year in 1970. */
function parseNamedDate(text: string): number {
  const tokens = text
    .replace(/(\d)(st|nd|rd|th|er)\b| de /gi, "$1 ")
    .match(/\p{L}+|\d+|[^-/., ]/gu);
  const numbers = tokens?.filter((token) => /\d/.test(token)) ?? [];
  const words = tokens?.filter((token) => !/\d/.test(token)) ?? [];
  // A weekday may come first.
  const wordCount = words.length - Number(words.length === 2 && tokens?.[0] === words[0]);
  if (wordCount !== 1 || numbers.length < 1 || numbers.length > 2) return Number.NaN;
  const month = 1 + MONTH_NAMES.findIndex((names) => names.test(words[words.length - 1]));
  if (month === 0) return Number.NaN;
  const [first, second] = numbers;
  if (first.length === 4) return toDays(first, month, Number(second ?? 1));
  if (second === undefined && Number(first) > 31) return toDays(first, month, 1);
  return toDays(second ?? "1970", month, Number(first));
}

function parseCalendarDate(text: string, order: DateOrder): number {
  const withoutWeekday = text.replace(/^\p{L}{2,10}\.?,? (?=\d+[-/.]\d+[-/.]\d)/u, "");
  const numeric = NUMERIC_DATE_PATTERN.exec(withoutWeekday);
  if (numeric) return parseNumericDate(numeric, order);
  const month = /^(?:((?:19|20)\d\d)[-/](\d\d)|(\d\d?)\/((?:19|20)\d\d))$/.exec(text);
  if (month) return toDays(month[1] ?? month[4], Number(month[2] ?? month[3]), 1);
  return parseNamedDate(text);
}

/**
 * Days since 1970, with the time as a fraction of a day, in UTC unless `text` has an offset. A time
 * alone gives the fraction. NaN if `text` is neither. `order` applies only where the year is not
 * first in four digits and the month has no name.
 */
export function parseDate(text: string, order: DateOrder): number {
  if (text.length > MAX_DATE_LENGTH || !/\d/.test(text)) return Number.NaN;
  const time = text.includes(":") ? TIME_PATTERN.exec(text.replace(/\s/g, " ")) : null;
  if (!time) return parseCalendarDate(text, order);
  const [, hourText, minute, second = "0", meridiem, offsetSign, offsetHour, offsetMinute] = time;
  const hour = meridiem
    ? (Number(hourText) % 12) + (/p/i.test(meridiem) ? 12 : 0)
    : Number(hourText);
  const offset = offsetSign
    ? Number(`${offsetSign}1`) * (60 * Number(offsetHour) + Number(offsetMinute ?? 0))
    : 0;
  const seconds = 60 * (60 * hour + Number(minute) - offset) + Number(second.replace(",", "."));
  const days = time.index === 0 ? 0 : parseCalendarDate(text.slice(0, time.index), order);
  return (days * MS_PER_DAY + 1000 * seconds) / MS_PER_DAY;
}

/**
 * The orders that `text` may have by convention: the day is first between points, and the year is
 * first only between hyphens.
 */
export function listConventionalOrders(text: string): DateOrder[] {
  const separator = /(?<![-/.\d])\d\d?([-/.]) ?\d\d?\1/.exec(text)?.[1];
  return separator === "." ? ["dmy"] : separator === "/" ? ["dmy", "mdy"] : [...DATE_ORDERS];
}

/** Whether `text` is a date or a time of day. A month name that `parseDate` lacks counts too. */
export function isDateText(text: string): boolean {
  return (
    DATE_ORDERS.some((order) => !Number.isNaN(parseDate(text, order))) ||
    /^\d\d?\.? \p{L}{3,}\.? (19|20)\d\d$/u.test(text)
  );
}

/** Days since 1970 for a number that spells a date, as 20240301 does; otherwise NaN. */
export function parseCompactDate(value: number): number {
  if (!(Number.isInteger(value) && value > 19e6 && value < 21e6)) return Number.NaN;
  return toDays(String(Math.floor(value / 1e4)), Math.floor(value / 100) % 100, value % 100);
}

/** ISO text for milliseconds since 1970, without the time at midnight. "" if out of range. */
export function formatDate(milliseconds: number): string {
  return new Date(milliseconds).toJSON()?.replace("T00:00:00.000Z", "") ?? "";
}

/** HH:MM:SS for milliseconds since midnight. */
export function formatTime(milliseconds: number): string {
  return (new Date(milliseconds).toJSON() ?? "").slice(11, 23).replace(".000", "");
}
