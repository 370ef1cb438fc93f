import { RiataError } from "../common/errors.ts";
import { formatValue } from "../common/format.ts";
import {
  createEnumValidator,
  createIntegerValidator,
  createRecordValidator,
  createValidator,
  type Validators,
  validateBoolean,
  validateMissingValues,
  validateOptions,
  validateString,
} from "../common/validators.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { runReader } from "../engine/read.ts";
import { getTag } from "../table/data-source.ts";
import { DATE_ORDERS } from "../table/date-text.ts";
import type { FileOptions } from "../table/file-options.ts";
import type { FileContents, SourceRows } from "../table/sheet.ts";
import { Table } from "../table/table.ts";
import { RUN_VALIDATORS } from "./shared-options.ts";

type PublicFileOptions = Omit<FileOptions, "keepsSource" | "pointMayGroup">;

export interface ReadOptions extends PublicFileOptions, RunOptions {}

/** The part of a `Blob` or `File` that is used. */
export interface BlobLike {
  readonly size: number;
  arrayBuffer(): Promise<ArrayBuffer>;
}

export type FileSource = string | BlobLike | ArrayBuffer | ArrayBufferView;

const MAX_FILE_BYTES = 500e6;

function isEncodingLabel(value: unknown): boolean {
  try {
    return typeof value === "string" && Boolean(new TextDecoder(value));
  } catch {
    return false;
  }
}

const FILE_VALIDATORS: Validators<PublicFileOptions> = {
  delimiter: createValidator(
    "one character, and not a quote or a line break",
    (value) => typeof value === "string" && /^[^"\r\n\uFEFF]$/.test(value),
  ),
  encoding: createValidator('a WHATWG encoding label, such as "shift_jis"', isEncodingLabel),
  sheet: validateString,
  header: validateBoolean,
  headerRow: createIntegerValidator(1),
  dataRow: createIntegerValidator(1),
  footerRows: createIntegerValidator(0),
  transpose: validateBoolean,
  decimal: createEnumValidator([".", ","]),
  dateOrder: createEnumValidator(DATE_ORDERS),
  missingValues: validateMissingValues,
  columnTypes: createRecordValidator(createEnumValidator(["text", "number"])),
};

/** A deep copy, since a Proxy cannot be posted to a worker, and the table keeps some options. */
function copyFileOptions(options: ReadOptions): FileOptions {
  const { header, headerRow, dataRow = Infinity, missingValues, columnTypes } = options;
  if (headerRow !== undefined && (header === false || dataRow <= headerRow)) {
    const conflict = header === false ? "header is false" : `dataRow is ${dataRow}, not below it`;
    throw new RiataError(
      "INVALID_OPTION",
      `The option headerRow is ${headerRow}, but ${conflict}.`,
    );
  }
  return {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => name in FILE_VALIDATORS)),
    missingValues: missingValues && [...missingValues],
    columnTypes: columnTypes && { ...columnTypes },
  };
}

/** By its members, so that a `File` from another frame counts. */
function isBlob(source: unknown): source is BlobLike {
  const blob = source as Partial<BlobLike> | null | undefined;
  return typeof blob?.arrayBuffer === "function" && typeof blob.size === "number";
}

function getSize(source: FileSource): number {
  if (typeof source === "string") return source.length;
  if (isBlob(source)) return source.size;
  if (ArrayBuffer.isView(source) || getTag(source) === "ArrayBuffer") return source.byteLength;
  const remedy = getTag(source) === "Response" ? " Pass await response.blob()." : "";
  const message = `readCSV takes a file's text, its bytes or a Blob, not ${formatValue(source)}.${remedy}`;
  throw new RiataError("INVALID_DATA", message);
}

function validateSource(source: FileSource): void {
  const size = getSize(source);
  if (size > MAX_FILE_BYTES) {
    const message = `The file has ${Math.ceil(size / 1e6)} MB, past the limit of 500 MB. Save fewer rows or columns.`;
    throw new RiataError("TOO_LARGE", message);
  }
  if (typeof source === "string" && size < 500 && /^[^\n\r]*\.(csv|tsv|txt|xlsx)$/i.test(source)) {
    const message = `readCSV takes a file's contents, and ${formatValue(source)} looks like its name. Read or fetch the file first.`;
    throw new RiataError("INVALID_DATA", message);
  }
}

async function loadSource(source: FileSource): Promise<string | Uint8Array<ArrayBuffer>> {
  if (typeof source === "string") return source;
  if (ArrayBuffer.isView(source))
    return new Uint8Array(source.buffer as ArrayBuffer, source.byteOffset, source.byteLength);
  if (!isBlob(source)) return new Uint8Array(source);
  const buffer = await source.arrayBuffer().catch((cause: unknown) => {
    const message =
      "The file could not be read. It may be a directory, or have changed since it was chosen.";
    throw new RiataError("INVALID_DATA", message, { cause });
  });
  return new Uint8Array(buffer);
}

async function readFile(
  source: FileSource,
  options: ReadOptions,
  keepsSource: boolean,
): Promise<FileContents> {
  validateOptions<ReadOptions>(options, { ...RUN_VALIDATORS, ...FILE_VALIDATORS });
  validateSource(source);
  const fileOptions = { ...copyFileOptions(options), keepsSource };
  const monitor = new ProgressMonitor(options);
  const contents = await runReader(await loadSource(source), fileOptions, monitor);
  monitor.finish();
  return contents;
}

/** Reads delimited text or an .xlsx workbook. */
export async function readCSV(source: FileSource, options: ReadOptions = {}): Promise<Table> {
  return new Table((await readFile(source, options, false)).table);
}

/** As `readCSV`, with every record of the file as given. @internal */
export async function readCSVWithSource(
  source: FileSource,
  options: ReadOptions = {},
): Promise<{ table: Table; source: SourceRows }> {
  const contents = await readFile(source, options, true);
  return { table: new Table(contents.table), source: contents.source as SourceRows };
}
