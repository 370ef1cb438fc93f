// Runs a job on the calling thread.
import { RiataError } from "../common/errors.ts";
import { countDenseColumns } from "../design/matrix.ts";
import { Core, CoreError, type ProgressCallback } from "./core.ts";
import type { CoreInput } from "./jobs.ts";
import { compileCore } from "./module.ts";
import { MAX_IDLE_HEAP_BYTES } from "./pool.ts";
import type { ProgressMonitor } from "./progress-monitor.ts";
import { nodeThreads } from "./spawn.ts";

/** Thrown by `runInline` when its timeout expires. */
export const TIMED_OUT = Symbol("timed out");
let localCore: { module: Promise<WebAssembly.Module>; instance: Promise<Core> } | undefined;

/** Work with a lower estimated duration, in milliseconds, runs on the calling thread. */
export function getInlineBudget(monitor: ProgressMonitor): number {
  if (monitor.prefersWorker) return 0;
  return nodeThreads && !monitor.options.signal ? 300 : 12;
}

export async function runInline(
  { kind, request, matrix }: CoreInput,
  monitor: ProgressMonitor,
  timeoutMs: number,
): Promise<unknown> {
  const module = compileCore();
  if (localCore?.module !== module) localCore = { module, instance: module.then(Core.load) };
  const core = await localCore.instance;
  const deadline = performance.now() + timeoutMs;
  const report: ProgressCallback = (done, total) => {
    if (performance.now() > deadline) throw TIMED_OUT;
    monitor.report(done, total);
  };
  // Nothing is awaited from here on, so concurrent calls cannot interleave in the core.
  try {
    const columns = countDenseColumns(matrix);
    core.allocate(matrix.rows, columns);
    matrix.fill(0, core.getColumnView(0, columns));
    const taskCount = core.open(kind, { ...request, sparseBlocks: matrix.sparseBlocks });
    const outputs = Array.from({ length: taskCount }, (_, task) =>
      core.run(task, () => report(task, taskCount + 1)),
    );
    return core.merge(outputs, taskCount === 0 ? report : () => report(taskCount, taskCount + 1));
  } catch (error) {
    const isExpected =
      error === TIMED_OUT || error instanceof CoreError || error instanceof RiataError;
    if (!isExpected) localCore = undefined;
    throw error;
  } finally {
    if (localCore) core.close();
    if (core.heapBytes > MAX_IDLE_HEAP_BYTES) localCore = undefined;
  }
}
