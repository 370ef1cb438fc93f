// The rows of a table of effects. Each is a contrast: a linear combination of coefficients.
import { formatList } from "../common/format.ts";
import { getOwnProperty } from "../common/values.ts";
import type { DesignSpec } from "../design/design-spec.ts";
import { FAMILIES } from "../family/families.ts";
import type { Model } from "../model/model.ts";
import { formatLevel, formatLevelName } from "../terms/categorical.ts";
import type { Sample } from "../terms/term-encoder.ts";
import { encodeTerm, listSourceColumns, type Term, type TermSpec } from "../terms/terms.ts";
import { INTERCEPT_NAME } from "./coefficients.ts";
import {
  type Contrast,
  chooseStep,
  countLevels,
  countNonzeroRows,
  createContrasts,
  findRange,
  formatValueOfColumn,
  spaceEvenly,
  type Weights,
} from "./contrasts.ts";

/** What is known of a contrast's error. Each field is present where it is valid. */
export interface Uncertainty {
  lower?: number;
  upper?: number;
  /** The interval's coverage, such as 0.95. */
  intervalLevel?: number;
  standardError?: number;
  pValue?: number;
}

export interface Effect extends Uncertainty {
  variable: string;
  /** Names the row: `age`, `region=North` or `age:dose`. */
  term: string;
  /** For multinomial: the row is an effect on the odds of `class` against `referenceClass`. */
  class?: string;
  referenceClass?: string;
  /** Of a categorical variable. The row whose `level` is its `reference` has the estimate 0. */
  level?: string;
  reference?: string;
  /** The number of observations of the level. */
  rowCount?: number;
  /** Of a numeric term: a round step near its standard deviation. */
  unit?: number;
  /** Of a curve: its row is the change from one value to the other, usually the quartiles. */
  from?: number;
  to?: number;
  /** Of a curve: false if it both rises and falls, so that one number understates it. */
  isMonotonic?: boolean;
  /** Of a variable in an interaction: where this effect holds, such as "dose = 0". */
  condition?: string;
  /** On the scale of the link, and per 1 of a numeric term. It is infinite under separation. */
  estimate: number;
  /** exp(estimate × unit), where the link makes that a ratio, and its interval. */
  ratio?: number;
  ratioLower?: number;
  ratioUpper?: number;
  /** Such as "odds ratio". */
  ratioName?: string;
  /** Of a posterior: the probability that the variable is in the model. */
  inclusion?: number;
  /** Of `fitModel`: that of the Wald test of all the variable's terms together. */
  variablePValue?: number;
}

/** What effects need of a result. */
export interface EffectContext {
  model: Model;
  /** The terms that effects are reported for. Contrasts index them. */
  terms: readonly Term[];
  /** For multinomial: the class that the others are compared with. */
  referenceClass?: string;
  levels: DesignSpec["levels"];
  /** By categorical column. */
  referenceLevels: ReadonlyMap<string, string | null | undefined>;
  sample: Sample;
  /** The fields that depend on which terms a row is made of, and not on its contrast. */
  describeTerms?(terms: Term[]): Partial<Effect>;
  /** Whether a curve term is more likely absent than not. */
  isImprobable?(term: Term): boolean;
  /** Replaces the contrast's value: infinite under separation, and undefined if it is aliased. */
  adjustEstimate?(estimate: number, contrast: Contrast): number | undefined;
}

/** The only linear predictor, or the log odds of one class against the reference class. */
export interface Predictor extends EffectContext, Pick<Contrast, "classIndices"> {
  /** The fields that name the two classes. */
  classFields: Pick<Effect, "class" | "referenceClass">;
  intercept: number;
  getSlope(term: Term): number;
}

export interface EffectContrast extends Contrast {
  effect: Effect;
}

interface Row {
  fields: Omit<Effect, "estimate" | "variable">;
  weights: Weights;
}

const QUARTILES = 0.25;
const MONOTONICITY_TAIL = 0.05;
const MONOTONICITY_POINT_COUNT = 25;

export function listPredictors(context: EffectContext): Predictor[] {
  const { model, referenceClass = "" } = context;
  const { classes, classIntercepts = {}, classCoefficients = {} } = model;
  const readSlope = (coefficients: Record<string, number>, { name }: Term): number =>
    getOwnProperty(coefficients, name) ?? 0;
  if (!classes) {
    const getSlope = (term: Term): number => readSlope(model.coefficients, term);
    return [{ ...context, classFields: {}, intercept: model.intercept, getSlope }];
  }
  return classes
    .filter((name) => name !== referenceClass)
    .map((name) => ({
      ...context,
      classIndices: [classes.indexOf(name), classes.indexOf(referenceClass)],
      classFields: { class: name, referenceClass },
      intercept: classIntercepts[name] - classIntercepts[referenceClass],
      getSlope: (term) =>
        readSlope(classCoefficients[name], term) -
        readSlope(classCoefficients[referenceClass], term),
    }));
}

