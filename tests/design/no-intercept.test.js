// posterior with `intercept: false`: every level has a term.
import { posterior } from "riata";
import { expect, test } from "vitest";
import { expectClose } from "../support/expect.js";
import { makeRandom } from "../support/random.js";
import { generateArray } from "./calls.js";

const { normal } = makeRandom(1);
const g = generateArray(120, (i) => "abc"[i % 3]);
const h = generateArray(120, (i) => "pq"[Math.floor(i / 3) % 2]);
const noise = generateArray(120, normal);
const createResponse = (getMean) => generateArray(120, (i) => getMean(i) + 0.1 * normal());

test.each([
  ["three groups", { g }, {}],
  ["three groups beside noise columns", { h, noise, g }, {}],
  ["three forced groups", { g, noise }, { force: "g" }],
  ["three groups with a reference", { g }, { reference: { g: "b" } }],
])("the means of %s are fitted", async (_, columns, options) => {
  const y = createResponse((i) => 10 * (1 + (i % 3)));
  const result = await posterior({ ...columns, y }, { y: "y", intercept: false, ...options });
  const data = { g: ["a", "b", "c"], h: ["p", "q", "p"], noise: [0, 0, 0] };
  expectClose([...result.predict(data)], [10, 20, 30], 0.01);
  expect(result.intercept).toBe(0);
});

test("the means of two groups are fitted", async () => {
  const y = createResponse((i) => (h[i] === "p" ? 10 : 20));
  const result = await posterior({ h, y }, { y: "y", intercept: false });
  expectClose(result.coefficients, { "h=p": 10, "h=q": 20 }, 0.01);
});

test.each([[[]], [["g"]], [["g", "h"]]])(
  "two categorical variables add up, with %j forced",
  async (force) => {
    const getMean = (i) => 10 * (1 + (i % 3)) + (h[i] === "q" ? 5 : 0);
    const data = { g, h, noise, y: createResponse(getMean) };
    const result = await posterior(data, { y: "y", intercept: false, force });
    expectClose([...result.predict(data)], generateArray(120, getMean), 0.01);
  },
);
