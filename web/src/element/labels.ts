// The labels of controls, roles and stages, and the format of probabilities.
import { getOwnProperty, isRecord } from "../common/values.ts";
import type { Choices } from "./controls.ts";
import type { Role } from "./state/roles.ts";
import type { StageName } from "./state/stages.ts";

/** By the name of the library's option that the control sets. */
export const CONTROL_LABELS = {
  y: "Response",
  family: "The response is",
  event: "Event",
  link: "Link",
  ties: "Tied times",
  transform: "Scale",
  formula: "Formula",
  classical: "Classical model",
  nonlinear: "Curves",
  outliers: "Outliers",
  interactions: "Interactions",
  groupLevels: "Levels enter",
  criterion: "Criterion",
  l1Ratio: "Lasso 1 to ridge 0",
  missing: "Missing values",
  prior: "Prior",
  sweeps: "Sampler sweeps",
  sheet: "Sheet",
  delimiter: "Separator",
  columnTypes: "Column types",
  encoding: "Encoding",
  header: "Column names",
  headerRow: "Header row",
  dataRow: "First data row",
  footerRows: "Footer rows",
  decimal: "Decimal mark",
  dateOrder: "Dates",
  transpose: "Variables are in",
  missingValues: "Missing codes",
};

/** The choices of each menu, apart from its default. */
export const SETTING_CHOICES = {
  ties: [["breslow", "Breslow"]],
  transform: [["log", "logarithm"]],
  nonlinear: [
    [true, "look for them"],
    [false, "straight lines"],
  ],
  outliers: [
    ["auto", "leave them out"],
    ["keep", "keep them"],
  ],
  interactions: [[true, "look for pairs"]],
  groupLevels: [
    [true, "all together"],
    [false, "one by one"],
  ],
  missing: [
    ["drop", "drop their rows"],
    ["impute", "impute the mean"],
  ],
  delimiter: [
    [",", "comma"],
    [";", "semicolon"],
    ["\t", "tab"],
    ["|", "bar"],
    [" ", "space"],
  ],
  header: [
    [true, "in the file"],
    [false, "none"],
  ],
  decimal: [
    [".", "point: 1.5"],
    [",", "comma: 1,5"],
  ],
  dateOrder: [
    ["dmy", "day first"],
    ["mdy", "month first"],
    ["ymd", "year first"],
  ],
  transpose: [[true, "rows"]],
} as const;

/** A setting's value, in the words of its control. */
export function formatSetting(name: string, value: unknown): string {
  const choice = getOwnProperty<Choices<unknown>>(SETTING_CHOICES, name)?.find(
    ([other]) => other === value,
  );
  if (choice) return choice[1];
  if (typeof value === "boolean") return value ? "on" : "off";
  const parts = isRecord(value)
    ? Object.entries(value).map((entry) => entry.join(" as "))
    : [value].flat();
  return parts.join("; ") || "none";
}

export const ROLE_LABELS: Record<Role, string> = {
  y: "response",
  x: "candidate",
  force: "forced",
  exclude: "left out",
  weights: "weight",
  frequencies: "frequency",
  offset: "offset",
  exposure: "exposure",
  trials: "trials",
  status: "status",
  start: "start time",
  strata: "strata",
  cluster: "cluster",
  orderBy: "time order",
};

/** What happens while each stage runs. */
export const STAGE_LABELS: Record<StageName, string> = {
  table: "Reading the data",
  selection: "Fitting the path",
  posterior: "Computing the probabilities",
  effects: "Computing the effects",
  validation: "Predicting held-out rows",
  crossValidation: "Cross-validating",
  bootstrap: "Resampling",
  prediction: "Predicting",
};

/** Never rounds to 0% or 100%. */
export function formatProbability(probability: number): string {
  if (probability >= 0.995) return ">99%";
  return probability < 0.005 ? "<1%" : `${Math.round(100 * probability)}%`;
}
