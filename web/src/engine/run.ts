// Schedules a job: on the calling thread, in one worker, or in several.
import { RiataError } from "../common/errors.ts";
import type { DiagnosticTranslator } from "../design/diagnostics.ts";
import { countStoredCells } from "../design/matrix.ts";
import { CoreError } from "./core.ts";
import { toRiataError } from "./errors.ts";
import { getInlineBudget, runInline, TIMED_OUT } from "./inline.ts";
import type { CoreInput, Results } from "./jobs.ts";
import { loadFullModule } from "./module.ts";
import { runInWorkers } from "./parallel.ts";
import { CORE_COUNT } from "./pool.ts";
import type { ProgressMonitor } from "./progress-monitor.ts";
import { rejectNaNResult } from "./result-guard.ts";

export interface Job<Kind extends keyof Results = keyof Results> extends CoreInput<Kind> {
  translateDiagnostic: DiagnosticTranslator;
  /** The estimated duration on one core. */
  milliseconds: number;
  /** The number of tasks that can run in parallel, if more than one. */
  tasks?: number;
}

/** The minimum work per worker that pays for starting it. */
const MIN_WORK_PER_WORKER_MS = 30;
/** The memory that one job's workers may use together, and one worker's use per matrix cell. */
const MAX_JOB_BYTES = 3 * 2 ** 30;
const BYTES_PER_CELL = 20;
/** An inline job restarts in a worker once it has run for this multiple of the inline budget. */
const INLINE_TIMEOUT_FACTOR = 5;

export function chooseWorkerCount(
  { milliseconds, tasks = 1, matrix }: Pick<Job, "milliseconds" | "tasks" | "matrix">,
  maxCount = CORE_COUNT,
): number {
  const cellCount = matrix.cellsInCore ?? countStoredCells(matrix);
  const memoryLimitedCount = MAX_JOB_BYTES / (BYTES_PER_CELL * cellCount);
  const workLimitedCount = milliseconds / MIN_WORK_PER_WORKER_MS;
  const count = Math.min(maxCount, CORE_COUNT, tasks, memoryLimitedCount, workLimitedCount);
  return Math.max(1, Math.floor(count));
}

async function scheduleJob(
  job: Job,
  monitor: ProgressMonitor,
  signal: AbortSignal,
): Promise<unknown> {
  const workerCount = chooseWorkerCount(job, monitor.options.workers);
  const budgetMs = getInlineBudget(monitor);
  if (workerCount === 1 && job.milliseconds < budgetMs) {
    try {
      return await runInline(job, monitor, INLINE_TIMEOUT_FACTOR * budgetMs);
    } catch (error) {
      if (error !== TIMED_OUT) throw error;
    }
  }
  return runInWorkers(job, workerCount, monitor, signal);
}

/** Restarts the job in the full module if the base module lacks a feature that it needs. */
async function runInRequiredModule(
  job: Job,
  monitor: ProgressMonitor,
  signal: AbortSignal,
): Promise<unknown> {
  try {
    return await scheduleJob(job, monitor, signal);
  } catch (error) {
    if (!(error instanceof CoreError && error.diagnostic.code === "FULL_MODULE_REQUIRED"))
      throw error;
    await loadFullModule();
    return scheduleJob(job, monitor, signal);
  }
}

export async function runJob<Kind extends keyof Results>(
  job: Job<Kind>,
  monitor: ProgressMonitor,
  { isLast = true }: { isLast?: boolean } = {},
): Promise<Results[Kind]> {
  try {
    const result = await monitor.track((signal) => runInRequiredModule(job, monitor, signal));
    rejectNaNResult(result);
    if (isLast) monitor.finish();
    return result as Results[Kind];
  } catch (error) {
    if (!(error instanceof CoreError)) throw toRiataError(error);
    const { code, message, ...location } = job.translateDiagnostic(error.diagnostic);
    throw new RiataError(code, message, location);
  }
}
