// The messages between the engine and its workers.
import type { Diagnostic } from "../common/errors.ts";
import type { CoreDiagnostic } from "../design/diagnostics.ts";
import type { FileOptions } from "../table/file-options.ts";
import type { FileContents } from "../table/sheet.ts";
import type { TaskResult } from "./core.ts";

export interface CoreCalls {
  /** Replaces the worker's instance of the core. */
  load(module: WebAssembly.Module): void;
  allocate(rows: number, columns: number): void;
  /** Returns the buffer, to be filled again. */
  write(first: number, count: number, values: Float64Array): Float64Array;
  open(kind: string, request: object): number;
  run(first: number, end: number): TaskResult[];
  merge(outputs: TaskResult[]): unknown;
  /** Returns the size of the heap. */
  close(): number;
}

export interface ReaderCalls {
  readDelimited(source: string | Uint8Array<ArrayBuffer>, options: FileOptions): FileContents;
  readWorkbook(source: Uint8Array<ArrayBuffer>, options: FileOptions): FileContents;
}

export type Calls = CoreCalls & ReaderCalls;

export interface Request {
  name: keyof Calls;
  args: unknown[];
}

export type Reply =
  | { progress: [done: number, total: number] }
  | { value: unknown }
  | { diagnostic: CoreDiagnostic }
  | { error: Diagnostic };
