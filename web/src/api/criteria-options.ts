// The options that determine how models are chosen, for select, bootstrap and simulate.
import {
  createArrayValidator,
  createEnumValidator,
  createIntegerValidator,
  createObjectValidator,
  createUnionValidator,
  createValidator,
  type Validators,
  validateBoolean,
  validateNumber,
} from "../common/validators.ts";
import { isList } from "../common/values.ts";
import type { EvidenceOptions } from "../design/options.ts";
import type { RunOptions } from "../engine/progress-monitor.ts";
import type { Dimensions } from "../family/cost.ts";
import { type Family, MEASURES, type Measure } from "../family/families.ts";
import { CRITERIA, CRITERION_SPECS, type Criterion } from "../report/criteria.ts";
import { estimateGridTime, estimateHomotopyTime } from "./cost.ts";

export interface CrossValidationOptions {
  /** By default 10. */
  folds?: number;
  repeats?: number;
  /** A label for each row of the data. Rows with the same label are held out together. */
  foldIds?: ArrayLike<number | string>;
  /** By default deviance. "class" is for binomial and multinomial, "auc" for binomial, and "concordance" for cox. */
  measure?: Measure;
}

/** The options of selection that do not name columns. */
export interface CriteriaOptions
  extends Pick<EvidenceOptions, "classical" | "nonlinear" | "interactions"> {
  /** That of `model()` and the summary. By default bayesFactor, or cvMin with `l1Ratio` below 1. */
  criterion?: Criterion;
  /** Those to compute. By default all that apply. */
  criteria?: readonly Criterion[];
  /** Adds the criteria cvMin and cv1se. */
  cv?: boolean | CrossValidationOptions;
  standardize?: boolean;
  /** The elastic net's mixing parameter, from 0 (ridge) to 1 (the lasso, and the default). */
  l1Ratio?: number;
  /** σ² for gaussian. By default it is estimated, and 1 for binomial. */
  dispersion?: number;
  /** The hyperprior of the fully Bayes criteria. */
  fbc?: { a?: number; b?: number; alpha?: number; beta?: number; r?: number };
  /** The weight of CML's penalty for the number of models searched. */
  cmlGamma?: number;
  /** The weight of EBIC's penalty for the number of models searched. */
  ebicGamma?: number;
}

export const CV_VALIDATORS: Validators<CrossValidationOptions> = {
  folds: createIntegerValidator(2),
  repeats: createIntegerValidator(1, 10_000),
  foldIds: createValidator("an array with a label for each row", isList),
  measure: createEnumValidator(MEASURES),
};

export const CRITERIA_VALIDATORS: Validators<CriteriaOptions> = {
  criterion: createEnumValidator(CRITERIA),
  criteria: createArrayValidator(
    "an array of at least one criterion",
    createEnumValidator(CRITERIA),
    1,
  ),
  cv: createUnionValidator(
    createObjectValidator(CV_VALIDATORS),
    createValidator(
      "true, false or an object such as { folds: 5 }",
      (value) => typeof value === "boolean",
    ),
  ),
  standardize: validateBoolean,
  l1Ratio: validateNumber,
  dispersion: validateNumber,
  fbc: createObjectValidator({
    a: validateNumber,
    b: validateNumber,
    alpha: validateNumber,
    beta: validateNumber,
    r: validateNumber,
  }),
  cmlGamma: validateNumber,
  ebicGamma: validateNumber,
  classical: validateBoolean,
  nonlinear: validateBoolean,
  interactions: validateBoolean,
};

/** The criteria that the options name, or else the default one. The first is that of `model()`. */
export function listRequiredCriteria(options: CriteriaOptions): Criterion[] {
  const { criterion, criteria = [], l1Ratio = 1, cv } = options;
  const named = [...(criterion ? [criterion] : []), ...criteria];
  if (named.length > 0) return named;
  return [l1Ratio >= 1 ? "bayesFactor" : cv === false ? "bic" : "cvMin"];
}

/** Undefined if there is no cross-validation. Naming one of its criteria turns it on. */
export function resolveCrossValidation(
  options: CriteriaOptions,
): CrossValidationOptions | undefined {
  const needsCv = (criterion: Criterion): boolean => CRITERION_SPECS[criterion].requires === "cv";
  const { cv = listRequiredCriteria(options).some(needsCv) } = options;
  return cv === false ? undefined : { ...(cv !== true && cv) };
}

export function countFolds(cv: CrossValidationOptions | undefined): number {
  return cv ? (cv.folds ?? 10) * (cv.repeats ?? 1) : 0;
}

/** Nested options are copied, since a Proxy cannot be sent to a worker. */
export function createCriteriaRequest(options: CriteriaOptions & RunOptions): object {
  const { standardize, l1Ratio, dispersion, fbc, cmlGamma, ebicGamma, seed } = options;
  const { classical, nonlinear, interactions } = options;
  const required = listRequiredCriteria(options);
  return {
    standardize,
    l1Ratio,
    dispersion,
    fbc: fbc && { ...fbc },
    cmlGamma,
    ebicGamma,
    ...{ classical, nonlinear, interactions },
    seed,
    required,
    criteria: options.criteria && required,
    cv: resolveCrossValidation(options),
  };
}

export function estimateSelectTime(
  dimensions: Dimensions,
  family: Family,
  options: CriteriaOptions,
): number {
  const foldCount = countFolds(resolveCrossValidation(options));
  return (
    estimateHomotopyTime(dimensions, family) + foldCount * estimateGridTime(dimensions, family)
  );
}
