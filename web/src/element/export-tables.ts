// The tables that can be saved as CSV.
import { getOwnProperty } from "../common/values.ts";
import type { Bootstrap, CrossValidation, Posterior, Selection, Validation } from "../index.ts";
import { INTERCEPT_NAME } from "../report/coefficients.ts";
import { formatLevelName } from "../terms/categorical.ts";
import type { Cell } from "./download.ts";
import { listReferenceLevels } from "./effects.ts";
import type { EffectReport } from "./state/effect-report.ts";
import type { Snapshot } from "./state/stages.ts";
import { listKnotRows } from "./views/knots.ts";

export interface ExportTable {
  label: string;
  isAvailable(snapshot: Snapshot): boolean;
  /** The header and the rows, or undefined if the table is not available. */
  createRows(snapshot: Snapshot): Cell[][] | undefined;
}

function createCoefficientRows(fit: Selection): Cell[][] {
  const models = fit.criteria.map((criterion) => fit.model(criterion));
  const referenceTerms = models.map((model) =>
    [...listReferenceLevels(model)].flatMap(([variable, levels]) =>
      levels.map((level) => formatLevelName(variable, level)),
    ),
  );
  // A model can hold derived terms, which are not on the path.
  const modelTerms = models.flatMap(({ coefficients }) => Object.keys(coefficients));
  const terms = [...new Set([...fit.terms, ...modelTerms, ...referenceTerms.flat()])];
  const referenceSets = referenceTerms.map((names) => new Set(names));
  return [
    ["term", ...fit.criteria, "referenceLevelIn"],
    [INTERCEPT_NAME, ...models.map(({ intercept }) => intercept), ""],
    ...terms.map((term) => [
      term,
      ...models.map((model) => getOwnProperty(model.coefficients, term) ?? 0),
      fit.criteria.filter((_, i) => referenceSets[i].has(term)).join(" "),
    ]),
  ];
}

function createEffectRows({ effects }: EffectReport): Cell[][] {
  const fields = [...new Set(["variable", "term", ...effects.flatMap(Object.keys)])];
  const toCell = (value: Cell | boolean): Cell =>
    typeof value === "boolean" ? String(value) : value;
  return [
    fields,
    ...effects.map((effect) => fields.map((field) => toCell(Reflect.get(effect, field)))),
  ];
}

const createMetricRows = ({ metrics, baseline }: Validation): Cell[][] => [
  ["metric", "estimate", "standardError", "baseline"],
  ...Object.entries(metrics).map(([name, { estimate, standardError }]) => [
    name,
    estimate,
    standardError,
    getOwnProperty(baseline, name)?.estimate,
  ]),
];

function createGridRows(fit: Selection): Cell[][] {
  const selections = fit.criteria.map((criterion) => new Set(fit.model(criterion).variables));
  return [
    ["variable", ...fit.criteria],
    ...fit.variables.map((name) => [name, ...selections.map((set) => Number(set.has(name)))]),
  ];
}

const createKnotRows = (fit: Selection): Cell[][] => [
  ["lambda", "term", "change", "size", "devianceExplained", "chosenBy"],
  ...listKnotRows(fit).map(({ lambda, term, change, size, devianceExplained, criteria }) => [
    lambda,
    term,
    change,
    size,
    devianceExplained,
    criteria.join(" "),
  ]),
];

const createInclusionRows = ({
  variables,
  regularInclusion,
  standardError,
}: Posterior): Cell[][] => [
  ["variable", "regularInclusion", "standardError"],
  ...variables.map((name) => [name, regularInclusion[name], standardError[name]]),
];

const createModelRows = ({ models }: Posterior): Cell[][] => [
  ["variables", "probability", "logBayesFactor"],
  ...models.map((model) => [model.variables.join(" + "), model.probability, model.logBayesFactor]),
];

const createCrossValidationRows = ({
  lambda,
  mean,
  standardError,
  measure,
}: CrossValidation): Cell[][] => [
  ["lambda", measure, "standardError"],
  ...Array.from(lambda, (value, k) => [value, mean[k], standardError[k]]),
];

const createFrequencyRows = ({ criteria, frequency, selection }: Bootstrap): Cell[][] => [
  ["variable", ...criteria],
  ...selection.variables.map((name) => [
    name,
    ...criteria.map((criterion) => frequency[criterion]?.[name]),
  ]),
];

function defineTable<Result extends object>(
  label: string,
  getResult: (snapshot: Snapshot) => Result | undefined,
  createRows: (result: Result) => Cell[][],
): ExportTable {
  return {
    label,
    isAvailable: (snapshot) => getResult(snapshot) !== undefined,
    createRows(snapshot) {
      const result = getResult(snapshot);
      return result && createRows(result);
    },
  };
}

export const EXPORT_TABLES = [
  defineTable("Effects", ({ effects }) => effects, createEffectRows),
  defineTable("Held-out performance", ({ validation }) => validation, createMetricRows),
  defineTable("Coefficients", ({ fit }) => fit, createCoefficientRows),
  defineTable("Variables by criteria", ({ fit }) => fit, createGridRows),
  defineTable("Knots", ({ fit }) => fit, createKnotRows),
  defineTable("Inclusion probabilities", ({ posterior }) => posterior, createInclusionRows),
  defineTable("Probable models", ({ posterior }) => posterior, createModelRows),
  defineTable("Cross-validation", ({ fit }) => fit?.cv, createCrossValidationRows),
  defineTable("Bootstrap frequencies", ({ bootstrap }) => bootstrap, createFrequencyRows),
];
