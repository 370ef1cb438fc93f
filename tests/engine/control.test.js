// Progress, aborts and failures. After each, the next call works.
import { getEventListeners } from "node:events";
import threads from "node:worker_threads";
import { bootstrap, bridge, lassoPath, posterior, readCSV, select } from "riata";
import { afterEach, describe, expect, test, vi } from "vitest";
import { generateArray } from "../design/calls.js";
import { expectFailure } from "../support/expect.js";
import { drawData, toMatrix } from "../support/random.js";

const Y = { y: "y" };
const small = drawData(1, "gaussian", 60, 5, [1, -1]);
const large = drawData(2, "binomial", 1500, 250, [1, -1]);
const { y, ...columns } = large;
const expected = (await select(small, Y)).toJSON();

const FAST = {
  readCSV: (options) => readCSV("a,b\n1,2\n", options),
  select: (options) => select(small, { ...Y, ...options }),
  posterior: (options) => posterior(small, { ...Y, ...options }),
  bootstrap: (options) => bootstrap(small, { ...Y, replicates: 10, ...options }),
  bridge: (options) => bridge(small, { ...Y, exponent: 1.5, ...options }),
  lassoPath: (options) => lassoPath(toMatrix([small.x1]), small.y, options),
};

const SLOW = {
  readCSV: (options) => readCSV(`a,b\n${"1.5,2\n".repeat(2e6)}`, options),
  select: (options) => select(large, { ...Y, ...options }),
  "select with cv": (options) => select(large, { ...Y, cv: true, ...options }),
  posterior: (options) => posterior(large, { ...Y, ...options }),
  bootstrap: (options) => bootstrap(small, { ...Y, replicates: 20_000, ...options }),
  bridge: (options) => bridge(large, { ...Y, exponent: 0.5, ...options }),
  lassoPath: (options) =>
    lassoPath(toMatrix(Object.values(columns)), y, { family: "binomial", ...options }),
};

/** An onProgress that calls `action` after the work has started and before it ends. */
const createMidwayCallback =
  (action) =>
  ({ done, total }) =>
    done > 0 && done < total && action();

afterEach(async () => {
  vi.restoreAllMocks();
  expect((await select(small, Y)).toJSON()).toEqual(expected);
  expect((await bootstrap(small, { ...Y, replicates: 300, workers: 2 })).replicates).toBe(300);
});

describe.each(Object.entries(FAST))("a fast %s", (_, call) => {
  test("reports monotonic progress from 0 to the total, and removes its abort listener", async () => {
    const { signal } = new AbortController();
    const fractions = [];
    await call({ signal, onProgress: ({ done, total }) => fractions.push(done / total) });
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test("does not start once aborted", () =>
    expectFailure(call({ signal: AbortSignal.abort() }), "ABORTED"));

  test("ends if its callback throws", () =>
    expectFailure(call({ onProgress: () => JSON.parse("{") }), "CALLBACK_FAILED", "onProgress"));
});

describe.each(Object.entries(SLOW))("a slow %s", (_, call) => {
  test("is aborted midway", async () => {
    const controller = new AbortController();
    const onProgress = createMidwayCallback(() => controller.abort("enough"));
    const error = await expectFailure(call({ signal: controller.signal, onProgress }), "ABORTED");
    expect(error.cause).toBe("enough");
  });

  test("ends if its callback throws midway", () =>
    expectFailure(
      call({ onProgress: createMidwayCallback(() => JSON.parse("{")) }),
      "CALLBACK_FAILED",
    ));
});

test.each(["readCSV", "select", "bootstrap"])("%s ends if its worker exits", async (name) => {
  const posted = vi.spyOn(threads.Worker.prototype, "postMessage");
  const onProgress = createMidwayCallback(() => posted.mock.contexts.at(-1).terminate());
  const { signal } = new AbortController();
  await expectFailure(SLOW[name]({ signal, onProgress }), "INTERNAL", "worker");
});

test("overlapping calls give what they give alone, while another is aborted", async () => {
  const calls = generateArray(8, (seed) => {
    const data = drawData(seed, "gaussian", 80, 6, [1]);
    return seed % 2
      ? () => posterior(data, Y)
      : () => bootstrap(data, { ...Y, replicates: 300, seed });
  });
  const alone = [];
  for (const call of calls) alone.push(JSON.stringify(await call()));
  const controller = new AbortController();
  const onProgress = createMidwayCallback(() => controller.abort());
  const aborted = expectFailure(
    SLOW.bootstrap({ signal: controller.signal, onProgress }),
    "ABORTED",
  );
  const together = await Promise.all(calls.map((call) => call()));
  expect(together.map((result) => JSON.stringify(result))).toEqual(alone);
  await aborted;
});

test("a call may start inside another's callback", async () => {
  let inner;
  const outer = await select(small, {
    ...Y,
    onProgress: () => {
      inner ??= select(small, Y);
    },
  });
  expect([outer.toJSON(), (await inner).toJSON()]).toEqual([expected, expected]);
});

test("the number of workers changes nothing", async () => {
  const run = async (workers) => JSON.stringify(await FAST.bootstrap({ replicates: 600, workers }));
  expect(await run(3)).toBe(await run(1));
});
