// The engine in Chromium.
import { bootstrap } from "riata";
import { expect, test } from "vitest";
import { root } from "../support/data.js";
import { drawData } from "../support/random.js";
import { useBrowser } from "./browser.js";

const openPage = useBrowser();

/** Runs `scenario` in a page, with the package and the random helpers. It also counts workers. */
async function runInPage(scenario, policy) {
  const page = await openPage(root, "/", policy && { "content-security-policy": policy });
  let workerCount = 0;
  page.on("worker", () => workerCount++);
  const value =
    await page.evaluate(`Promise.all([import("/dist/index.js"), import("/tests/support/random.js")])
    .then((modules) => (${scenario})(Object.assign({}, ...modules)))`);
  return { value, workerCount };
}

test("a small fit starts no worker", async () => {
  const outcome = await runInPage(async ({ select, drawData }) => {
    // On a busy machine, the inline timeout would move the job to a worker.
    performance.now = () => 0;
    const fit = await select(drawData(1, "gaussian", 30, 2, [3]), { y: "y" });
    return fit.model().variables;
  });
  expect(outcome).toEqual({ value: ["x1"], workerCount: 0 });
});

test("timers run during a long fit, and during the reading of 100 MB", async () => {
  const { value } = await runInPage(async ({ readCSV, select, drawData }) => {
    let ticks = 0;
    setInterval(() => ticks++, 1);
    // Work that blocked the page would see the same tick at each report.
    const countTicks = async (call) => {
      const seen = new Set();
      const { rowCount } = await call({ onProgress: () => seen.add(ticks) });
      return { rowCount, ticksSeen: seen.size };
    };
    const data = drawData(2, "binomial", 1500, 200, [1]);
    const megabyte = `${Array(5).fill("0.12345678901234567").join()}\n`.repeat(1e4);
    const file = new Blob(["a,b,c,d,e\n", ...Array(100).fill(megabyte)]);
    return [
      await countTicks((options) => select(data, { y: "y", ...options })),
      await countTicks((options) => readCSV(file, options)),
    ];
  });
  expect(value.map(({ rowCount }) => rowCount)).toEqual([1500, 1e6]);
  for (const { ticksSeen } of value) expect(ticksSeen).toBeGreaterThan(2);
});

test("a timer can abort a fit, and the next call works", async () => {
  const { value } = await runInPage(async ({ bootstrap, drawData }) => {
    const data = drawData(1, "gaussian", 100, 6, [2]);
    const endless = bootstrap(data, { y: "y", replicates: 1e6, signal: AbortSignal.timeout(100) });
    return [
      await endless.catch(({ code }) => code),
      (await bootstrap(data, { y: "y" })).replicates,
    ];
  });
  expect(value).toEqual(["ABORTED", 200]);
});

test.each([
  ["with workers", undefined],
  ["where a policy blocks workers", "script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'"],
])("a page gets Node's result %s", async (_, policy) => {
  const scenario = async ({ bootstrap, drawData }) =>
    (await bootstrap(drawData(1, "gaussian", 100, 6, [2]), { y: "y", replicates: 500 })).frequency;
  const { value } = await runInPage(scenario, policy);
  expect(value).toEqual(await scenario({ bootstrap, drawData }));
});

test.each([
  "require-trusted-types-for 'script'",
  "require-trusted-types-for 'script'; trusted-types riata",
  "trusted-types other",
])("workers run under the policy %s", async (policy) => {
  const { value, workerCount } = await runInPage(async ({ bootstrap, drawData }) => {
    const data = drawData(1, "gaussian", 100, 6, [2]);
    return (await bootstrap(data, { y: "y", replicates: 500, workers: 1 })).replicates;
  }, policy);
  expect([value, workerCount]).toEqual([500, 1]);
});

test("a page uses workers again after their start has failed", async () => {
  const { workerCount } = await runInPage(async ({ bootstrap, drawData }) => {
    const data = drawData(1, "gaussian", 100, 6, [2]);
    const { Worker } = globalThis;
    for (const replacement of [undefined, Worker]) {
      globalThis.Worker = replacement;
      await bootstrap(data, { y: "y", replicates: 500, workers: 1 });
    }
  });
  expect(workerCount).toBe(1);
});

test("a policy that blocks WebAssembly is named", async () => {
  const { value } = await runInPage(
    ({ select, drawData }) =>
      select(drawData(1, "gaussian", 30, 2, [3]), { y: "y" }).catch(({ message }) => message),
    "script-src 'self'",
  );
  expect(value).toContain("wasm-unsafe-eval");
});
