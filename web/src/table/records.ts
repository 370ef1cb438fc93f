// Splits delimited text into records, one chunk of lines at a time, so that no string operation
// and no array of rows spans the file.
import Papa from "papaparse";
import { RiataError } from "../common/errors.ts";
import type { RowReader } from "./row.ts";

export interface Dialect {
  delimiter: string;
  /** Whether any run of spaces and tabs is one delimiter. */
  isAligned?: boolean;
  /** "strict" throws at a malformed quote, "lenient" ignores it, and "literal" quotes nothing. */
  quoting: "strict" | "lenient" | "literal";
}

export type ProgressCallback = (done: number, total: number) => void;

const CHUNK_LENGTH = 2 ** 14;
/** A quoted field that is longer than this lacks its closing quote. */
const MAX_FIELD_LENGTH = 2 ** 24;

export function countOccurrences(text: string, character: string): number {
  let count = 0;
  for (let i = text.indexOf(character); i >= 0; i = text.indexOf(character, i + 1)) count++;
  return count;
}

/** An upper bound, under any line ending. */
export function countLines(text: string): number {
  let count = 1 + countOccurrences(text, "\n");
  for (let i = text.indexOf("\r"); i >= 0; i = text.indexOf("\r", i + 1))
    if (text[i + 1] !== "\n") count++;
  return count;
}

/** The index after the first line ending at or after `index`. */
function findLineEnd(text: string, index: number): number {
  const lineEnding = /\r{0,2}\n|\r/g;
  lineEnding.lastIndex = index;
  return lineEnding.test(text) ? lineEnding.lastIndex : text.length;
}

function normalizeLineEndings(lines: string): string {
  return lines.includes("\r") ? lines.replace(/\r{1,2}\n|\r/g, "\n") : lines;
}

/** The text from the line with this index, counted from 0. */
function sliceFromLine(chunk: string, lineIndex: number): string {
  let start = 0;
  for (let i = 0; i < lineIndex; i++) start = chunk.indexOf("\n", start) + 1;
  return chunk.slice(start);
}

/** Papa Parse takes neither a run of spaces as one delimiter, nor a space before an opening quote. */
function createSpaceNormalizer({ delimiter, isAligned }: Dialect): (chunk: string) => string {
  if (isAligned) {
    const collapse = (chunk: string): string =>
      chunk.includes('"')
        ? chunk.replace(/("[^"\n]*")|[ \t]+/g, (_, quoted) => quoted ?? " ")
        : chunk.replace(/[ \t]+/g, " ");
    return (chunk) => collapse(chunk).replace(/^ | $/gm, "");
  }
  const escaped = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const quotedField = new RegExp(`(^|${escaped}) *("[^"]*(?:""[^"]*)*"?)`, "gm");
  const paddedQuote = new RegExp(`(^|${escaped}) +"`, "m");
  return (chunk) =>
    delimiter !== " " && chunk.includes(' "') && paddedQuote.test(chunk)
      ? chunk.replace(quotedField, "$1$2")
      : chunk;
}

/** Whether a record is whole rows that two unescaped quotes, such as ditto marks, have joined. */
function joinsRows(record: string[], delimiter: string): boolean {
  const isBoundary = (character: string | undefined): boolean =>
    character === delimiter || character === "\n";
  const isSuspect = (field: string): boolean =>
    field.includes("\n") &&
    (delimiter === "\t" || (isBoundary(field[0]) && isBoundary(field.at(-1))));
  const lines = record.join(delimiter).split("\n");
  return (
    record.length > 1 &&
    record.some(isSuspect) &&
    lines.every((line) => countOccurrences(line, delimiter) === record.length - 1)
  );
}

function opensQuote(field: string): boolean {
  return field.length > 1 && field[0] === '"' && countOccurrences(field, '"') % 2 === 1;
}

function createQuoteError(line: number): RiataError {
  const message = `Line ${line} has a quote that is not closed where its field ends. Close it, and write a quote inside a field as "".`;
  return new RiataError("UNCLOSED_QUOTE", message);
}

export function createRecordReader(
  text: string,
  dialect: Dialect,
  onProgress?: ProgressCallback,
): RowReader {
  const { delimiter, quoting } = dialect;
  const normalizeSpaces = createSpaceNormalizer(dialect);
  // One Parser for all chunks: the result of each Papa.parse would survive until a full collection.
  const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: quoting === "literal" });
  return (visit) => {
    let line = 1;
    /** The start of a record whose quoted field continues in the next chunk. */
    let remainder = "";
    for (let start = 0; start < text.length;) {
      const end = findLineEnd(text, start + Math.max(CHUNK_LENGTH, remainder.length));
      const chunk = normalizeSpaces(remainder + normalizeLineEndings(text.slice(start, end)));
      const hasQuotes = chunk.includes('"');
      const { data, errors }: Papa.ParseResult<string[]> = parser.parse(chunk, 0, false);
      const [error] = errors;
      const isCut = error?.code === "MissingQuotes" && end < text.length;
      const continues = isCut && chunk.length < MAX_FIELD_LENGTH;
      const endsWithBlank = chunk.endsWith("\n") && errors.at(-1)?.code !== "MissingQuotes";
      const recordCount = data.length - Number(continues || endsWithBlank);
      const chunkLine = line;
      for (let i = 0; i < recordCount; i++) {
        const record = data[i];
        let breakCount = 0;
        if (hasQuotes) {
          for (const field of record) breakCount += countOccurrences(field, "\n");
          if (quoting === "strict" && error?.row === i)
            throw createQuoteError(chunkLine + countOccurrences(chunk.slice(0, error.index), "\n"));
          const isMalformed =
            quoting === "literal"
              ? record.some(opensQuote)
              : quoting === "strict" && breakCount > 0 && joinsRows(record, delimiter);
          if (isMalformed) throw createQuoteError(line);
        }
        if (!visit(record, line)) return;
        line += 1 + breakCount;
      }
      remainder = continues ? sliceFromLine(chunk, line - chunkLine) : "";
      start = end;
      onProgress?.(start, text.length);
    }
  };
}
