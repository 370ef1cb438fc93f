// Everything that TypeScript knows about one family. The likelihood itself is in cpp/family.
import type { Column } from "../table/column.ts";
import type { CostModel } from "./cost.ts";
import type { Link } from "./links.ts";

/** A value of a categorical column, as an option names it. */
export type Level = string | number | boolean;

/** The options that only some families take. The first five name columns. */
export const FAMILY_OPTIONS = [
  "exposure",
  "trials",
  "status",
  "start",
  "strata",
  "ties",
  "theta",
] as const;
export type FamilyOption = (typeof FAMILY_OPTIONS)[number];

export interface ResponseInput {
  column: Column;
  /** The column that the option `status` names. */
  status?: Column;
  /** The indices of the table's rows that are fitted. */
  rows: Int32Array;
  /** The options that determine the default family or the encoding. */
  options: { event?: Level } & Partial<Record<FamilyOption, unknown>>;
}

export interface EncodedResponse {
  /** One value for each fitted row. A class is its index in `classes`. */
  y: Float64Array;
  /** The value that counts as 1, in a family that has an event. */
  event: Level | undefined;
  /** For a duration: 1 if it ends in an event, and 0 if it is censored. */
  status?: Float64Array;
  classes?: string[];
}

/** The measures of `validate`. */
export type MetricName =
  | "rmse"
  | "mae"
  | "r2"
  | "deviance"
  | "auc"
  | "brier"
  | "logLoss"
  | "calibrationSlope"
  | "accuracy"
  | "concordance";

export interface FamilyLabels {
  /** Precedes the word "regression". */
  regression: string;
  /** Completes "The response is". */
  response: string;
  /** The measure `error` of a simulation. */
  simulationError: string;
  /** The name of exp(coefficient), for each link under which it has one. */
  ratios: Partial<Record<Link, string>>;
}

export interface FamilySpec<Measure extends string = string> {
  /** The default is first. */
  links: readonly Link[];
  /** Whether the family takes the option `event`: a value of `status` if it takes that, else of `y`. */
  hasEvent: boolean;
  /** The further options that it takes, and those of them that it cannot do without. */
  options: readonly FamilyOption[];
  requiredOptions?: readonly FamilyOption[];
  /** False if the intercept only centers the linear predictor, so that reports omit it. */
  hasIntercept: boolean;
  /** Whether `intervals` can cover a new observation, and not only the mean. */
  hasObservationIntervals: boolean;
  /** Whether the dispersion is estimated when the option `dispersion` is absent, even without `trials`. */
  estimatesDispersion: boolean;
  /** Whether a skewed or count response should be pointed to another scale or family. */
  assumesConstantVariance?: boolean;
  /** The measures of cross-validation. The default is first. */
  measures: readonly Measure[];
  labels: FamilyLabels;
  cost: CostModel;
  /** Whether the response calls for this family when the option `family` is absent. */
  isDefaultFor(input: ResponseInput): boolean;
  encodeResponse(input: ResponseInput): EncodedResponse;
  /** Maps the linear predictor to the scale of the response. */
  predict(eta: Float64Array, link: Link): Float64Array;
  /** Those of `validate`. */
  metrics: readonly MetricName[];
  /** Whether the response is a count. Its `intervals` then cover the mean by default. */
  isCount?: boolean;
  /** The variance of one observation, divided by the dispersion. By default 1. */
  computeVariance?(mean: number, parameters: { theta?: number }): number;
  /** The deviance of one observation, for the metric of that name. */
  computeDeviance?(y: number, mean: number, parameters: { theta?: number }): number;
}
