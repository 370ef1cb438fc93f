// Detects numbers such as 9999 and -200 that stand for a missing value.
import { extent } from "d3-array";
import type { Diagnostic } from "../common/errors.ts";
import { formatCount, formatList, quote } from "../common/format.ts";
import type { NumberFormat } from "./format.ts";

/** A code is farther from the other values than this many times their range. */
const MIN_RANGE_MULTIPLE = 2;
/** A small negative code is farther below non-negative values than this many of their mean steps. */
const MIN_STEP_MULTIPLE = 5;
/** A code that fills a larger fraction of the rows gets an indicator term. */
const INDICATOR_FRACTION = 1 / 5;
/** Prices often end in 9, so one is a code only beyond this many times the other prices. */
const MAX_PRICE_MULTIPLE = 20;
const PRICE_NAME_PATTERN = /price|preis|prix|precio|prezzo|msrp/i;
const MAX_SAMPLED_VALUES = 1000;

/** 96 to 99, 999.9, 8888 and the like, of either sign; -1 to -9; negative multiples of 100. */
function hasCodeForm(value: number): boolean {
  if (value < 0 && (value % 100 === 0 || (value >= -9 && Number.isInteger(value)))) return true;
  return Math.abs(value) >= 77 && /^-?(9+[6-9](\.9+)?|8{2,}|7{2,})$/.test(String(value));
}

/** Whether most values end in 9, as in a price list, where 999 is one more price. */
function isPriceList(values: Set<number>): boolean {
  const prices = [...values].filter((value) => value > 9 && /9$|\.95$/.test(String(value)));
  return prices.length > values.size / 2;
}

/** The values of code form that lie apart from the rest, tested from the nearest outward. */
function findIsolatedValues(values: Float64Array, isPriceColumn: boolean): number[] {
  const isCandidate = new Map<number, boolean>();
  const others = new Set<number>();
  let [min, max] = [Infinity, -Infinity];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const addsNothing = value >= min && value <= max && others.size === MAX_SAMPLED_VALUES;
    if (addsNothing || !Number.isFinite(value)) continue;
    const mayBeCode = Number.isInteger(value)
      ? value < 0 || value >= 77
      : Math.abs(value) % 1 > 0.89;
    if (mayBeCode && !isCandidate.has(value) && (value < min || value > max))
      isCandidate.set(value, hasCodeForm(value));
    if (mayBeCode && isCandidate.get(value)) continue;
    min = Math.min(min, value);
    max = Math.max(max, value);
    if (others.size < MAX_SAMPLED_VALUES) others.add(value);
  }
  if (!(max > min)) return [];

  const isNonNegative = min >= 0;
  const step = (max - min) / (others.size - 1);
  const isIsolated = (value: number): boolean => {
    const distance = Math.max(min - value, value - max);
    if (value < min && value < 0 && isNonNegative)
      if (distance > MIN_STEP_MULTIPLE * step || (value <= -99 && min > value / 2)) return true;
    const nearest = value < min ? min : max;
    const differsInScale = value * nearest <= 0 || Math.abs(value) >= 2 * Math.abs(nearest);
    const isPrice =
      value > 0 && (isPriceColumn || isPriceList(others)) && value < MAX_PRICE_MULTIPLE * max;
    return distance > MIN_RANGE_MULTIPLE * (max - min) && differsInScale && !isPrice;
  };
  const center = (min + max) / 2;
  const candidates = [...isCandidate.keys()].filter((value) => isCandidate.get(value));
  const isolated: number[] = [];
  for (const value of candidates.sort((a, b) => Math.abs(a - center) - Math.abs(b - center))) {
    if (isIsolated(value)) isolated.push(value);
    else [min, max] = extent([min, max, value]) as [number, number];
  }
  return isolated;
}

export interface MissingCodes {
  format: Pick<NumberFormat, "missingCodes" | "indicatorCode" | "indicatorAliases">;
  diagnostic: Diagnostic;
}

/** `extremes` are the least and greatest finite values. A single cell is never taken for a code. */
export function detectMissingCodes(
  name: string,
  values: Float64Array,
  extremes: number[],
): MissingCodes | undefined {
  if (!extremes.some(hasCodeForm)) return undefined;
  const counts = new Map(
    findIsolatedValues(values, PRICE_NAME_PATTERN.test(name)).map((code) => [code, 0]),
  );
  const rows: number[] = [];
  for (let row = 0; counts.size > 0 && row < values.length; row++) {
    const count = counts.get(values[row]);
    if (count === undefined) continue;
    counts.set(values[row], count + 1);
    rows.push(row + 1);
  }
  if (rows.length < 2) return undefined;

  const codes = [...counts].sort(([a, countA], [b, countB]) => countB - countA || a - b);
  const frequent = codes.filter(([, count]) => count > INDICATOR_FRACTION * values.length);
  const [indicatorCode, ...indicatorAliases] = frequent.map(([code]) => code);
  const missingCodes = codes.slice(frequent.length).map(([code]) => code);
  const listing = formatList(codes.map(([code, n]) => `${code} in ${formatCount(n, "row")}`));
  const sentences = [
    `Column ${quote(name)} has ${listing}, far from its other values.`,
    missingCodes.length > 0 && `Read ${formatList(missingCodes)} as missing.`,
    frequent.length > 0 &&
      `${indicatorCode} fills over a fifth of the rows, so as a predictor the column keeps those rows, with an indicator term.`,
    "To list the missing values yourself, give the option missingValues; [] keeps every number.",
  ];
  const message = sentences.filter(Boolean).join(" ");
  return {
    format: { missingCodes, indicatorCode, indicatorAliases },
    diagnostic: { code: "MISSING_CODE", message, columns: [name], rows },
  };
}
