// Groups a column's spellings into levels.
import { toLevelKey } from "./cell-text.ts";
import { type Cells, getCellText } from "./column-builder.ts";
import { createMissingMatcher, MISSING_INDEX } from "./conversion.ts";
import type { MissingValues } from "./format.ts";
import { parseBareNumber } from "./number-text.ts";
import { StringPool } from "./string-pool.ts";

/** More spellings than this are identifiers or free text, which are neither merged nor sorted. */
const MAX_NORMALIZED_LEVELS = 100_000;

export interface Levels {
  levels: string[];
  /** An index into `levels`, or MISSING_INDEX. */
  codes: Int32Array;
}

/** Each distinct text of a column, with its count and each row's index; MISSING_INDEX for none. */
export function listSpellings(cells: Cells): Levels & { counts: Int32Array } {
  const { rowCount, stringCodes, numbers, strings } = cells;
  const codes = new Int32Array(rowCount);
  const numberTexts = new StringPool();
  for (let row = 0; row < rowCount; row++) {
    const isNumber = numbers !== undefined && !Number.isNaN(numbers[row]);
    const code = isNumber
      ? strings.length + numberTexts.intern(getCellText(cells, row) as string)
      : (stringCodes?.[row] ?? 0);
    codes[row] = code - 1;
  }
  const levels = numberTexts.strings.length > 0 ? strings.concat(numberTexts.strings) : strings;
  const counts = new Int32Array(levels.length);
  for (let row = 0; row < rowCount; row++) if (codes[row] !== MISSING_INDEX) counts[codes[row]]++;
  return { levels, codes, counts };
}

/** Replaces each code by `newCodes[code]`, in place. */
export function remapCodes(codes: Int32Array, newCodes: ArrayLike<number>): Int32Array {
  for (let row = 0; row < codes.length; row++)
    if (codes[row] !== MISSING_INDEX) codes[row] = newCodes[codes[row]];
  return codes;
}

/** Sorts by value if all levels are numbers, and otherwise by level key. Overwrites `codes`. */
export function sortLevels({ levels, codes }: Levels): Levels {
  if (levels.length > MAX_NORMALIZED_LEVELS) return { levels, codes };
  const isNumeric = levels.every((level) => !Number.isNaN(parseBareNumber(level)));
  const keys = levels.map((level) => (isNumeric ? parseBareNumber(level) : toLevelKey(level)));
  const compare = (a: number | string, b: number | string): number => Number(a > b) - Number(a < b);
  const order = Array.from(levels.keys()).sort(
    (a, b) => compare(keys[a], keys[b]) || compare(levels[a], levels[b]),
  );
  const ranks = new Int32Array(levels.length);
  for (const [rank, code] of order.entries()) ranks[code] = rank;
  return { levels: order.map((code) => levels[code]), codes: remapCodes(codes, ranks) };
}

/** Beside codes such as EU and APAC, NA is Namibia or North America. */
function isNaLevel(spellings: string[]): boolean {
  const isCode = (text: string): boolean =>
    /^[A-Z]{2,5}$/.test(text) && !/^(YES|NO|TRUE|FALSE)$/.test(text);
  const others = spellings.filter((text) => text !== "NA");
  return others.length > 0 && others.filter(isCode).length >= others.length / 2;
}

/**
 * Whether case carries meaning: two spellings differ in case alone, and they are pairs of alleles
 * (AaBb, aabb), both in mixed case (aB3x, Ab3X), or all that a column of short codes holds (A, a).
 */
function detectCaseSensitivity(spellings: string[], keys: string[]): boolean {
  const groups = new Map<string, string[]>();
  for (const [i, key] of keys.entries()) {
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(spellings[i]);
  }
  const isMixedCase = (text: string): boolean => /\p{Ll}\d*\p{Lu}/u.test(text);
  return [...groups].some(([key, group]) => {
    if (group.length < 2) return false;
    const variants = [...new Set(group.map((text) => toLevelKey(text, true)))];
    if (variants.length < 2) return false;
    return (
      (key.length <= 16 && /^(?:(\p{L})[/|]?\1{1,2}[ /;]?)+$/u.test(key)) ||
      variants.filter(isMixedCase).length > 1 ||
      (groups.size === 1 && key.length <= 2)
    );
  });
}

export interface GroupedLevels extends Levels {
  isCaseSensitive: boolean;
  /** Each spelling that was merged, with its level. */
  merges: [spelling: string, level: string][];
}

/** The most frequent spelling names a level. With `isVerbatim`, each spelling is its own level. */
export function groupLevels(
  cells: Cells,
  missingValues: MissingValues | undefined,
  isVerbatim = false,
): GroupedLevels {
  const { levels: spellings, codes, counts } = listSpellings(cells);
  const isMissingValue = createMissingMatcher(missingValues);
  let indices: number[] = [];
  for (let i = 0; i < spellings.length; i++)
    if (counts[i] > 0 && !isMissingValue(spellings[i])) indices.push(i);
  if (spellings.includes("NA") && !isNaLevel(indices.map((i) => spellings[i])))
    indices = indices.filter((i) => spellings[i] !== "NA");

  const levels: string[] = [];
  const merges: GroupedLevels["merges"] = [];
  const levelIndices = new Int32Array(spellings.length).fill(MISSING_INDEX);
  let isCaseSensitive = isVerbatim;
  if (isVerbatim || indices.length > MAX_NORMALIZED_LEVELS) {
    for (const i of indices) levelIndices[i] = levels.push(spellings[i]) - 1;
  } else {
    indices.sort((a, b) => counts[b] - counts[a] || (spellings[a] < spellings[b] ? -1 : 1));
    const texts = indices.map((i) => spellings[i]);
    const foldedKeys = texts.map((text) => toLevelKey(text));
    isCaseSensitive = detectCaseSensitivity(texts, foldedKeys);
    const levelByKey = new Map<string, number>();
    for (const [rank, text] of texts.entries()) {
      const key = isCaseSensitive ? toLevelKey(text, true) : foldedKeys[rank];
      const existing = levelByKey.get(key);
      if (existing !== undefined) merges.push([text, levels[existing]]);
      levelIndices[indices[rank]] = existing ?? levels.push(text) - 1;
      levelByKey.set(key, levelIndices[indices[rank]]);
    }
  }
  const sorted = sortLevels({ levels, codes: remapCodes(codes, levelIndices) });
  // One array for both halves the cost of posting millions of identifiers from a worker.
  const { strings } = cells;
  if (levels.length === strings.length && sorted.levels.every((level, i) => level === strings[i]))
    sorted.levels = strings;
  return { ...sorted, isCaseSensitive, merges };
}
