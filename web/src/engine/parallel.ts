// Runs a job in the pool. Its primary worker runs tasks and merges their outputs. Secondary workers
// run tasks only, and yield to any job that is waiting for its primary worker.
import { countDenseColumns } from "../design/matrix.ts";
import type { TaskResult } from "./core.ts";
import { runInline } from "./inline.ts";
import type { CoreInput } from "./jobs.ts";
import { hasQueuedJob, withWorker } from "./pool.ts";
import type { ProgressMonitor } from "./progress-monitor.ts";
import type { WorkerThread } from "./worker-thread.ts";

const CHUNK_CELL_COUNT = 2 ** 18;
/** The batch size doubles until a batch takes this long. */
const TARGET_BATCH_MS = 50;
/** The minimum number of batches per worker, which balances the load. */
const MIN_BATCH_COUNT = 50;

/** Copies the matrix in chunks, so that the page keeps rendering. Returns the number of tasks. */
async function openJob(worker: WorkerThread, input: CoreInput): Promise<number> {
  const { kind, request, matrix } = input;
  const { rows, sparseBlocks } = matrix;
  const columns = countDenseColumns(matrix);
  await worker.call("allocate", [rows, columns]);
  const step = Math.min(Math.ceil(CHUNK_CELL_COUNT / rows), columns);
  let buffer = new ArrayBuffer(8 * step * rows || 0);
  for (let first = 0; first < columns; first += step) {
    const count = Math.min(step, columns - first);
    const values = new Float64Array(buffer, 0, count * rows);
    matrix.fill(first, values);
    buffer = (await worker.call("write", [first, count, values], [buffer])).buffer as ArrayBuffer;
  }
  return worker.call("open", [kind, { ...request, sparseBlocks }]);
}

export function runInWorkers(
  input: CoreInput,
  workerCount: number,
  monitor: ProgressMonitor,
  signal: AbortSignal,
): Promise<unknown> {
  const outputs: TaskResult[] = [];
  let nextTask = 0;
  let doneCount = 0;
  /** Aborts when every task has been assigned, or the job has failed. */
  const assignment = new AbortController();
  const failure = new AbortController();

  async function runTasks(worker: WorkerThread, shouldYield: () => boolean): Promise<number> {
    const taskCount = await openJob(worker, input);
    outputs.length = taskCount;
    const maxBatchSize = Math.ceil(taskCount / (MIN_BATCH_COUNT * workerCount));
    let batchSize = 1;
    while (nextTask < taskCount && !shouldYield()) {
      const [first, startTime] = [nextTask, performance.now()];
      nextTask = Math.min(first + batchSize, taskCount);
      const results = await worker.call("run", [first, nextTask]);
      for (const [i, output] of results.entries()) outputs[first + i] = output;
      doneCount += results.length;
      monitor.report(doneCount, taskCount + 1);
      if (performance.now() - startTime < TARGET_BATCH_MS)
        batchSize = Math.min(2 * batchSize, maxBatchSize);
    }
    if (nextTask === taskCount) assignment.abort();
    return taskCount;
  }

  /** Queues again after each yield, until no task is left or no worker can start. */
  async function runSecondary(): Promise<void> {
    const request = {
      signal: AbortSignal.any([signal, failure.signal]),
      queueSignal: assignment.signal,
      priority: "low",
      fallback: async () => undefined,
    } as const;
    try {
      while ((await withWorker(request, (worker) => runTasks(worker, hasQueuedJob))) !== undefined);
    } catch (error) {
      if (error !== assignment.signal.reason) throw error;
    }
  }

  async function runPrimary(worker: WorkerThread): Promise<unknown> {
    const secondaries = Array.from({ length: workerCount - 1 }, runSecondary);
    try {
      const [taskCount] = await Promise.all([runTasks(worker, () => false), ...secondaries]);
      if (taskCount === 0) worker.onProgress = monitor.report;
    } catch (error) {
      assignment.abort();
      failure.abort(error);
      throw error;
    }
    return worker.call("merge", [outputs]);
  }

  return withWorker({ signal, fallback: () => runInline(input, monitor, Infinity) }, runPrimary);
}
