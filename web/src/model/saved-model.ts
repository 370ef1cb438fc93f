// The JSON of a model. docs/api.md documents it.
import type { Baseline } from "../design/baseline-hazard.ts";
import type { DesignSpec } from "../design/design-spec.ts";
import type { Family } from "../family/families.ts";
import type { Level } from "../family/family-spec.ts";
import type { Link } from "../family/links.ts";
import type { ModelTerm } from "../terms/terms.ts";

export const FORMAT = 2;
export const ESTIMATORS = [
  "lasso",
  "refit",
  "average",
  "elasticNet",
  "bridge",
  "maximumLikelihood",
] as const;
export type Estimator = (typeof ESTIMATORS)[number];

export interface SavedModel extends DesignSpec<ModelTerm> {
  format: typeof FORMAT;
  response: string;
  family: Family;
  link: Link;
  event: Level | null;
  rowCount: number;
  estimator: Estimator;
  lambda: number;
  intercept: number;
  /** Binomial: the column of trials, or null if they were an array. */
  trials?: string | null;
  theta?: number;
  /** Multinomial: the classes, and the intercept of each. */
  classes?: string[];
  classIntercepts?: number[];
  baseline?: Baseline;
}
