import { expect, test } from "vitest";
import { StringPool } from "../../web/src/table/string-pool.ts";
import { makeRandom } from "../support/random.js";

test("a pool numbers strings as a Map does, also where their hashes collide", () => {
  const random = makeRandom(1);
  const pool = new StringPool();
  const expectedCodes = new Map();
  const texts = Array.from({ length: 50_000 }, () => `é${random.integer(0, 20_000)}`);
  // The two words have one FNV-1a hash.
  texts.push("costarring", "liquid", "costarring");
  for (const text of texts)
    if (!expectedCodes.has(text)) expectedCodes.set(text, expectedCodes.size + 1);
  expect(texts.map((text) => pool.intern(text))).toEqual(
    texts.map((text) => expectedCodes.get(text)),
  );
  expect(pool.strings).toEqual([...expectedCodes.keys()]);
});
