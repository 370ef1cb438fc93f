// Parses a number as people write it: grouped, signed in any style, or with a unit, flag or bound.
import { normalizeText } from "./cell-text.ts";

export type DecimalMark = "." | ",";

export interface ParsedNumber {
  /** The value if the decimal mark is a point; NaN if it cannot be. */
  pointValue: number;
  /** The value if the decimal mark is a comma; NaN if it cannot be. */
  commaValue: number;
  /** The comparison before a detection limit, "<" or ">"; otherwise "". */
  bound: string;
  /** A currency symbol, or "". */
  currency: string;
  /** "%", a unit or a flag, normalized; otherwise "". A percentage is divided by 100. */
  suffix: string;
  /** Whether it is an integer with more digits than a float64 holds. */
  isInexact: boolean;
}

const MAX_NUMBER_LENGTH = 60;
const CURRENCY_SYMBOLS: Record<string, string> = { USD: "$", EUR: "€", GBP: "£" };
const CURRENCY = String.raw`\p{Sc}|USD|EUR|GBP|CHF`;
const UNIT = String.raw`°|(?:sq |°)?\p{L}{1,12}[²³]?(?:/\p{L}{1,12}[23²³]?)*\.?|[ckm]?m[23]`;
const FLAG = String.raw`[*†‡]{1,3}|\([a-z]{1,3}\)|\[[a-z]{1,3}\]`;
const FORMATTED_NUMBER_PATTERN = new RegExp(
  String.raw`^'?(?:([<>≤≥])=? ?)?(\(?)([-+]?) ?(?:[A-Z]{0,2}(${CURRENCY}))? ?(\(?)([-+]?)` +
    String.raw`([\d.,][\d.,' ]*?)(?:[eE]([-+]?\d{1,3}))?(?: ?(${CURRENCY})|( ?)(%|${UNIT}|${FLAG}))?(\)?)(-?)$`,
  "u",
);
/** The commonest case of that pattern, which is several times faster to match alone. */
const AMOUNT_PATTERN = /^(-?)([$€£]?)(\d[\d.,]*)$/;
const POINT_PATTERN = /^(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?$/;
const COMMA_PATTERN = /^(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?$/;

/** Footnote marks, and the letters by which statistical offices mark a break, an estimate and so on. */
export function isFlag(suffix: string): boolean {
  return /^([*†‡([].*|[bcdefnprsuz]|[bde][pu]|be|bd|de|bep)$/.test(suffix);
}

/** Suffixes that scale the number, so that a bare number beside them is in another unit. */
export function isMultiplier(suffix: string): boolean {
  return /^(%|k|m|M|mn|bn|million|billion|thousand)$/.test(suffix);
}

/** Folds case and plurals, except where they distinguish units: mW and MW, ms and m. */
function normalizeSuffix(suffix: string): string {
  const folded = suffix.replace(/(?!^M)\p{Lu}/gu, (letter) => letter.toLowerCase());
  return folded.replace(/\.$/, "").replace(/(?<=\p{L}\p{L})s$/u, "");
}

function parseInfinity(text: string): ParsedNumber | undefined {
  if (!/^[-+]?(inf|infinity|∞)$/i.test(text)) return undefined;
  const value = text.startsWith("-") ? -Infinity : Infinity;
  const annotations = { bound: "", currency: "", suffix: "", isInexact: false };
  return { pointValue: value, commaValue: value, ...annotations };
}

/** The value of `digits` without its grouping marks, times 10 to the `power`. */
function computeValue(digits: string, decimal: DecimalMark, power: number): number {
  if (!(decimal === "." ? POINT_PATTERN : COMMA_PATTERN).test(digits)) return Number.NaN;
  const plain =
    decimal === "." ? digits.replace(/[,' ]/g, "") : digits.replace(/[.' ]/g, "").replace(",", ".");
  return Number(power ? `${plain}e${power}` : plain);
}

function createParsedNumber(
  digits: string,
  isNegative: boolean,
  power: number,
  currency: string,
  isLeading: boolean,
): ParsedNumber | undefined {
  const sign = isNegative ? -1 : 1;
  const pointValue = sign * computeValue(digits, ".", power);
  // A leading $ or £ implies a decimal point, wherever one fits.
  const impliesPoint =
    isLeading && (currency === "$" || currency === "£") && !Number.isNaN(pointValue);
  const commaValue = impliesPoint ? Number.NaN : sign * computeValue(digits, ",", power);
  if (Number.isNaN(pointValue) && Number.isNaN(commaValue)) return undefined;
  const isInexact =
    digits.length > 15 &&
    /^\d{15,}[1-9]0*$/.test(digits) &&
    String(sign * pointValue) !== digits &&
    power === 0;
  return {
    pointValue,
    commaValue,
    bound: "",
    currency: CURRENCY_SYMBOLS[currency] ?? currency,
    suffix: "",
    isInexact,
  };
}

function parseAnnotatedNumber(text: string): ParsedNumber | undefined {
  const match = FORMATTED_NUMBER_PATTERN.exec(
    normalizeText(text).replace(/[−–]/g, "-").replaceAll("’", "'"),
  );
  if (!match || !/\d/.test(match[7])) return undefined;
  const [, bound = "", open, sign, leadingCurrency, innerOpen, innerSign, digits] = match;
  const [exponent, trailingCurrency = "", space, suffix = "", close, trailingSign] = match.slice(8);
  const signs = open + innerOpen + sign + innerSign + trailingSign;
  if (signs.length > 1 || (signs === "(") !== (close === ")")) return undefined;
  // 12B and 3A are codes.
  if (!space && /^[A-JLN-Z]$/.test(suffix)) return undefined;

  const power = Number(exponent ?? 0) - (suffix === "%" ? 2 : 0);
  const currency = leadingCurrency ?? trailingCurrency;
  const parsed = createParsedNumber(
    digits,
    /[-(]/.test(signs),
    power,
    currency,
    Boolean(leadingCurrency),
  );
  if (!parsed) return undefined;
  parsed.bound = bound === "≤" ? "<" : bound === "≥" ? ">" : bound;
  parsed.suffix = suffix === "" || suffix === "%" ? suffix : normalizeSuffix(suffix);
  return parsed;
}

/** Returns undefined unless cleaned `text` is a number under at least one decimal mark. */
export function parseNumberText(text: string): ParsedNumber | undefined {
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  const amount = AMOUNT_PATTERN.exec(text);
  if (amount) return createParsedNumber(amount[3], amount[1] === "-", 0, amount[2], true);
  return /[\d０-９]/.test(text)
    ? parseAnnotatedNumber(text)
    : parseInfinity(text.replace("−", "-"));
}

/** Whether both decimal marks fit and give different values, as in 1,234. */
export function isAmbiguous({ pointValue, commaValue }: ParsedNumber): boolean {
  return pointValue !== commaValue && !Number.isNaN(pointValue + commaValue);
}

/** The value under `decimal` or, where that mark cannot be meant, under the other. */
export function selectValue(parsed: ParsedNumber, decimal: DecimalMark = "."): number {
  const { pointValue, commaValue } = parsed;
  return Number.isNaN(pointValue) || (decimal === "," && !Number.isNaN(commaValue))
    ? commaValue
    : pointValue;
}

/** The value of a number that has no bound, unit or flag; otherwise NaN. */
export function parseBareNumber(text: string, decimal?: DecimalMark): number {
  if (decimal !== "," && /^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  const parsed = parseNumberText(text);
  return parsed && !parsed.bound && !parsed.suffix ? selectValue(parsed, decimal) : Number.NaN;
}
