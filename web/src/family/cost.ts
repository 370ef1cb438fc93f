// Estimates of the time on one core, in milliseconds. The engine schedules a job by them.

export interface Dimensions {
  rows: number;
  columns: number;
}

export interface CostModel {
  /** A path on a grid of 100 λ. */
  estimateGrid(dimensions: Dimensions): number;
  /** Scoring one knot by all criteria. */
  estimateKnot(dimensions: Dimensions): number;
  /** Enumerating or sampling the posterior's models. */
  estimateModelSearch(dimensions: Dimensions): number;
}

/** The expected size of the active set at the end of a path, and so the number of knots. */
export function estimateActiveCount({ rows, columns }: Dimensions): number {
  return Math.min(rows / 2, columns);
}

/** A grid path that updates residuals, at `cellMilliseconds` for each cell of the active columns. */
export function estimateResidualGrid(dimensions: Dimensions, cellMilliseconds: number): number {
  const { rows, columns } = dimensions;
  return (
    0.3 + 6e-6 * rows * columns + cellMilliseconds * rows * (estimateActiveCount(dimensions) + 20)
  );
}

/** For a family whose fits need Newton iterations. */
export const ITERATIVE_COST: CostModel = {
  estimateGrid: (dimensions) => estimateResidualGrid(dimensions, 1e-4),
  estimateKnot(dimensions) {
    const activeCount = estimateActiveCount(dimensions);
    return 0.05 + 1e-7 * dimensions.rows * activeCount * (activeCount / 2 + 30);
  },
  estimateModelSearch: ({ rows, columns }) => Math.min(2 ** columns * (0.02 + 5e-5 * rows), 5000),
};

/** For a family whose fits take about `factor` times as long as a binomial one's. */
export function scaleIterativeCost(factor: number): CostModel {
  return {
    estimateGrid: (dimensions) => factor * ITERATIVE_COST.estimateGrid(dimensions),
    estimateKnot: (dimensions) => factor * ITERATIVE_COST.estimateKnot(dimensions),
    estimateModelSearch: (dimensions) => factor * ITERATIVE_COST.estimateModelSearch(dimensions),
  };
}
