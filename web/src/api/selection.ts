import { type Diagnostic, RiataError } from "../common/errors.ts";
import { formatNumber, formatValue, quoteAll, suggestName } from "../common/format.ts";
import { attachState } from "../common/state.ts";
import { createValidator, validateOptions } from "../common/validators.ts";
import { getOwnProperty, isRecord, toPlain, zipToRecord } from "../common/values.ts";
import { CoefficientLayout } from "../design/coefficient-layout.ts";
import type { Design } from "../design/design.ts";
import type { DesignSpec } from "../design/design-spec.ts";
import { copySample } from "../design/sample.ts";
import type { Choice, SelectResult } from "../engine/jobs.ts";
import { FAMILIES, type Measure } from "../family/families.ts";
import type { Model } from "../model/model.ts";
import { type ByCriterion, CRITERION_SPECS, type Criterion } from "../report/criteria.ts";
import { formatEffects } from "../report/effect-table.ts";
import { summarizeSelection } from "../report/selection.ts";
import type { ModelTerm } from "../terms/terms.ts";
import {
  type CriteriaOptions,
  listRequiredCriteria,
  resolveCrossValidation,
} from "./criteria-options.ts";
import { listLimits, type PenaltyOptions, removeConstantTerms } from "./design-job.ts";
import { addCoreTerms } from "./evidence.ts";
import { listModelTerms } from "./fit.ts";
import { Path } from "./path.ts";
import { describeDesign, type ReportContext, ReportedFit } from "./reported-fit.ts";

export interface PathEvent {
  lambda: number;
  term: string;
  change: "enter" | "leave";
}

export interface CrossValidation {
  measure: Measure;
  /** glmnet's grid. */
  lambda: Float64Array;
  /** The measure on the held-out rows, averaged over folds and repeats. */
  mean: Float64Array;
  standardError: Float64Array;
  /** The two λ that each repeat chose. */
  repeats: { cvMin: number; cv1se: number }[];
}

interface SelectionState {
  spec: DesignSpec;
  choices: Choice[];
  /** The curves and products in the model of bayesFactor. */
  derivedTerms: ModelTerm[];
  isDispersionGiven: boolean;
  limits: ReturnType<typeof listLimits>;
  report?: ReportContext;
}

/** The core minimizes a loss, which for the AUC and the concordance is 1 less the measure. */
function toCrossValidation(
  { loss, ...curve }: NonNullable<SelectResult["cv"]>,
  measure: Measure,
): CrossValidation {
  const isScore = measure === "auc" || measure === "concordance";
  return { ...curve, measure, mean: isScore ? loss.map((value) => 1 - value) : loss };
}

function listTermsNotIn(model: Model, other: Model): string[] {
  return Object.keys(model.coefficients).filter((term) => !Object.hasOwn(other.coefficients, term));
}

/** The path takes terms one by one, so its models can hold an interaction without its main effects. */
function diagnoseMissingMainEffects({ variables }: Design, terms: ModelTerm[]): Diagnostic[] {
  const chosen = new Set(terms.map(({ variable }) => variable));
  const isAbsent = (index: number): boolean => !chosen.has(variables[index].name);
  const names = variables
    .filter(({ name, parents }) => parents?.some(isAbsent) && chosen.has(name))
    .map(({ name }) => name);
  if (names.length === 0) return [];
  const message = `The model has ${quoteAll(names)} without all the main effects, so it depends on the columns' origins and reference levels. To keep them, set the option criterion to "bayesFactor", or force them.`;
  return [{ code: "MISSING_MAIN_EFFECT", message }];
}

function createUnknownCriterionError(fit: Selection, criterion: string): RiataError {
  const requires = getOwnProperty(CRITERION_SPECS, criterion)?.requires;
  let reason = suggestName(String(criterion), fit.criteria);
  if (requires === "cv" && !fit.cv) reason = "It needs the option cv.";
  if (requires === "lasso" && fit.l1Ratio < 1) {
    reason =
      "It needs l1Ratio 1: CML and FBC assume the lasso's Laplace prior, and bayesFactor would undo the elastic net's grouping.";
  }
  if (requires === "lasso" && fit.l1Ratio === 1 && criterion !== "bayesFactor")
    reason += " CML and FBC assume the lasso's Laplace prior, which has neither groups nor limits.";
  if (requires === "lasso" && fit.l1Ratio === 1 && fit.classes && criterion !== "bayesFactor")
    reason =
      "CML and FBC assume the lasso's Laplace prior, and a multinomial path is a group lasso.";
  const message = `This fit has no criterion ${formatValue(criterion)}. ${reason}`;
  return new RiataError("INVALID_OPTION", message);
}

