// The posterior of each example data set converges within the default budget.
import { posterior } from "riata";
import { expect, test } from "vitest";
import { RESPONSES, readDataTable } from "../support/data.js";

const OPTIONS = {
  ...RESPONSES,
  pbc: { y: "time", status: "status", event: 2 },
  penguins: { y: "species" },
};

test.each(Object.keys(OPTIONS))("%s", { timeout: 400_000 }, async (name) => {
  const post = await posterior(await readDataTable(name), OPTIONS[name]);
  expect(post.converged).toBe(true);
});
