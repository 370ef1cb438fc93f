// Data, options and results behind a Proxy, as Vue's ref() wraps them.
import { isProxy, ref } from "@vue/reactivity";
import {
  bootstrap,
  bridge,
  fitModel,
  lassoPath,
  posterior,
  select,
  simulate,
  validate,
} from "riata";
import { describe, expect, test } from "vitest";
import { readDataTable, toRows } from "../support/data.js";

const heart = await readDataTable("heart");
const rows = toRows(heart).slice(0, 3);
const options = { y: "chd", x: ["age", "ldl", "famhist"] };

describe.each([
  ["ref()", (value) => ref(value).value],
  ["a bare Proxy", (value) => new Proxy(value, {})],
])("inside %s", (_, wrap) => {
  const useModel = (model) => [model.predict(rows), model.checkRows(rows), JSON.stringify(model)];

  test.each([
    ["a Model", async () => (await select(heart, options)).model(), useModel],
    [
      "a Selection",
      () => select(heart, options),
      (fit) => [fit.summary(), useModel(fit.model({ lambda: 0.05 })), fit.path.coefficients(1)],
    ],
    [
      "a Posterior",
      () => posterior(heart, options),
      async (fit) => [
        fit.summary(),
        useModel(fit.model()),
        fit.predict(rows),
        await fit.intervals({ data: rows }),
      ],
    ],
    [
      "a Bootstrap",
      () => bootstrap(heart, { ...options, replicates: 3 }),
      (fit) => [fit.summary(), useModel(fit.selection.model())],
    ],
    [
      "a Bridge",
      () => bridge(heart, { ...options, exponent: 1.5, lambda: [0.01] }),
      (fit) => [fit.summary(), useModel(fit.model({ lambda: 0.01 }))],
    ],
    [
      "a ModelFit",
      () => fitModel(heart, options),
      async (fit) => [fit.summary(), await fit.effects(), await fit.partialEffect("age")],
    ],
    ["a Validation", () => validate(heart, { ...options, folds: 2 }), (result) => result.summary()],
    ["a Path", () => lassoPath([[1], [2], [4]], [1, 2, 3]), (path) => path.coefficients(9)],
    [
      "a Simulation",
      () => simulate({ design: "linear I", replicates: 2 }),
      (study) => study.summary(),
    ],
  ])("%s works as it does outside", async (_, create, use) => {
    const result = await create();
    expect(await use(wrap(result))).toEqual(await use(result));
    expect(JSON.stringify(wrap(result))).toBe(JSON.stringify(result));
  });
});

test("reactive data and options reach the workers", async () => {
  // With a signal, all but the shortest jobs run in workers.
  const { signal } = new AbortController();
  const plain = {
    y: "chd",
    cv: { folds: 5 },
    fbc: { r: 1 },
    criteria: ["bic", "cv1se"],
    replicates: 30,
  };
  const state = ref({ data: heart, options: plain }).value;
  expect(isProxy(state.options.cv)).toBe(true);
  const result = await bootstrap(state.data, { ...state.options, signal });
  expect(result.toJSON()).toEqual((await bootstrap(heart, plain)).toJSON());
});
