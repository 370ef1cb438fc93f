import { makeRandom } from "../support/random.js";
import { drawGenotypeMatrix, drawSparseResponse, drawTextMatrix } from "../support/sparse.js";

export const SPARSE_PROBLEMS = [
  ["text", 20_000, 50_000],
  ["text", 5000, 20_000],
  ["text", 50_000, 5000],
  ["genotypes", 2000, 20_000],
  ["genotypes", 1000, 100_000],
].flatMap((shape) => ["gaussian", "binomial"].map((family) => [family, ...shape]));

/** 100 effects: among the 2,000 most frequent words, or among all variants. */
export function createSparseProblem([family, kind, rows, columns]) {
  const random = makeRandom(1);
  const x = (kind === "text" ? drawTextMatrix : drawGenotypeMatrix)(random, rows, columns);
  const y = drawSparseResponse(random, family, x, 100, kind === "text" ? 2000 : columns);
  return { name: `${kind}, ${family} ${rows} × ${columns}`, family, x, y };
}