/** A row for each predictor's intercept. It has none if the family's only centers the predictor. */
export function listIntercepts(context: EffectContext): Effect[] {
  if (!FAMILIES[context.model.family].hasIntercept) return [];
  return listPredictors(context).map(({ classFields, intercept }) => ({
    variable: INTERCEPT_NAME,
    term: INTERCEPT_NAME,
    ...classFields,
    estimate: intercept,
  }));
}

function evaluateContrast({ terms, getSlope }: Predictor, weights: Weights): number {
  return weights.reduce((sum, [j, weight]) => sum + weight * getSlope(terms[j]), 0);
}

export function estimateContrast(predictor: Predictor, weights: Weights): number | undefined {
  const { adjustEstimate, classIndices } = predictor;
  const value = evaluateContrast(predictor, weights);
  return adjustEstimate ? adjustEstimate(value, { weights, classIndices }) : value;
}

export function getRatioName({ family, link }: Pick<Model, "family" | "link">): string | undefined {
  return FAMILIES[family].labels.ratios[link];
}

export function getLevels(
  { levels }: EffectContext,
  column: string,
): (string | null)[] | undefined {
  return levels.find(({ variable }) => variable === column)?.levels;
}

/** The option `reference`, or else the first level. */
export function getReferenceLevel(context: EffectContext, column: string): string | null {
  const level = context.referenceLevels.get(column);
  return level === undefined ? (getLevels(context, column)?.[0] ?? null) : level;
}

function listLevelRows(context: EffectContext, column: string, indices: number[]): Row[] {
  const { terms, sample } = context;
  const termIndices = new Map(
    indices.map((j) => [(terms[j] as { level?: string | null }).level, j]),
  );
  const reference = getReferenceLevel(context, column);
  const counts = countLevels(sample, column);
  const weigh = (level: string | null, weight: number): Weights => {
    const j = termIndices.get(level);
    return j === undefined ? [] : [[j, weight]];
  };
  const others = getLevels(context, column)?.filter((level) => level !== reference) ?? [];
  return [reference, ...others].map((level) => ({
    fields: {
      term: formatLevelName(column, level),
      level: formatLevel(level),
      reference: formatLevel(reference),
      rowCount: counts.get(level),
    },
    weights: level === reference ? [] : [...weigh(level, 1), ...weigh(reference, -1)],
  }));
}

function createCurveRow(context: Predictor, column: string, indices: number[]): Row {
  const { terms, sample } = context;
  const [from, to] = findRange(sample, column, QUARTILES);
  const grid = spaceEvenly(findRange(sample, column, MONOTONICITY_TAIL), MONOTONICITY_POINT_COUNT);
  const [weights, ...gridWeights] = createContrasts(terms, indices, column, from, [to, ...grid]);
  const heights = gridWeights.map((point) => evaluateContrast(context, point));
  const steps = heights.slice(1).map((height, i) => height - heights[i]);
  const isMonotonic = steps.every((step) => step >= 0) || steps.every((step) => step <= 0);
  return { fields: { term: column, from, to, isMonotonic }, weights };
}

/** The mean slope between the quartiles, for a variable whose curve terms are improbable. */
function createMeanSlopeRow(
  { terms, sample }: EffectContext,
  column: string,
  indices: number[],
): Row {
  const [from, to] = findRange(sample, column, QUARTILES);
  const [weights] = createContrasts(terms, indices, column, from, [to]);
  const unit = chooseStep(encodeTerm(terms[indices[0]], sample), sample.weights);
  return {
    fields: { term: column, unit },
    weights: weights.map(([j, weight]) => [j, weight / (to - from)]),
  };
}

const isLinear = (term: TermSpec): boolean =>
  term.type === "numeric" || (term.type === "function" && term.lower === null);

function listNumericRows(context: Predictor, column: string, indices: number[]): Row[] {
  const { terms, sample } = context;
  const continuous = indices.filter((j) => terms[j].type !== "missingCode");
  const rows: Row[] = [];
  if (continuous.length === 1 && isLinear(terms[continuous[0]])) {
    const [j] = continuous;
    const unit = chooseStep(encodeTerm(terms[j], sample), sample.weights);
    rows.push({ fields: { term: terms[j].name, unit }, weights: [[j, 1]] });
  } else if (continuous.length > 0) {
    const isCurved = continuous.some(
      (j) => terms[j].type !== "numeric" && !context.isImprobable?.(terms[j]),
    );
    rows.push((isCurved ? createCurveRow : createMeanSlopeRow)(context, column, continuous));
  }
  for (const j of indices) {
    const term = terms[j];
    if (term.type !== "missingCode") continue;
    const rowCount = countNonzeroRows(sample, encodeTerm(term, sample));
    const fields = { term: term.name, level: String(term.code), reference: "its mean", rowCount };
    rows.push({ fields, weights: [[j, 1]] });
  }
  return rows;
}

