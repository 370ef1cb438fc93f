// Estimates of a job's time on one core, in milliseconds, from which the engine schedules it.
import { type Dimensions, estimateActiveCount } from "../family/cost.ts";
import { FAMILIES, type Family } from "../family/families.ts";

/** A path on a grid of 100 λ. */
export function estimateGridTime(dimensions: Dimensions, family: Family): number {
  return FAMILIES[family].cost.estimateGrid(dimensions);
}

/** A path through every knot, scored by all criteria. */
export function estimateHomotopyTime(dimensions: Dimensions, family: Family): number {
  const { cost } = FAMILIES[family];
  const knotCount = estimateActiveCount(dimensions);
  return (
    cost.estimateGrid(dimensions) * (0.3 + knotCount / 100) +
    knotCount * cost.estimateKnot(dimensions)
  );
}

export function estimatePosteriorTime(dimensions: Dimensions, family: Family): number {
  const { rows, columns } = dimensions;
  const setupTime = 0.5 + 2e-7 * rows * columns * Math.min(columns, 100);
  return setupTime + FAMILIES[family].cost.estimateModelSearch(dimensions);
}
