// Recognizes the notes and totals below a table.
import { extent, sum } from "d3-array";
import type { Cells } from "./column-builder.ts";
import { convertNumbers, NumberParser } from "./conversion.ts";
import { type DecimalMark, parseNumberText, selectValue } from "./number-text.ts";
import { countNonBlankCells, isBlank, type LocatedRow, type Row, toText } from "./row.ts";

const TOTAL_LABEL_PATTERN =
  /^(grand |overall )?(totals?|totale|sum|summe|suma|gesamt|insgesamt|totaal|合計|合计)(?!\p{L})|^all$/iu;
const MEAN_LABEL_PATTERN = /^(average|avg|mean|mittelwert|durchschnitt|moyenne|promedio)\.?:?$/i;
const STATISTIC_LABEL_PATTERN =
  /^(median|min|max|minimum|maximum|count|n|sd|std|stdev|std\.? dev)\.?:?$/i;
const PROSE_PATTERN = /^[^\d\s].*[\s:]/su;
const NOTE_PATTERN = /^(sources?|notes?|quelle)\b|^[*†©]|: |(\S+\s+){5}/i;
const RELATIVE_TOLERANCE = 0.005;
/** With fewer rows, a row of data often equals a sum or exceeds the others by chance. */
const MIN_ROWS_FOR_WEAK_EVIDENCE = 8;

/** Text with no other cell, or with too few fields, that reads as a remark or follows a blank row. */
export function isNote({ cells, followsBlankRow }: LocatedRow, minFieldCount: number): boolean {
  if (minFieldCount < 2) return false;
  // Nothing under any name.
  if (cells.slice(0, minFieldCount).every(isBlank)) return true;
  const text = toText(cells.find((cell) => !isBlank(cell))).slice(0, 200);
  const isAlone = countNonBlankCells(cells) === 1;
  const lacksFields = cells.length < minFieldCount;
  if (!PROSE_PATTERN.test(text) || !(isAlone || lacksFields)) return false;
  return (isAlone && lacksFields) || followsBlankRow || NOTE_PATTERN.test(text);
}

/** The first non-blank cell, if it is the label of a total or another statistic. */
export function findSummaryLabel(row: Row): string | undefined {
  const label = toText(row.find((cell) => !isBlank(cell)));
  const patterns = [TOTAL_LABEL_PATTERN, MEAN_LABEL_PATTERN, STATISTIC_LABEL_PATTERN];
  return patterns.some((pattern) => pattern.test(label)) ? label : undefined;
}

export function hasTotalLabel(row: Row): boolean {
  return TOTAL_LABEL_PATTERN.test(findSummaryLabel(row) ?? "");
}

interface Verdict {
  isSum: boolean;
  isMean: boolean;
  /** The value's magnitude over the greatest in the column. */
  ratio: number;
}

/** Compares each number of `row` with its column. Text and empty columns give no verdict. */
function compareWithColumns(
  row: Row,
  columns: (Cells | undefined)[],
  decimal: DecimalMark,
): Verdict[] {
  return row.flatMap((cell, j) => {
    const text = toText(cell);
    const parsed = parseNumberText(text);
    const cells = columns[j];
    if (!parsed || !cells) return [];
    const value = typeof cell === "number" ? cell : selectValue(parsed, decimal);
    const parser = new NumberParser({ type: "number", decimal, unit: parsed.suffix || undefined });
    const values = convertNumbers(cells, parser).values.filter(Number.isFinite);
    if (values.length === 0) return [];
    const decimalCount =
      (text.split(decimal)[1]?.match(/^\d*/)?.[0].length ?? 0) + (parsed.suffix === "%" ? 2 : 0);
    const roundingError = 0.5 * 10 ** -decimalCount;
    const total = sum(values);
    const [min, max] = extent(values) as [number, number];
    return {
      isSum: Math.abs(value - total) <= roundingError + RELATIVE_TOLERANCE * Math.abs(total),
      isMean: Math.abs(value - total / values.length) <= roundingError + 1e-9 * Math.abs(value),
      ratio: Math.abs(value) / Math.max(-min, max),
    };
  });
}

/**
 * Whether a row summarizes `columns`, so that it cannot be data. A label alone shows nothing: Total
 * is also a brand. `followsSummary` admits rows such as Median after a confirmed total or mean.
 */
export function isSummary(
  row: Row,
  columns: (Cells | undefined)[],
  followsSummary: boolean,
): boolean {
  const label = findSummaryLabel(row);
  if (label && followsSummary) return true;
  const rowCount = columns.find(Boolean)?.rowCount ?? 0;
  return ([".", ","] as const).some((decimal) => {
    const verdicts = compareWithColumns(row, columns, decimal);
    const holdsMostly = (predicate: (verdict: Verdict) => boolean): boolean =>
      verdicts.length > 0 && verdicts.filter(predicate).length >= verdicts.length / 2;
    const isLargeSum = ({ isSum, ratio }: Verdict): boolean => isSum && ratio > 1;
    if (!label)
      return (
        rowCount >= MIN_ROWS_FOR_WEAK_EVIDENCE &&
        verdicts.every(({ isSum }) => isSum) &&
        holdsMostly(isLargeSum)
      );
    // A row is often near the mean by chance, so Average must not be a level above.
    if (MEAN_LABEL_PATTERN.test(label))
      return (
        !columns.some((cells) => cells?.strings.includes(label)) &&
        holdsMostly(({ isMean }) => isMean)
      );
    if (!TOTAL_LABEL_PATTERN.test(label)) return false;
    // A total whose formulas were saved without values.
    if (row.length > 1 && countNonBlankCells(row) === 1) return true;
    if (holdsMostly(({ isSum, ratio }) => isSum && ratio > 0)) return true;
    // A total may hold means in some columns, or be out of date.
    const isOutOfRange = verdicts.length > 1 && holdsMostly(({ ratio }) => ratio > 2);
    return rowCount >= MIN_ROWS_FOR_WEAK_EVIDENCE && (verdicts.some(isLargeSum) || isOutOfRange);
  });
}
