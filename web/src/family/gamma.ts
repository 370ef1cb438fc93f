import { ITERATIVE_COST } from "./cost.ts";
import type { FamilySpec } from "./family-spec.ts";
import { applyInverseLink } from "./links.ts";
import { encodeNumericResponse } from "./numeric-response.ts";

export const gamma: FamilySpec<"deviance"> = {
  links: ["log"],
  hasEvent: false,
  options: [],
  hasIntercept: true,
  hasObservationIntervals: false,
  estimatesDispersion: true,
  measures: ["deviance"],
  labels: {
    regression: "Gamma",
    response: "a positive amount",
    simulationError: "mean squared error",
    ratios: { log: "mean ratio" },
  },
  cost: ITERATIVE_COST,
  isDefaultFor: () => false,
  encodeResponse: encodeNumericResponse,
  predict: applyInverseLink,
  metrics: ["deviance", "rmse", "mae"],
  computeVariance: (mean) => mean * mean,
  computeDeviance: (y, mean) => 2 * (y / mean - 1 - Math.log(y / mean)),
};
