// Metrics of how well scores order pairs of cases.
//
// A fold's model leans away from its held-out rows, which biases comparisons across folds downward.
// So only pairs within a fold count, unless most cases are in folds that have no such pair.
import { countAtMost } from "../design/baseline-hazard.ts";
import type { Cases, Series, WeightedMetric } from "./cases.ts";

interface PairCounts {
  /** A tie in the scores counts as half. */
  concordant: number;
  comparable: number;
}

/** Prepares the count for the cases at `indices`, under any weights. */
type PairCounter = (indices: number[]) => (weights: Float64Array) => PairCounts;

function createPairMetric(
  { folds, weights: allWeights }: Cases,
  createCounter: PairCounter,
): WeightedMetric {
  const indices = Array.from(folds.keys());
  const foldIndices = [...Map.groupBy(indices, (i) => folds[i]).values()];
  let counters = foldIndices.map(createCounter);
  const pairedCount = foldIndices.reduce(
    (count, { length }, fold) => count + (counters[fold](allWeights).comparable > 0 ? length : 0),
    0,
  );
  if (2 * pairedCount <= indices.length) counters = [createCounter(indices)];
  return (weights) => {
    const counts = counters.map((countPairs) => countPairs(weights));
    const sum = (field: keyof PairCounts): number =>
      counts.reduce((total, count) => total + count[field], 0);
    return sum("concordant") / sum("comparable");
  };
}

/** The weights of the negatives and positives at each distinct score. `order` sorts the scores. */
export function sumByScore(
  { observed, scores }: Series,
  weights: Float64Array,
  order: readonly number[],
  visit: (negative: number, positive: number) => void,
): void {
  let [negative, positive] = [0, 0];
  for (let rank = 0; rank < order.length; rank++) {
    const i = order[rank];
    negative += weights[i] * (1 - observed[i]);
    positive += weights[i] * observed[i];
    if (rank + 1 < order.length && scores[order[rank + 1]] === scores[i]) continue;
    visit(negative, positive);
    negative = 0;
    positive = 0;
  }
}

/** The area under the ROC curve: the probability that a positive case outscores a negative one. */
export function createAucMetric(cases: Cases, series: Series): WeightedMetric {
  return createPairMetric(cases, (indices) => {
    const order = indices.toSorted((a, b) => series.scores[a] - series.scores[b]);
    return (weights) => {
      let [negatives, positives, concordant] = [0, 0, 0];
      sumByScore(series, weights, order, (negative, positive) => {
        concordant += positive * (negatives + negative / 2);
        negatives += negative;
        positives += positive;
      });
      return { concordant, comparable: negatives * positives };
    };
  });
}

/** Prefix sums under point updates, each in O(log n). */
class FenwickTree {
  readonly #sums: Float64Array;

  constructor(size: number) {
    this.#sums = new Float64Array(size + 1);
  }

  add(index: number, value: number): void {
    for (let node = index + 1; node < this.#sums.length; node += node & -node)
      this.#sums[node] += value;
  }

  /** Of the entries before `end`. */
  sumPrefix(end: number): number {
    let sum = 0;
    for (let node = end; node > 0; node -= node & -node) sum += this.#sums[node];
    return sum;
  }
}

/** The steps of a sweep backward in time, in their order at equal times. */
const STEPS = { leave: 0, enterCensored: 1, compare: 2, enterEvent: 3 };

/**
 * Harrell's concordance: the probability that a case outscores one of its stratum that is still at
 * risk after its event. Cost: O(n log n).
 */
export function createConcordanceMetric(cases: Cases): WeightedMetric {
  const {
    durations,
    series: [{ observed, scores }],
  } = cases;
  const prepareStratum = (indices: number[]) => {
    const sortedScores = Float64Array.from(new Set(indices.map((i) => scores[i]))).sort();
    const steps = indices.flatMap((i) => {
      const { start, time } = durations[i];
      const rank = countAtMost(sortedScores, scores[i]) - 1;
      const kinds = observed[i] ? [STEPS.compare, STEPS.enterEvent] : [STEPS.enterCensored];
      const leaving = start > -Infinity ? [{ i, rank, time: start, kind: STEPS.leave }] : [];
      return [...leaving, ...kinds.map((kind) => ({ i, rank, time, kind }))];
    });
    return {
      size: sortedScores.length,
      steps: steps.sort((a, b) => b.time - a.time || a.kind - b.kind),
    };
  };
  return createPairMetric(cases, (indices) => {
    const strata = Array.from(
      Map.groupBy(indices, (i) => durations[i].stratum).values(),
      prepareStratum,
    );
    return (weights) => {
      let [concordant, comparable] = [0, 0];
      for (const { size, steps } of strata) {
        const atRisk = new FenwickTree(size);
        for (const { i, rank, kind } of steps) {
          if (kind === STEPS.compare) {
            concordant += (weights[i] * (atRisk.sumPrefix(rank) + atRisk.sumPrefix(rank + 1))) / 2;
            comparable += weights[i] * atRisk.sumPrefix(size);
          } else atRisk.add(rank, kind === STEPS.leave ? -weights[i] : weights[i]);
        }
      }
      return { concordant, comparable };
    };
  });
}
