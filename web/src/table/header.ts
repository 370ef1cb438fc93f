// Takes the columns' names from one or more rows of headings.
import { type LocatedRow, toText } from "./row.ts";

const UNIT_PATTERN =
  /^([([].*[)\]]|[-:= ]{3,}|[%°$€£#].{0,3}|\p{L}{1,5}\/\p{L}{1,5}\d?|[kmµu]?[gml]|cm|m[23²³s]|sec|min|mmhg|bpm|ppm|k?pa|kcal|kwh?|lbs?|ft|years|yrs|months|weeks|days|hours|usd|eur|gbp|int|integer|float|double|numeric|string|text|bool|boolean|\{.*\})$/iu;
/** What survey tools write below a question that has one answer. */
const PLACEHOLDER_PATTERN = /^(open-ended )?response$/i;

const toNames = ({ cells }: LocatedRow): string[] =>
  cells.map((cell) => toText(cell).normalize().replace(/\s+/g, " "));

function computeFraction(texts: string[], pattern: RegExp): number {
  const filled = texts.filter(Boolean);
  return filled.filter((text) => pattern.test(text)).length / Math.max(1, filled.length);
}

/** Units, types or a Markdown rule. */
export const isUnitRow = (row: LocatedRow): boolean =>
  computeFraction(toNames(row), UNIT_PATTERN) >= 0.5;

/** The count of cells that are filled and differ from their left neighbor. */
const countNames = (row: LocatedRow): number =>
  toNames(row).filter((name, j, names) => name && name !== names[j - 1]).length;

/**
 * The row of names is the one that names the most columns, apart from units. Of two that tie, it is
 * the upper, unless a blank row separates them, or the lower is single words below phrases or
 * below a block of notes.
 */
export function selectNameRow(headings: LocatedRow[], width: number): LocatedRow {
  const isPhrases = (row: LocatedRow): boolean => computeFraction(toNames(row), /[ ?]/) > 0.5;
  const score = (row: LocatedRow): number =>
    countNames(row) + (row.cells.length === width ? width : 0);
  return headings.reduce((best, row, index) => {
    if (isUnitRow(row)) return best;
    const advantage = score(row) - score(best);
    const isPreferred = row.followsBlankRow || ((isPhrases(best) || index > 1) && !isPhrases(row));
    return advantage > 0 || (advantage === 0 && isPreferred) ? row : best;
  });
}

/** Repeats each group label over the following blank cells, as far as the row below is filled. */
function fillGroups(labels: string[], namesBelow: string[]): string[] {
  let label = "";
  return namesBelow.map((name, j) => {
    label = labels[j] || (name ? label : "");
    return label;
  });
}

/**
 * The names of `nameRow`. One that is blank, repeated or spans several columns is joined with the
 * cell of `otherRow`, an adjacent row of headings.
 */
export function joinNames(nameRow: LocatedRow, otherRow: LocatedRow | undefined): string[] {
  const names = toNames(nameRow);
  if (!otherRow) return names;
  const others = toNames(otherRow);
  const isOtherAbove = otherRow.line < nameRow.line;
  const lower = names.map((name, j) => (isOtherAbove ? name : (others[j] ?? "")));
  const upper = fillGroups(isOtherAbove ? others : names, lower);
  // Where the lower row leaves columns to the upper, both carry meaning.
  const needsUpper = lower.some((name, j) => upper[j] && (!name || PLACEHOLDER_PATTERN.test(name)));
  const ownNames = isOtherAbove && !needsUpper ? lower : upper.map((label, j) => label || lower[j]);
  const counts = new Map<string, number>();
  for (const name of ownNames) counts.set(name, (counts.get(name) ?? 0) + 1);
  return ownNames.map((name, j) => {
    if (name && counts.get(name) === 1 && !PLACEHOLDER_PATTERN.test(name)) return name;
    const parts = [upper[j], lower[j]].filter((part) => part && !PLACEHOLDER_PATTERN.test(part));
    return [...new Set(parts)].join(" ") || name;
  });
}
