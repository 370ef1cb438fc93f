// The worker pool. Each scenario runs in its own process, which simulates a number of cores.
import { expect, test } from "vitest";
import { runInChild } from "./child.js";

/** Runs in the child before the package loads. It counts workers, and can make their starts fail. */
function instrumentWorkers(coreCount) {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: coreCount });
  const threads = process.getBuiltinModule("node:worker_threads");
  const stats = { startCount: 0, liveCount: 0, maxLiveCount: 0, pendingFailureCount: 0 };
  globalThis.workerStats = stats;
  threads.Worker = class extends threads.Worker {
    constructor(source, options) {
      super(stats.pendingFailureCount-- > 0 ? "throw new Error('no start')" : source, options);
      stats.startCount++;
      stats.maxLiveCount = Math.max(stats.maxLiveCount, ++stats.liveCount);
    }

    terminate() {
      stats.liveCount--;
      return super.terminate();
    }
  };
}

const runWithCores = (coreCount, scenario) =>
  runInChild(scenario, { preamble: `(${instrumentWorkers})(${coreCount});` });

test("200 overlapping calls, and workers: 1000, use at most one worker per core", async () => {
  const { distinctResultCount, ...stats } = await runWithCores(3, async (riata) => {
    const data = riata.drawData(1, "gaussian", 60, 5, [1, -1]);
    // A signal lowers the inline budget, so that these calls need workers.
    const options = { y: "y", replicates: 100, signal: new AbortController().signal };
    const results = await Promise.all(
      Array.from({ length: 200 }, () => riata.bootstrap(data, { ...options, workers: 1000 })),
    );
    await riata.bootstrap(data, { y: "y", replicates: 2000, workers: 1000 });
    const distinctResults = new Set(results.map(({ draws }) => JSON.stringify(draws)));
    return { distinctResultCount: distinctResults.size, ...workerStats };
  });
  expect(distinctResultCount).toBe(1);
  expect(stats).toMatchObject({ startCount: 3, maxLiveCount: 3 });
});

test("an aborted call leaves the queue, and the calls behind it run", async () => {
  const outcomes = await runWithCores(1, async ({ bootstrap, drawData }) => {
    const data = drawData(1, "gaussian", 60, 5, [1, -1]);
    const [running, queued] = [new AbortController(), new AbortController()];
    const outcomes = [];
    const startCall = (name, options) =>
      bootstrap(data, { y: "y", ...options }).then(
        () => outcomes.push(`${name} done`),
        ({ code }) => outcomes.push(`${name} ${code}`),
      );
    const onProgress = ({ done }) => done > 0 && queued.abort();
    await Promise.all([
      startCall("first", { replicates: 1e6, signal: running.signal, onProgress }),
      startCall("second", { replicates: 1e6, signal: queued.signal }).then(() => running.abort()),
      startCall("third", { replicates: 2000 }),
    ]);
    return outcomes;
  });
  expect(outcomes).toEqual(["second ABORTED", "first ABORTED", "third done"]);
});

test("a call that holds every worker yields one to a later call", async () => {
  const outcomes = await runWithCores(2, async ({ bootstrap, drawData }) => {
    const data = drawData(1, "gaussian", 60, 5, [1, -1]);
    const controller = new AbortController();
    const { promise: isRunning, resolve } = Promise.withResolvers();
    const longCall = bootstrap(data, {
      y: "y",
      replicates: 1e6,
      signal: controller.signal,
      onProgress: ({ done }) => done > 500 && resolve(),
    }).catch(({ code }) => code);
    await isRunning;
    const { replicates } = await bootstrap(data, { y: "y", replicates: 2000 });
    controller.abort();
    return [replicates, await longCall, workerStats.maxLiveCount];
  });
  expect(outcomes).toEqual([2000, "ABORTED", 2]);
});

test("idle workers terminate, and a later call starts new ones", async () => {
  const liveCounts = await runWithCores(2, async ({ bootstrap, drawData }) => {
    const data = drawData(1, "gaussian", 60, 5, [1, -1]);
    const countAfterCall = async () => {
      await bootstrap(data, { y: "y", replicates: 2000 });
      return workerStats.liveCount;
    };
    const afterFirstCall = await countAfterCall();
    await new Promise((resolve) => setTimeout(resolve, 6000));
    return [afterFirstCall, workerStats.liveCount, await countAfterCall()];
  });
  expect(liveCounts).toEqual([2, 0, 2]);
});

test.each([
  [1, [1, 1]],
  [2, [0, 1]],
])("after %i failed starts, the live workers after two calls are %j", async (count, expected) => {
  const liveCounts = await runInChild(
    async ({ bootstrap, drawData }) => {
      const data = drawData(1, "gaussian", 60, 5, [1, -1]);
      const liveCounts = [];
      for (let call = 0; call < 2; call++) {
        await bootstrap(data, { y: "y", replicates: 2000 });
        liveCounts.push(workerStats.liveCount);
      }
      return liveCounts;
    },
    { preamble: `(${instrumentWorkers})(1); workerStats.pendingFailureCount = ${count};` },
  );
  expect(liveCounts).toEqual(expected);
});

test("a call that makes no progress reports at its start and then periodically", async () => {
  const reports = await runWithCores(1, async ({ bootstrap, drawData }) => {
    const data = drawData(1, "gaussian", 60, 5, [1, -1]);
    const controller = new AbortController();
    const options = { y: "y", replicates: 1e6, signal: controller.signal };
    const reports = [];
    const onProgress = (progress) => reports.push(progress) === 3 && controller.abort();
    // The second call stays in the queue.
    await Promise.allSettled([
      bootstrap(data, options),
      bootstrap(data, { ...options, onProgress }),
    ]);
    return reports;
  });
  expect(reports).toEqual(Array(3).fill({ done: 0, total: 1 }));
});