/** The factors of a product of any depth, with the center that is subtracted from each. */
function listFactors(spec: TermSpec, center = 0): { spec: TermSpec; center: number }[] {
  if (spec.type !== "product") return [{ spec, center }];
  return spec.inputs.flatMap((input, i) => listFactors(input as TermSpec, spec.centers[i]));
}

function createProductRow({ terms, sample }: EffectContext, j: number): Row {
  const numeric = listFactors(terms[j]).filter(({ spec }) => spec.type !== "categorical");
  const steps = numeric.map(({ spec }) => chooseStep(encodeTerm(spec, sample), sample.weights));
  const size =
    numeric.length > 0
      ? { unit: Number(steps.reduce((a, b) => a * b).toPrecision(12)) }
      : { rowCount: countNonzeroRows(sample, encodeTerm(terms[j], sample)) };
  return { fields: { term: terms[j].name, ...size }, weights: [[j, 1]] };
}

/** Where the `products`, which all read `column`, are 0 whatever its value. */
function describeCondition(context: EffectContext, column: string, products: Term[]): string {
  const partners = products.flatMap((product) =>
    listFactors(product)
      .map((factor) => ({ ...factor, product, column: listSourceColumns([factor.spec])[0] }))
      .filter((factor) => factor.column !== column),
  );
  const clauses = partners.map(({ spec, center, product, column: partnerColumn }) => {
    if (isLinear(spec)) return `${spec.name} = ${formatValueOfColumn(center)}`;
    const usedLevels = new Set(
      partners.flatMap((other) =>
        other.column === partnerColumn && other.spec.type === "categorical"
          ? [other.spec.level]
          : [],
      ),
    );
    const levels =
      getLevels(context, partnerColumn)?.filter((level) => !usedLevels.has(level)) ?? [];
    return levels.length > 0
      ? `${partnerColumn} = ${formatList(levels.map(formatLevel), 3, "or")}`
      : `${product.variable} = 0`;
  });
  return [...new Set(clauses)].join(", ");
}

/** The main effects by source column, and then the interactions. */
function listPredictorContrasts(context: Predictor): EffectContrast[] {
  const { terms, classFields, classIndices } = context;
  const indices = [...terms.keys()];
  const productIndices = indices.filter(
    (j) => terms[j].type === "product" && estimateContrast(context, [[j, 1]]) !== undefined,
  );
  const mainIndices = Map.groupBy(
    indices.filter((j) => terms[j].type !== "product"),
    (j) => listSourceColumns([terms[j]])[0],
  );
  const complete = (rows: Row[], variable: string, rowTerms: Term[], condition?: string) => {
    const shared = { ...(condition && { condition }), ...context.describeTerms?.(rowTerms) };
    return rows.flatMap(({ fields, weights }): EffectContrast[] => {
      const estimate = estimateContrast(context, weights);
      if (estimate === undefined) return [];
      return [
        {
          effect: { variable, ...fields, ...classFields, estimate, ...shared },
          weights,
          classIndices,
        },
      ];
    });
  };
  const mainEffects = Array.from(mainIndices, ([column, own]) => {
    const listRows = terms[own[0]].type === "categorical" ? listLevelRows : listNumericRows;
    const products = productIndices
      .map((j) => terms[j])
      .filter((product) => listSourceColumns([product]).includes(column));
    const condition = describeCondition(context, column, products);
    const ownTerms = own.map((j) => terms[j]);
    return complete(listRows(context, column, own), column, ownTerms, condition);
  });
  const interactions = productIndices.map((j) =>
    complete([createProductRow(context, j)], terms[j].variable, [terms[j]]),
  );
  return [...mainEffects, ...interactions].flat();
}

export function listContrasts(context: EffectContext): EffectContrast[] {
  return listPredictors(context).flatMap(listPredictorContrasts);
}

/** Adds each row's uncertainty, if it is given, and its ratio. */
export function completeEffects(
  { model }: EffectContext,
  contrasts: EffectContrast[],
  uncertainties?: Uncertainty[],
): Effect[] {
  const ratioName = getRatioName(model);
  return contrasts.map(({ effect, weights }, i) => {
    const row: Effect = { ...effect, ...(weights.length > 0 && uncertainties?.[i]) };
    if (!ratioName) return row;
    const toRatio = (value: number): number => Math.exp(value * (row.unit ?? 1));
    const { estimate, lower, upper } = row;
    const hasInterval = lower !== undefined && upper !== undefined;
    return {
      ...row,
      ratio: toRatio(estimate),
      ...(hasInterval && { ratioLower: toRatio(lower), ratioUpper: toRatio(upper) }),
      ratioName,
    };
  });
}

export const isReferenceRow = ({ level, reference }: Effect): boolean =>
  level !== undefined && level === reference;
