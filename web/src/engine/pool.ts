// The process's worker pool: at most one worker per core, each serving one job at a time.
import { compileCore } from "./module.ts";
import { type Priority, Semaphore } from "./semaphore.ts";
import { WorkerThread } from "./worker-thread.ts";

/** A WebAssembly heap never shrinks, so an instance with a larger heap is discarded after its job. */
export const MAX_IDLE_HEAP_BYTES = 256 * 2 ** 20;
const IDLE_TIMEOUT_MS = 5000;
const MAX_START_ATTEMPTS = 2;

export const CORE_COUNT: number = globalThis.navigator?.hardwareConcurrency || 1;

const semaphore = new Semaphore(CORE_COUNT);
/** Each idle worker, with the timer that terminates it. */
const idleWorkers = new Map<WorkerThread, ReturnType<typeof setTimeout>>();

/** Whether a job is waiting for its first worker. */
export const hasQueuedJob = (): boolean => semaphore.hasHighPriorityWaiter;

/** Returns undefined if no worker starts, as under a Content-Security-Policy without blob:. */
async function startWorker(readsFiles: boolean): Promise<WorkerThread | undefined> {
  const module = await compileCore();
  for (let attempt = 0; attempt < MAX_START_ATTEMPTS; attempt++) {
    let worker: WorkerThread | undefined;
    try {
      // Small jobs never need a script, so it is loaded on demand.
      const script = await (readsFiles
        ? import("embedded:reader-worker")
        : import("embedded:worker"));
      worker = new WorkerThread(script.default, readsFiles);
      await worker.loadModule(module);
      return worker;
    } catch {
      worker?.terminate();
    }
  }
  return undefined;
}

async function acquireWorker(readsFiles: boolean): Promise<WorkerThread | undefined> {
  // The most recently used comes first, so that surplus workers reach their timeout.
  for (const [worker, timer] of [...idleWorkers].reverse()) {
    clearTimeout(timer);
    idleWorkers.delete(worker);
    if (worker.terminationReason) continue;
    if (worker.readsFiles || !readsFiles) {
      worker.setBusy(true);
      return worker;
    }
    // The new worker replaces this one, so that the total stays within CORE_COUNT.
    worker.terminate();
    break;
  }
  return startWorker(readsFiles);
}

async function releaseWorker(worker: WorkerThread): Promise<void> {
  worker.onProgress = undefined;
  const heapBytes = await worker.call("close", []).catch(() => Infinity);
  if (heapBytes > MAX_IDLE_HEAP_BYTES) return worker.terminate();
  const timer = setTimeout(() => {
    idleWorkers.delete(worker);
    worker.terminate();
  }, IDLE_TIMEOUT_MS);
  // Browsers return a number, which has no unref.
  timer.unref?.();
  worker.setBusy(false);
  idleWorkers.set(worker, timer);
}

export interface WorkerRequest<Value> {
  /** Aborting it removes the request from the queue, or terminates its worker. */
  signal: AbortSignal;
  /** Replaces `signal` while the request is queued. */
  queueSignal?: AbortSignal;
  /** A job's first worker has high priority, which is the default. */
  priority?: Priority;
  /** Whether the worker must answer the ReaderCalls. */
  readsFiles?: boolean;
  /** Runs instead of the work if no worker can start. */
  fallback: () => Promise<Value>;
}

/** Waits for a free worker and runs `work` with it. A failure terminates that worker alone. */
export async function withWorker<Value>(
  {
    signal,
    queueSignal = signal,
    priority = "high",
    readsFiles = false,
    fallback,
  }: WorkerRequest<Value>,
  work: (worker: WorkerThread) => Promise<Value>,
): Promise<Value> {
  await semaphore.acquire(queueSignal, priority);
  let worker: WorkerThread | undefined;
  const onAbort = (): void => worker?.terminate(signal.reason);
  signal.addEventListener("abort", onAbort);
  try {
    worker = await acquireWorker(readsFiles);
    signal.throwIfAborted();
    if (!worker) return await fallback();
    // The full module may have been loaded since the worker started.
    await worker.loadModule(await compileCore());
    const value = await work(worker);
    await releaseWorker(worker);
    return value;
  } catch (error) {
    worker?.terminate();
    throw error;
  } finally {
    signal.removeEventListener("abort", onAbort);
    semaphore.release();
  }
}
