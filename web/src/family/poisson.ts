import { ITERATIVE_COST } from "./cost.ts";
import type { FamilySpec } from "./family-spec.ts";
import { applyInverseLink } from "./links.ts";
import { encodeNumericResponse } from "./numeric-response.ts";

export const poisson: FamilySpec<"deviance"> = {
  links: ["log"],
  hasEvent: false,
  options: ["exposure"],
  hasIntercept: true,
  hasObservationIntervals: true,
  estimatesDispersion: true,
  measures: ["deviance"],
  labels: {
    regression: "Poisson",
    response: "a count",
    simulationError: "mean squared error",
    ratios: { log: "rate ratio" },
  },
  cost: ITERATIVE_COST,
  isDefaultFor: ({ options }) => options.exposure !== undefined,
  encodeResponse: encodeNumericResponse,
  predict: applyInverseLink,
  metrics: ["deviance", "rmse", "mae"],
  isCount: true,
  computeVariance: (mean) => mean,
  computeDeviance: (y, mean) => 2 * ((y && y * Math.log(y / mean)) - (y - mean)),
};
