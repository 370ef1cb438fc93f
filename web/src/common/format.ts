// Formatting of values for messages and reports.
import computeEditDistance from "damerau-levenshtein";
import { isList } from "./values.ts";

const MAX_QUOTE_LENGTH = 60;
const MAX_SUGGESTION_LENGTH = 100;

export function quote(text: string): string {
  return `"${text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text}"`;
}

/** "a, b and c", truncated after `maxItems` if that omits at least two items. */
export function formatList(
  items: readonly (string | number)[],
  maxItems = 12,
  conjunction = "and",
): string {
  const shown =
    items.length > maxItems + 1
      ? [...items.slice(0, maxItems), `${items.length - maxItems} more`]
      : items;
  return shown.length < 2
    ? shown.join()
    : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

export function quoteAll(names: readonly string[]): string {
  return formatList(names.map(quote));
}

/** "1 row", "1,200 rows". */
export function formatCount(count: number, noun: string): string {
  // Loading the locale takes longer than a small fit.
  const digits = count < 1000 ? count : count.toLocaleString("en");
  return `${digits} ${noun}${count === 1 ? "" : "s"}`;
}

/** The nearest of `knownNames` within one edit or transposition per three characters, ignoring case and separators. */
function findNearestName(name: string, knownNames: readonly string[]): string | undefined {
  const normalize = (text: string): string =>
    text
      .slice(0, MAX_SUGGESTION_LENGTH)
      .toLowerCase()
      .replace(/[\s_.-]/g, "");
  const target = normalize(name);
  let nearest: string | undefined;
  let minDistance = Infinity;
  for (const knownName of knownNames) {
    const candidate = normalize(knownName);
    const maxDistance = Math.min(3, Math.floor(Math.max(target.length, candidate.length) / 3));
    if (Math.abs(target.length - candidate.length) > maxDistance) continue;
    const distance = computeEditDistance(target, candidate).steps;
    if (distance <= maxDistance && distance < minDistance)
      [nearest, minDistance] = [knownName, distance];
  }
  return nearest;
}

/** A sentence that offers the nearest known name or, if none is near, lists the known names. */
export function suggestName(name: string, knownNames: readonly string[]): string {
  if (knownNames.length === 0) return "";
  const nearest = findNearestName(name, knownNames);
  return nearest === undefined
    ? `The choices are ${quoteAll(knownNames)}.`
    : `Did you mean ${quote(nearest)}?`;
}

/** A user's value, as an error message shows it. */
export function formatValue(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (isList(value)) return value.length === 0 ? "empty" : "an array";
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** A number with `digits` significant digits, and an exponent only if it is very large or small. */
export function formatNumber(value: number, digits = 4): string {
  const magnitude = Math.abs(value);
  if (value === 0 || !Number.isFinite(value)) return String(value);
  if (magnitude < 1e-4 || magnitude >= 1e7) return value.toExponential(digits - 1);
  return magnitude >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits);
}

/** Makes names unique: a repeat of `x` becomes `x_2`. */
export function deduplicateNames(names: readonly string[]): string[] {
  const usedNames = new Set(names);
  if (usedNames.size === names.length) return [...names];
  const lastSuffixes = new Map<string, number>();
  return names.map((name) => {
    let suffix = (lastSuffixes.get(name) ?? 0) + 1;
    while (suffix > 1 && usedNames.has(`${name}_${suffix}`)) suffix++;
    lastSuffixes.set(name, suffix);
    const uniqueName = suffix === 1 ? name : `${name}_${suffix}`;
    usedNames.add(uniqueName);
    return uniqueName;
  });
}
