// Each scenario has a process of its own, and so also shows that Node exits by itself.
import { expect, test } from "vitest";
import { runInChild } from "./child.js";

const MB = 2 ** 20;

test("exhausted memory is an error, and the next call works", async () => {
  const outcomes = await runInChild(
    async ({ lassoPath, select, drawData }) => {
      const small = drawData(1, "gaussian", 50, 3, [2]);
      const outcomes = [];
      // The first cannot be copied in. The second can, but leaves no memory for the work.
      for (const [rows, columns] of [
        [2e4, 1000],
        [2e6, 2],
      ]) {
        const data = new Float64Array(rows * columns).map((_, i) => i % 1009);
        const y = new Float64Array(rows).map((_, i) => i % 2);
        outcomes.push(
          await lassoPath({ data, rows, columns }, y, { family: "binomial" }).catch(
            ({ code }) => code,
          ),
        );
        outcomes.push((await select(small, { y: "y" })).model().variables[0]);
      }
      return outcomes;
    },
    { flags: ["--wasm-max-mem-pages=1024"] },
  );
  expect(outcomes).toEqual(["OUT_OF_MEMORY", "x1", "OUT_OF_MEMORY", "x1"]);
});

test("a thousand calls, some of which fail, do not grow the heap", async () => {
  const [early, late] = await runInChild(
    async ({ posterior, select, drawData }) => {
      const data = drawData(1, "gaussian", 100, 6, [2]);
      const infinite = { ...data, x2: data.x2.with(5, Infinity) };
      const calls = [
        () => select(data, { y: "y" }),
        () => posterior(data, { y: "y" }),
        () => select(infinite, { y: "y" }).catch(() => {}),
        () => select(data, { y: "y", onProgress: () => JSON.parse("{") }).catch(() => {}),
      ];
      const measureHeapAfter = async (count) => {
        for (let i = 0; i < count; i++) await calls[i % calls.length]();
        globalThis.gc();
        globalThis.gc();
        // External memory includes that of WebAssembly.
        const { heapUsed, external } = process.memoryUsage();
        return heapUsed + external;
      };
      return [await measureHeapAfter(1000), await measureHeapAfter(1000)];
    },
    { flags: ["--expose-gc"] },
  );
  expect(late - early).toBeLessThan(MB / 2);
});

test("the limits are enforced before the allocation", async () => {
  const { errors, peak } = await runInChild(
    async ({ bootstrap, bridge, lassoPath, posterior, readCSV, select }) => {
      const rows = 1e5;
      const y = new Float64Array(rows).map((_, i) => Math.sin(i));
      const postcode = Array.from(y, (_, i) => `p${i % 2000}`);
      const wide = Object.fromEntries([
        ["y", y],
        ...Array.from({ length: 1501 }, (_, j) => [`x${j}`, j % 2 ? y : postcode]),
      ]);
      const calls = [
        () => readCSV(new Uint8Array(500e6 + 1)),
        () => lassoPath(new Array(rows).fill(new Float64Array(1501)), y),
        () => select(wide, { y: "y" }),
        () => posterior(wide, { y: "y" }),
        () => bootstrap(wide, { y: "y" }),
        () => bridge(wide, { y: "y", exponent: 2 }),
      ];
      const errors = [];
      for (const call of calls)
        errors.push(await call().catch(({ code, message }) => `${code} ${message}`));
      return { errors, peak: 1024 * process.resourceUsage().maxRSS };
    },
    { flags: ["--wasm-max-mem-pages=1024", "--max-old-space-size=128"] },
  );
  const [file, ...designs] = errors;
  expect(file).toMatch(/^TOO_LARGE.*500 MB/);
  for (const error of designs) expect(error).toMatch(/^TOO_LARGE.*150 million cells/);
  expect(peak).toBeLessThan(400 * MB);
});

test("Node waits for its workers, and exits once they are idle or aborted", async () => {
  const outcomes = await runInChild(async ({ bootstrap, drawData }) => {
    const data = drawData(1, "gaussian", 100, 6, [2]);
    const options = { y: "y", replicates: 1e6, workers: 2 };
    const aborted = await bootstrap(data, { ...options, signal: AbortSignal.timeout(100) }).catch(
      ({ code }) => code,
    );
    return [aborted, (await bootstrap(data, { ...options, replicates: 1000 })).replicates];
  });
  expect(outcomes).toEqual(["ABORTED", 1000]);
});
