// Changes to the data that must not change the result, on seeded problems.
import { posterior, select } from "riata";
import { describe, expect, test } from "vitest";
import { generateArray, mapColumns, takeRows } from "../design/calls.js";
import { expectClose, listChosenVariables } from "../support/expect.js";
import { createVector, drawData, FAMILIES, makeRandom } from "../support/random.js";

const TOLERANCE = 1e-6;
const LEVELS = ["a", "b", "c"];

async function fitBoth(data, options) {
  const fit = await select(data, options);
  const post = await posterior(data, options);
  return {
    chosen: listChosenVariables(fit),
    inclusion: post.inclusion,
    predict: (rows) => [
      fit.model().predict(rows),
      fit.model("bic").predict(rows),
      post.predict(rows),
    ],
    post,
  };
}

describe.each(generateArray(18, (seed) => [seed, FAMILIES[seed % 3]]))(
  "seed %i, %s",
  async (seed, family) => {
    const random = makeRandom(100 + seed);
    const rows = random.integer(50, 150);
    const data = drawData(seed, family, rows, random.integer(3, 5), [0.8, 0, -0.5]);
    data.g = generateArray(rows, (i) =>
      data.y[i] > 0.5 && i % 3 === 0 ? "b" : random.pick(LEVELS),
    );
    const options = { y: "y", family };
    const original = await fitBoth(data, options);

    function expectSame(actual, actualRows, expected = original, yScale = 1) {
      expect(actual.chosen).toEqual(expected.chosen);
      expectClose(actual.inclusion, expected.inclusion, TOLERANCE);
      const predictions = actual
        .predict(actualRows)
        .map((values) => values.map((value) => value / yScale));
      expectClose(predictions, expected.predict(data), TOLERANCE);
    }
    const expectSameFor = async (changed) => expectSame(await fitBoth(changed, options), changed);

    test("reordered rows", async () => {
      expectSame(
        await fitBoth(takeRows(data, random.shuffled(generateArray(rows))), options),
        data,
      );
    });

    test("reordered columns", () =>
      expectSameFor(Object.fromEntries(random.shuffled(Object.entries(data)))));

    test("columns scaled by 1e±12", () =>
      expectSameFor({
        ...data,
        x1: data.x1.map((x) => x * 1e12),
        x3: data.x3.map((x) => x * -1e-12),
      }));

    test("a column near 1.7e9 with a standard deviation of 100", () =>
      expectSameFor({ ...data, x1: data.x1.map((x) => 1.7e9 + 100 * x) }));

    test("renamed levels", () =>
      expectSameFor({ ...data, g: data.g.map((level) => ({ a: "z", b: "M", c: "é" })[level]) }));

    if (family === "gaussian") {
      test.each([1e12, 1e-12])("y scaled by %d", async (scale) => {
        const y = data.y.map((value) => value * scale);
        expectSame(await fitBoth({ ...data, y }, options), data, original, scale);
      });
    }

    test("weights at any scale", async () => {
      const weights = createVector(rows, () => 0.2 + random.uniform());
      const large = await fitBoth(data, { ...options, weights: weights.map((w) => 5000 * w) });
      expectSame(large, data, await fitBoth(data, { ...options, weights }));
    });

    test("frequencies are repeated rows", async () => {
      const frequencies = generateArray(rows, () => random.integer(0, 3));
      const repeated = mapColumns(data, (values) =>
        frequencies.flatMap((times, i) => generateArray(times, () => values[i])),
      );
      expectSame(
        await fitBoth(data, { ...options, frequencies }),
        data,
        await fitBoth(repeated, options),
      );
    });

    test("probabilities sum to 1", () => {
      const { dimension, inclusion } = original.post;
      const sum = (values) => values.reduce((a, b) => a + b);
      expectClose(sum(dimension), 1, 1e-12);
      expectClose(
        sum(Object.values(inclusion)),
        sum(dimension.map((probability, size) => probability * size)),
        1e-9,
      );
    });
  },
);
