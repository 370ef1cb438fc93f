import type { FamilySpec } from "./family-spec.ts";
import { poisson } from "./poisson.ts";

export const negativeBinomial: FamilySpec<"deviance"> = {
  ...poisson,
  options: ["exposure", "theta"],
  estimatesDispersion: false,
  labels: {
    ...poisson.labels,
    regression: "Negative binomial",
    response: "an overdispersed count",
  },
  isDefaultFor: ({ options }) => options.theta !== undefined,
  computeVariance: (mean, { theta = Infinity }) => mean + (mean * mean) / theta,
  computeDeviance: (y, mean, { theta = 1 }) =>
    2 * ((y && y * Math.log(y / mean)) - (y + theta) * Math.log1p((y - mean) / (mean + theta))),
};
