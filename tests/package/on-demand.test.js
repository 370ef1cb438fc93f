// What the package loads, and when.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as riata from "riata";
import { describe, expect, test } from "vitest";
import { useBrowser } from "../engine/browser.js";
import { runInChild } from "../engine/child.js";
import { root } from "../support/data.js";
import * as random from "../support/random.js";

const MAX_GZIPPED_BYTES = 330_000;

/** Runs in the child before the package loads. It records the paths below dist/, and can block one. */
function instrumentImports() {
  globalThis.loadedPaths = [];
  process.getBuiltinModule("node:module").registerHooks({
    load(url, context, loadNext) {
      if (url.includes(globalThis.blockedPath)) throw new Error("The file is unavailable.");
      loadedPaths.push(...(url.match(/(?<=\/dist\/).*/) ?? []));
      return loadNext(url, context);
    },
  });
}

const runInstrumented = (scenario) =>
  runInChild(scenario, { preamble: `(${instrumentImports})();` });

test("select and posterior with their defaults load at most 330 kB gzipped, worker included", async () => {
  const paths = await runInstrumented(async ({ posterior, drawData, select }) => {
    for (const family of ["gaussian", "binomial", "poisson"]) {
      const data = drawData(1, family, 3000, 8, [0.5]);
      data.region = Array.from(data.y, (_, row) => ["north", "south", "east", null][row % 4]);
      // A signal lowers the inline budget to that of a page, so that a worker starts.
      const options = { y: "y", family, signal: new AbortController().signal };
      for (const call of [select, posterior]) (await call(data, options)).summary();
    }
    return loadedPaths;
  });
  expect(paths).toContainEqual(expect.stringContaining("parts/worker-"));
  const sizes = paths.map((path) => gzipSync(readFileSync(join(root, "dist", path))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(MAX_GZIPPED_BYTES);
});

/** Fits before and after the first calls that need the full module, which overlap with a fit. */
async function switchModules({ bootstrap, bridge, drawData, simulate, simulateData }) {
  const data = drawData(1, "gaussian", 100, 6, [2]);
  const { signal } = new AbortController();
  const fitInWorkers = async () =>
    JSON.stringify(await bootstrap(data, { y: "y", replicates: 100, signal }));
  const baseResult = await fitInWorkers();
  const [overlappingResult, ...onDemandResults] = await Promise.all([
    fitInWorkers(),
    simulate({ design: "linear I", replicates: 200, signal }).then((study) => study.summary()),
    simulateData({ design: "linear I" }).then(JSON.stringify),
    bridge(data, { y: "y", exponent: 0.5 }).then((fit) => fit.summary()),
  ]);
  const distinctResults = new Set([baseResult, overlappingResult, await fitInWorkers()]);
  return { distinctResultCount: distinctResults.size, onDemandResults };
}

test("the base module and the full module give identical results", async () => {
  expect((await runInChild(switchModules)).distinctResultCount).toBe(1);
});

test("a call fails with LOAD_FAILED if the full module is unavailable, and other calls work", async () => {
  const outcomes = await runInstrumented(async ({ drawData, select, simulateData }) => {
    globalThis.blockedPath = "full-module";
    return [
      await simulateData({ design: "linear I" }).catch(({ code }) => code),
      (await select(drawData(1, "gaussian", 30, 2, [3]), { y: "y" })).model().variables,
    ];
  });
  expect(outcomes).toEqual(["LOAD_FAILED", ["x1"]]);
});

describe("in Chromium", () => {
  const openPage = useBrowser();

  test.each([
    ["with workers", "blob:"],
    ["without workers", "'none'"],
  ])("the full module loads under a strict policy %s", async (_, workerSource) => {
    const policy = `default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src ${workerSource}`;
    const page = await openPage(root, "/", { "content-security-policy": policy });
    const result =
      await page.evaluate(`Promise.all([import("/dist/index.js"), import("/tests/support/random.js")])
      .then((modules) => (${switchModules})(Object.assign({}, ...modules)))`);
    expect(result).toEqual(await switchModules({ ...riata, ...random }));
  });
});
