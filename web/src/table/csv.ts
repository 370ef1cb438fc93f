// Reads delimited text as a table.
import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import isUtf8 from "isutf8";
import { RiataError } from "../common/errors.ts";
import { detectSeparation } from "./delimiter.ts";
import type { FileOptions } from "./file-options.ts";
import { countLines, createRecordReader, type Dialect, type ProgressCallback } from "./records.ts";
import { type FileContents, readSheet } from "./sheet.ts";

function decodeBytes(bytes: Uint8Array<ArrayBuffer>, encoding: string | undefined): string {
  return legacyHookDecode(bytes, encoding ?? (isUtf8(bytes) ? "utf-8" : "windows-1252"));
}

function assertText(text: string): void {
  const nullIndex = text.indexOf("\0");
  if (nullIndex < 0) return;
  const message = `Line ${countLines(text.slice(0, nullIndex))} holds a zero byte, so this is not a text file. Save the data as CSV or as an .xlsx workbook without a password. For UTF-16 without a BOM, give readCSV the option encoding.`;
  throw new RiataError("BINARY_FILE", message);
}

export function readDelimited(
  source: string | Uint8Array<ArrayBuffer>,
  options: FileOptions,
  onProgress: ProgressCallback,
): FileContents {
  const decoded = typeof source === "string" ? source : decodeBytes(source, options.encoding);
  assertText(decoded);
  // A `sep=` line becomes blank, so that later lines keep their numbers.
  const [prefix, declaredDelimiter] = /^\uFEFF*(?:"?sep=([^\r\n])[^\r\n]*)?/i.exec(
    decoded,
  ) as string[];
  const text = decoded.slice(prefix.length, decoded.endsWith("\x1a") ? -1 : undefined);
  const delimiter = options.delimiter ?? declaredDelimiter;
  const separation = delimiter ? { delimiter } : detectSeparation(text, options.headerRow);
  const lineCount = countLines(text);
  const read = (quoting: Dialect["quoting"]): FileContents =>
    readSheet(
      {
        read: createRecordReader(text, { ...separation, quoting }, onProgress),
        getMaxRowCount: (width) => Math.min(lineCount, Math.ceil((text.length + 1) / width)),
        delimiter: separation.delimiter,
      },
      options,
    );
  try {
    return read("strict");
  } catch (error) {
    if (!(error instanceof RiataError) || error.code !== "UNCLOSED_QUOTE") throw error;
    return readLiterally(() => read("literal"), error);
  }
}

/** Quotes that break the CSV rules are ordinary characters, if every line then fits the table. */
function readLiterally(read: () => FileContents, quoteError: RiataError): FileContents {
  try {
    const contents = read();
    const message = `${quoteError.message.split(".")[0]}, so quotes are read as ordinary characters.`;
    contents.table.origin.layoutDiagnostics.unshift({ code: "LITERAL_QUOTES", message });
    return contents;
  } catch (error) {
    const isMalformed = error instanceof RiataError && /QUOTE|RAGGED|EMPTY/.test(error.code);
    throw isMalformed ? quoteError : error;
  }
}
