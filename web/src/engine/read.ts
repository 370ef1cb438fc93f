// Parses a file: a small one on the calling thread, and a large one in a worker.
import { loadChunk } from "../common/on-demand.ts";
import type { FileOptions } from "../table/file-options.ts";
import type { FileContents } from "../table/sheet.ts";
import { toRiataError } from "./errors.ts";
import { getInlineBudget } from "./inline.ts";
import { withWorker } from "./pool.ts";
import type { ProgressMonitor } from "./progress-monitor.ts";
import type { WorkerThread } from "./worker-thread.ts";

const TEXT_BYTES_PER_MS = 30_000;
const WORKBOOK_BYTES_PER_MS = 1000;
/** A workbook is a zip archive. */
const ZIP_SIGNATURE = [0x50, 0x4b, 3, 4];

export async function runReader(
  source: string | Uint8Array<ArrayBuffer>,
  options: FileOptions,
  monitor: ProgressMonitor,
): Promise<FileContents> {
  const isWorkbook =
    typeof source !== "string" && ZIP_SIGNATURE.every((byte, i) => source[i] === byte);
  const readInline = async (): Promise<FileContents> => {
    if (!isWorkbook) {
      const { readDelimited } = await loadChunk(import("../table/csv.ts"));
      return readDelimited(source, options, monitor.report);
    }
    const { readWorkbook } = await loadChunk(import("../table/workbook/read-workbook.ts"));
    return readWorkbook(source, options, monitor.report);
  };
  const readInWorker = (worker: WorkerThread): Promise<FileContents> => {
    worker.onProgress = monitor.report;
    return isWorkbook
      ? worker.call("readWorkbook", [source, options])
      : worker.call("readDelimited", [source, options]);
  };
  const milliseconds = source.length / (isWorkbook ? WORKBOOK_BYTES_PER_MS : TEXT_BYTES_PER_MS);
  try {
    return await monitor.track(async (signal) => {
      if (milliseconds < getInlineBudget(monitor)) return readInline();
      return withWorker({ signal, readsFiles: true, fallback: readInline }, readInWorker);
    });
  } catch (error) {
    throw toRiataError(error);
  }
}
