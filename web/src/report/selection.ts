import { formatCount, formatList } from "../common/format.ts";
import type { Model } from "../model/model.ts";
import { CRITERION_SPECS, type Criterion } from "./criteria.ts";
import {
  describeDispersion,
  type FitReport,
  formatFitSummary,
  joinLines,
  MAX_VARIABLE_ROWS,
} from "./summary.ts";
import { formatTextTable } from "./text-table.ts";

export interface SelectionReport extends FitReport {
  variables: string[];
  criteria: Criterion[];
  criterion: Criterion;
  dispersion: number;
  climb: { added: string[]; dropped: string[] } | undefined;
  model(criterion?: Criterion): Model;
}

export interface CriteriaGrid {
  /** For each criterion, the variables of its model. */
  selections: Set<string>[];
  /** All variables or, if they are many, those that some criterion selects. */
  shownVariables: string[];
  /** A sentence on the variables that are not shown. Empty if there are none. */
  omissionNote: string;
}

export function createCriteriaGrid(fit: SelectionReport): CriteriaGrid {
  const knownVariables = new Set(fit.variables);
  // A product that the search added is no variable of the fit.
  const selections = fit.criteria.map((criterion) => {
    const variables = fit
      .model(criterion)
      .toJSON()
      .terms.map(({ variable }) => variable);
    return new Set(variables.filter((name) => knownVariables.has(name)));
  });
  const shownVariables = fit.variables.filter(
    (name) => fit.variables.length <= MAX_VARIABLE_ROWS || selections.some((set) => set.has(name)),
  );
  const omittedCount = fit.variables.length - shownVariables.length;
  const omissionNote =
    omittedCount > 0
      ? `No criterion chose the other ${formatCount(omittedCount, "variable")}.`
      : "";
  return { selections, shownVariables, omissionNote };
}

function describeNoiseTendency(criteria: Criterion[]): string {
  const names = criteria.filter((criterion) => CRITERION_SPECS[criterion].keepsNoise);
  if (names.length === 0) return "";
  const aicNote = names.includes("aic") ? "; aic does so even when there is no signal" : "";
  return `${formatList(names)} ${names.length > 1 ? "tend" : "tends"} to keep noise variables too${aicNote}.`;
}

function describeStepwiseSearch({ criterion, climb }: SelectionReport): string {
  const changes = Object.entries((criterion === "bayesFactor" && climb) || {}).flatMap(
    ([verb, terms]) => (terms.length > 0 ? `${verb} ${formatList(terms)}` : []),
  );
  return changes.length > 0 ? ` (from the path's set, it ${changes.join(", and ")})` : "";
}

export function summarizeSelection(
  fit: SelectionReport,
  effectTable: string,
  isDispersionGiven: boolean,
): string {
  const { selections, shownVariables, omissionNote } = createCriteriaGrid(fit);
  const grid = formatTextTable({
    head: ["", ...fit.criteria],
    rows: [
      ...shownVariables.map((name) => [
        name,
        ...selections.map((set) => (set.has(name) ? "x" : ".")),
      ]),
      ["(size)", ...selections.map((set) => String(set.size))],
    ],
  });
  return formatFitSummary(fit, [
    grid,
    joinLines([
      omissionNote,
      describeNoiseTendency(fit.criteria),
      describeDispersion(fit, isDispersionGiven),
    ]),
    `Model chosen by ${fit.criterion}${describeStepwiseSearch(fit)}:\n${effectTable}`,
  ]);
}
