// Detects what separates the fields of a text file.
import { median } from "d3-array";
import { parseBareNumber } from "./number-text.ts";
import { createRecordReader, type Dialect } from "./records.ts";
import { hasNumber, omitComments, type Row, sampleRows, toText } from "./row.ts";

/** Ties go to the earlier, since a comma may also be a decimal mark. */
const DELIMITERS = ["\t", ";", "|", ","];
const MIN_HEAD_LENGTH = 1e6;

type Separation = Omit<Dialect, "quoting">;

const isNumber = (text: string): boolean => !Number.isNaN(parseBareNumber(text));

/** The fraction of rows that have the median number of fields, or 0 if that number is one. */
function computeRegularity(rows: Row[]): number {
  const width = Math.ceil(median(rows, (row) => row.length) ?? 0);
  return width > 1 ? rows.filter((row) => row.length === width).length / rows.length : 0;
}

/** Spaces also separate the words of one column, so they are delimiters only among numbers. */
function isAlignedTable(rows: Row[]): boolean {
  return (
    computeRegularity(rows) > 0.5 &&
    rows[0].length > 1 &&
    rows.filter(hasNumber).length >= rows.length / 2
  );
}

/** Whether most rows have a field that is several numbers, as where spaces and tabs are mixed. */
function hasUnsplitNumbers(rows: Row[]): boolean {
  const isUnsplit = (text: string): boolean =>
    text.includes(" ") &&
    (text.includes("  ") || !isNumber(text)) &&
    text.split(/ +/).every(isNumber);
  return rows.filter((row) => row.map(toText).some(isUnsplit)).length > rows.length / 2;
}

/** One name above numbers whose commas are their own. */
function isSingleColumn([header, ...rows]: Row[]): boolean {
  return header?.length === 1 && rows.every((row) => isNumber(toText(row.join())));
}

/** The delimiter that splits the most rows alike, from `firstLine` on and apart from comments. */
export function detectSeparation(text: string, firstLine?: number): Separation {
  const head = text.slice(0, Math.max(MIN_HEAD_LENGTH, 12 * text.indexOf("\n")));
  const sample = (separation: Separation): Row[] => {
    const read = createRecordReader(head, { ...separation, quoting: "lenient" });
    return omitComments(sampleRows(read, firstLine).map(({ cells }) => cells));
  };
  const samples = DELIMITERS.map((delimiter) =>
    head.includes(delimiter) ? sample({ delimiter }) : [],
  );
  const regularities = samples.map(computeRegularity);
  const best = Math.max(...regularities);
  const index = best > 0 ? regularities.findIndex((regularity) => regularity >= 0.9 * best) : 3;
  const delimiter = DELIMITERS[index];

  const aligned = { delimiter: " ", isAligned: true };
  if (best === 0 && isAlignedTable(sample(aligned))) return aligned;
  const isMixed = delimiter === "\t" && hasUnsplitNumbers(samples[index]);
  if (isMixed && computeRegularity(sample(aligned)) === 1) return aligned;
  return { delimiter: delimiter === "," && isSingleColumn(samples[index]) ? "\t" : delimiter };
}
