import type { TIES } from "../family/cox.ts";
import type { Family } from "../family/families.ts";
import type { Level } from "../family/family-spec.ts";
import type { Link } from "../family/links.ts";
import type { NamedSparseMatrix } from "./sparse-columns.ts";

/** One column's name or several. */
type Names = string | readonly string[];
/** A column's name, or one number for each row. */
export type PerRow = string | ArrayLike<number>;

/** How a table becomes a regression problem. */
export interface DataOptions {
  /** The response. It is required unless `formula` is given. */
  y?: string;
  /** In place of `y`, `x` and `exclude`, in R's notation: "log(price) ~ . - id + rooms*age". */
  formula?: string;
  /** The candidates. By default all other columns, except constants, dates and identifiers. */
  x?: Names;
  exclude?: Names;
  /** Further numeric candidates, with one row for each row of the data. */
  sparse?: NamedSparseMatrix;
  /**
   * By default cox with `status`, poisson with `exposure`, binomial with `trials`, `event` or two
   * values of `y`, multinomial for 3 to 20 text values, and else gaussian.
   */
  family?: Family;
  /** For binomial: "logit", "probit" or "cloglog". */
  link?: Link;
  /** The value of `y`, or for cox of `status`, that counts as 1, against all others. */
  event?: Level;
  /** For binomial: the number of trials, of which `y` counts the successes. */
  trials?: PerRow;
  /** For negativeBinomial: θ, in the variance μ + μ²/θ. By default it is estimated. */
  theta?: number;
  /** For cox: the column that tells events from censored durations. */
  status?: string;
  /** For cox: the time after which a row is at risk. `y` is then the time at which it stops. */
  start?: PerRow;
  /** For cox: each combination of these columns' values has its own baseline hazard. */
  strata?: Names;
  /** For cox: the approximation for tied event times. By default "efron". */
  ties?: (typeof TIES)[number];
  /** Variables that are in every model, unpenalized. */
  force?: Names;
  /** Numeric columns to treat as categorical. */
  categorical?: Names;
  /** A categorical variable's reference level, where one is needed. By default its first. */
  reference?: Record<string, Level>;
  /** Only their ratios matter. */
  weights?: PerRow;
  /** How many times each row is repeated. */
  frequencies?: PerRow;
  offset?: PerRow;
  /** An offset of its logarithm, for poisson and negativeBinomial. */
  exposure?: PerRow;
  /** The policy for missing values in the variables. */
  missing?: "auto" | "drop" | "impute";
  /** Further cell values that mean missing. Giving it, even as [], turns off the detection of codes. */
  missingValues?: readonly (string | number)[];
}

/** The assumptions of `bayesFactor` and `posterior`. */
export interface EvidenceOptions {
  /** The textbook model of the source works. It turns the next four options off by default. */
  classical?: boolean;
  /** Whether to look for curved effects. By default true. */
  nonlinear?: boolean;
  /** By default "auto", which leaves out isolated extreme rows and reports them. */
  outliers?: "auto" | "keep";
  /** The column that groups dependent rows. By default a repeated identifier. */
  cluster?: string | false;
  /** The column that orders rows in time. By default a date, if residuals are correlated along it. */
  orderBy?: string | false;
  /** Whether to look for pairwise interactions. By default false. */
  interactions?: boolean;
  /** Whether a categorical variable enters whole: by the group lasso, and as one block. */
  groupLevels?: boolean;
  /** By variable, its own prior probability. The model prior covers the other variables. */
  priorInclusion?: Record<string, number>;
}

/** The options that give a number for each row. */
export const ROW_OPTIONS = [
  "weights",
  "frequencies",
  "offset",
  "exposure",
  "trials",
  "start",
] as const;
export type RowValues = Partial<Record<(typeof ROW_OPTIONS)[number], Float64Array>>;

export function toNameList(names: Names | undefined): readonly string[] {
  return typeof names === "string" ? [names] : (names ?? []);
}

/** By option, the columns that describe the rows or the response, and so are no candidates. */
export function listRoleColumns(options: DataOptions): [option: string, name: string][] {
  return [...ROW_OPTIONS, "status" as const]
    .map((option): [string, unknown] => [option, options[option]])
    .concat(toNameList(options.strata).map((name) => ["strata", name]))
    .filter((entry): entry is [string, string] => typeof entry[1] === "string");
}
