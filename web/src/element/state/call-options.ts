// The options of each library call, as a function of the settings.
import type { PosteriorOptions, SelectOptions, Table } from "../../index.ts";
import { CRITERION_SPECS } from "../../report/criteria.ts";
import { formatFormula } from "./formula.ts";
import { isResponseObsolete, toRoleOptions } from "./roles.ts";
import { type ModelOptions, type Settings, splitOptions } from "./state.ts";

/** Whether the criterion does not apply at this L1 ratio. It stays in the state, and applies again at 1. */
export const isCriterionSuspended = ({ criterion, l1Ratio = 1 }: ModelOptions): boolean =>
  criterion !== undefined && l1Ratio < 1 && CRITERION_SPECS[criterion]?.requires === "lasso";

export const pickSelectOptions = ({ prior, sweeps, ...options }: ModelOptions): ModelOptions =>
  isCriterionSuspended(options) ? { ...options, criterion: undefined } : options;

export const pickPosteriorOptions = ({
  criterion,
  l1Ratio,
  cv,
  ...options
}: ModelOptions): ModelOptions => options;

/** A bootstrap covers every criterion, but those of cross-validation only if one of them is named. */
export function pickBootstrapOptions(given: ModelOptions): ModelOptions {
  const { criterion, ...options } = pickSelectOptions(given);
  const isNeeded =
    CRITERION_SPECS[criterion ?? "bic"]?.requires === "cv" || (given.l1Ratio ?? 1) < 1;
  return isNeeded ? { ...options, criterion } : options;
}

/** The options that apply to this table: those of an obsolete response are omitted. */
export function getApplicableOptions(table: Table, settings: Settings): ModelOptions {
  const { options } = settings;
  return isResponseObsolete(table, settings) ? splitOptions(options)[1] : options;
}

function toCallOptions(
  table: Table,
  settings: Settings,
  pickOptions: (options: ModelOptions) => ModelOptions,
): SelectOptions & PosteriorOptions {
  const { transform, ...options } = pickOptions(getApplicableOptions(table, settings));
  const roleOptions = toRoleOptions(table, settings);
  const formula = settings.roles.formula ?? (transform && formatFormula(roleOptions, transform));
  const { y, x, exclude, ...otherRoles } = roleOptions;
  return { ...(formula ? { formula, ...otherRoles } : roleOptions), ...options };
}

export const toSelectOptions = (table: Table, settings: Settings): SelectOptions =>
  toCallOptions(table, settings, pickSelectOptions);

export const toBootstrapOptions = (table: Table, settings: Settings): SelectOptions =>
  toCallOptions(table, settings, pickBootstrapOptions);

export const toPosteriorOptions = (table: Table, settings: Settings): PosteriorOptions =>
  toCallOptions(table, settings, pickPosteriorOptions);
