import { estimateResidualGrid } from "./cost.ts";
import type { FamilySpec } from "./family-spec.ts";
import { applyInverseLink } from "./links.ts";
import { encodeNumericResponse } from "./numeric-response.ts";

export const gaussian: FamilySpec<"deviance"> = {
  links: ["identity"],
  hasEvent: false,
  options: [],
  hasIntercept: true,
  hasObservationIntervals: true,
  estimatesDispersion: true,
  assumesConstantVariance: true,
  measures: ["deviance"],
  labels: {
    regression: "Linear",
    response: "a number",
    simulationError: "mean model error",
    ratios: {},
  },
  cost: {
    // A tall design is solved from its Gram matrix.
    estimateGrid: ({ rows, columns }) =>
      rows > 2 * columns
        ? 0.2 + 1e-7 * rows * columns * (30 + columns / 2)
        : estimateResidualGrid({ rows, columns }, 4e-5),
    estimateKnot: () => 0.05,
    estimateModelSearch: ({ columns }) => (columns <= 25 ? 1e-5 * 2 ** columns : columns),
  },
  isDefaultFor: () => true,
  encodeResponse: encodeNumericResponse,
  predict: applyInverseLink,
  metrics: ["rmse", "mae", "r2"],
};