/** The path, and the model that each criterion selects. */
export class Selection extends ReportedFit {
  readonly terms: string[];
  /** The candidate and forced variables. */
  readonly variables: string[];
  readonly criteria: Criterion[];
  /** The criterion of `model()`. */
  readonly criterion: Criterion;
  readonly l1Ratio: number;
  readonly dispersion: number;
  readonly cv: CrossValidation | undefined;
  readonly path: Path;
  readonly events: PathEvent[];
  /** One value for each `path.lambda`; lower is better. Infinity where that λ is no candidate. */
  readonly scores: ByCriterion<Float64Array>;
  /** How the model of bayesFactor differs from the path's at its `lambda`, by term. */
  readonly climb: { added: string[]; dropped: string[] } | undefined;
  /** @internal */
  declare private readonly getState: () => SelectionState;

  /** @internal */
  constructor(design: Design, result: SelectResult, options: CriteriaOptions & PenaltyOptions) {
    super(design, result);
    const { choices } = result;
    const { spec, indexMap } = removeConstantTerms(design, result.path, choices);
    const isDispersionGiven = options.dispersion !== undefined;
    const emptyLayout = new CoefficientLayout(0, this.classes?.length);
    const derivedEntries = result.evidence.derivedTerms.map(({ coefficients }) => coefficients);
    const derivedTerms = listModelTerms(
      addCoreTerms(design, result.evidence).spec.terms.slice(design.spec.terms.length),
      new CoefficientLayout(derivedEntries.length, this.classes?.length).split(
        emptyLayout.appendTerms(emptyLayout.createVector(), derivedEntries),
      ),
    );
    attachState<SelectionState>(this, {
      spec,
      choices,
      derivedTerms,
      isDispersionGiven,
      limits: listLimits(spec.terms, options),
    });
    this.terms = spec.terms.map(({ name }) => name);
    this.variables = [...new Set(spec.terms.map(({ variable }) => variable))];
    this.criteria = choices.map((choice) => choice.criterion as Criterion);
    this.criterion = listRequiredCriteria(options)[0];
    this.l1Ratio = options.l1Ratio ?? 1;
    const measure = resolveCrossValidation(options)?.measure ?? FAMILIES[this.family].measures[0];
    this.cv = result.cv && toCrossValidation(result.cv, measure);
    this.dispersion = result.dispersion;
    this.path = new Path(result.path, this);
    this.events = result.events
      .filter(({ term }) => term % emptyLayout.predictorCount === 0)
      .map(({ lambda, term, enters }) => ({
        lambda,
        term: this.terms[emptyLayout.getTerm(indexMap[term])],
        change: enters ? "enter" : "leave",
      }));
    this.scores = zipToRecord(
      this.criteria,
      choices.map(({ scores }) => scores),
    );
    if (this.criteria.includes("bayesFactor")) {
      const end = this.model("bayesFactor");
      const start = this.model({ lambda: end.lambda });
      this.climb = { added: listTermsNotIn(end, start), dropped: listTermsNotIn(start, end) };
    }
    const model = this.model();
    const saved = model.toJSON();
    (this.diagnostics as Diagnostic[]).push(...diagnoseMissingMainEffects(design, saved.terms));
    this.getState().report = {
      ...describeDesign(design),
      model,
      terms: saved.terms,
      sample: copySample(design.sample, saved),
    };
  }

  /** The model that a criterion selects, or the solution at any λ that the path covers. */
  model(which: Criterion | { lambda: number } = this.criterion): Model {
    const { spec, choices, derivedTerms, limits = [] } = this.getState();
    const penalizedEstimator = this.l1Ratio < 1 ? "elasticNet" : "lasso";
    if (isRecord(which)) {
      const minLambda = this.path.lambda[this.path.lambda.length - 1];
      const validateLambda = createValidator(
        `a finite number from ${formatNumber(minLambda, 6)}, where the path ends`,
        (value) => Number.isFinite(value) && Number(value) >= minLambda,
      );
      validateOptions(which, { lambda: validateLambda }, ["lambda"]);
      const coefficients = this.path.interpolate(which.lambda);
      // Interpolation can overshoot a limit by its error.
      for (const [j, [lower, upper]] of limits.entries())
        coefficients.slopes[j] = Math.min(Math.max(coefficients.slopes[j], lower), upper);
      return this.createModel(spec, coefficients, penalizedEstimator, which.lambda);
    }
    const choice = choices.find(({ criterion }) => criterion === which);
    if (!choice) throw createUnknownCriterionError(this, which);
    const coefficients = new CoefficientLayout(spec.terms.length, this.classes?.length).toDense(
      choice,
    );
    return which === "bayesFactor"
      ? this.createModel(spec, coefficients, "refit", choice.lambda, derivedTerms)
      : this.createModel(spec, coefficients, penalizedEstimator, choice.lambda);
  }

  /** Variables by criteria, and the effects in the default model. */
  summary(): string {
    return summarizeSelection(
      this,
      formatEffects(this.listEffects(), this.listIntercepts()),
      this.getState().isDispersionGiven,
    );
  }

  override toJSON(): Record<string, unknown> {
    const models = this.criteria.map((criterion) => this.model(criterion));
    return { ...super.toJSON(), models: toPlain(zipToRecord(this.criteria, models)) };
  }
}
