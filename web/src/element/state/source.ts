// Creates sources, and reads their tables.
import { readCSVWithSource } from "../../api/read-csv.ts";
import { quote } from "../../common/format.ts";
import { type Data, RiataError, type RunOptions, readCSV, type Table } from "../../index.ts";
import type { Column } from "../../table/column.ts";
import { toTable } from "../../table/objects.ts";
import { isTable } from "../../table/table.ts";
import type { Input, Source } from "./state.ts";

/** A table, and the file that it was read from, if any. */
export interface LoadedTable {
  table: Table;
  file?: Blob;
}

const SIGNATURE_LENGTH = 256;
/** Text files that a parser of delimited text could misread as a table. */
const SIGNATURES: [pattern: RegExp, description: string][] = [
  [/^\s*<(!doctype html|html[\s>])/i, "a web page"],
  [/^\s*(\[\s*)?\{\s*"[^"]*"\s*:/, "JSON"],
];

let nextSourceId = 0;

/** Unlike instanceof, this also accepts a Blob of another window. */
export const isBlob = (value: unknown): value is Blob =>
  /^\[object (Blob|File)]$/.test(Object.prototype.toString.call(value));

export function createSource(content: Source["content"], isUsers = false): Source {
  const name = isBlob(content)
    ? (content as Partial<File>).name
    : content instanceof URL && content.pathname.split("/").at(-1);
  return { id: nextSourceId++, name: name || "data", isUsers, content };
}

export function parseAddress(src: string, base: string): URL | Error {
  try {
    return new URL(src, base);
  } catch {
    return new RiataError("INVALID_OPTION", `The attribute src is not a valid URL: ${quote(src)}.`);
  }
}

/** Copies in-memory data, so that later changes to them cannot affect a result. */
export function toContent(data: Data | Blob): Source["content"] {
  try {
    return isBlob(data) ? data : toTable(data, { copies: true });
  } catch (error) {
    return error as Error;
  }
}

function areTablesEqual(first: Table, second: Table): boolean {
  const areListsEqual = (a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean =>
    a.length === b.length && Array.prototype.every.call(a, (item, i) => Object.is(item, b[i]));
  const areColumnsEqual = (a: Column, b: Column): boolean =>
    a.kind === "number"
      ? b.kind === "number" && areListsEqual(a.values, b.values)
      : b.kind === "text" && areListsEqual(a.levels, b.levels) && areListsEqual(a.codes, b.codes);
  return (
    areListsEqual(first.columnNames, second.columnNames) &&
    first.columns.every((column, j) => areColumnsEqual(column, second.columns[j]))
  );
}

export const isFileContent = (content: Source["content"]): content is Blob | URL =>
  isBlob(content) || content instanceof URL;

export function isSameContent(first: Source["content"], second: Source["content"]): boolean {
  if (first === second) return true;
  if (first instanceof Error && second instanceof Error) return first.message === second.message;
  return isTable(first) && isTable(second) && areTablesEqual(first, second);
}

async function downloadFile(url: URL, signal?: AbortSignal): Promise<Blob> {
  const createError = (reason: string): RiataError =>
    new RiataError("INVALID_DATA", `${url} could not be loaded. ${reason}`);
  const response = await fetch(url, { signal }).catch(() => {
    throw createError("Check the address; a server on another origin must allow it with CORS.");
  });
  if (response.ok) return response.blob();
  throw createError(`The server answered ${response.status}. Check the address.`);
}

async function loadFile(content: Blob | URL, name: string, signal?: AbortSignal): Promise<Blob> {
  const file = content instanceof URL ? await downloadFile(content, signal) : content;
  // readCSV reports a file that cannot be read.
  const head = await file
    .slice(0, SIGNATURE_LENGTH)
    .text()
    .catch(() => "");
  const [, description] = SIGNATURES.find(([pattern]) => pattern.test(head)) ?? [];
  if (!description) return file;
  const message =
    content instanceof URL
      ? `${content} returned ${description}, not a table. Give the address of a CSV, TSV or xlsx file.`
      : `${name} is ${description}, not a table. Open a CSV, TSV or xlsx file.`;
  throw new RiataError("INVALID_DATA", message);
}

export async function loadTable(input: Input, options: RunOptions): Promise<LoadedTable> {
  const { content, name } = input.source;
  const { readOptions } = input;
  if (content instanceof Error) throw content;
  if (isTable(content))
    return { table: toTable(content, { missingValues: readOptions.missingValues }) };
  const file = await loadFile(content, name, options.signal);
  return { table: await readCSV(file, { ...readOptions, ...options }), file };
}

/** Reads the user's file, and also returns its records as written. */
export async function loadRecords(
  { source, readOptions }: Input,
  options: RunOptions,
): ReturnType<typeof readCSVWithSource> {
  const file = await loadFile(source.content as Blob, source.name, options.signal);
  return readCSVWithSource(file, { ...readOptions, ...options });
}
