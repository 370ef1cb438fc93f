import { RiataError } from "../common/errors.ts";
import { quote, suggestName } from "../common/format.ts";
import { attachState } from "../common/state.ts";
import { validateNames } from "../common/validators.ts";
import { getOwnProperty, zipToRecord } from "../common/values.ts";
import { CoefficientLayout } from "../design/coefficient-layout.ts";
import type { Design } from "../design/design.ts";
import { toNameList } from "../design/options.ts";
import type { ModelSample, PosteriorResult } from "../engine/jobs.ts";
import type { Job } from "../engine/run.ts";
import type { CellIssue } from "../model/cell-issues.ts";
import type { Model, PredictOptions } from "../model/model.ts";
import { toLayoutWeights } from "../report/contrasts.ts";
import { type CredibleSet, LIKELY_PROBABILITY, summarizePosterior } from "../report/posterior.ts";
import type { Data } from "../table/objects.ts";
import type { Term } from "../terms/terms.ts";
import { addCoreTerms } from "./evidence.ts";
import {
  computeContrastIntervals,
  computeIntervals,
  type Interval,
  type IntervalContext,
  type IntervalOptions,
} from "./intervals.ts";
import { describeDesign, type ReportContext, ReportedFit } from "./reported-fit.ts";

export interface ProbableModel {
  variables: string[];
  probability: number;
  /** Against the model with no candidate. */
  logBayesFactor: number;
}

interface PosteriorState extends IntervalContext {
  isDispersionGiven: boolean;
  sample: ModelSample;
  forcedVariables: string[];
  report: ReportContext;
}

/** The probability that the variable of any of `terms` is in the model. It is 1 for a forced one. */
function computeTermInclusion(posterior: Posterior, terms: Term[]): number {
  const [{ type, name, variable }] = terms;
  const productInclusion =
    type === "product" ? getOwnProperty(posterior.derivedInclusion, name) : undefined;
  const variables = new Set(terms.map((term) => term.variable));
  if (variables.size > 1) return posterior.inclusionOf([...variables]);
  return productInclusion ?? getOwnProperty(posterior.regularInclusion, variable) ?? 1;
}

/** The posterior distribution over models. Forced variables count in none of its probabilities. */
export class Posterior extends ReportedFit {
  readonly method: "exact" | "gibbs";
  readonly converged: boolean;
  /** The number of sweeps in each chain; 0 if the method is exact. */
  readonly sweeps: number;
  /** As given, or else estimated: for gaussian from the most probable regular model. */
  readonly dispersion: number;
  /** The candidates. */
  readonly variables: string[];
  /** By variable. When p ≥ n it tends to ½, so show `regularInclusion`. */
  readonly inclusion: Record<string, number>;
  /** The same, given that the model is regular: small enough for the data to identify. */
  readonly regularInclusion: Record<string, number>;
  /** The Monte Carlo error of `regularInclusion`. */
  readonly standardError: Record<string, number>;
  /** The probability of each number of variables, from 0. */
  readonly dimension: Float64Array;
  /** P^S: the probability of the singular models, which are too large for the data to identify. */
  readonly singularProbability: number;
  readonly singularError: number;
  /** The logarithm of the regular models' mean Bayes factor. */
  readonly logC: number;
  /** The most probable model of all. */
  readonly best: string[];
  readonly bestProbability: number;
  /** The variables whose `regularInclusion` is above ½. */
  readonly median: string[];
  /** Up to 100 regular models, the most probable first. */
  readonly models: ProbableModel[];
  /** Sets of variables that substitute for each other, of which one or more is in the model. */
  readonly credibleSets: CredibleSet[];
  /** By term, the regular inclusion probability of each curve and product that was considered. */
  readonly derivedInclusion: Record<string, number>;
  /** Averaged over the regular models, by term. A level's is its contrast with the reference. */
  readonly coefficients: Record<string, number>;
  readonly intercept: number;
  /** @internal */
  declare private readonly getState: () => PosteriorState;

  /** @internal */
  constructor(
    design: Design,
    result: PosteriorResult,
    job: Omit<Job, "kind">,
    isDispersionGiven: boolean,
  ) {
    super(design, result);
    const variables = Array.from(result.variables, (group) => design.variables[group].name);
    const getNames = (indices: Int32Array): string[] => {
      const names: string[] = [];
      for (const index of indices) names.push(variables[index]);
      return names;
    };
    this.method = result.isExact ? "exact" : "gibbs";
    this.converged = result.converged;
    this.sweeps = result.sweeps;
    this.dispersion = result.dispersion;
    this.variables = variables;
    this.inclusion = zipToRecord(variables, result.inclusion);
    this.regularInclusion = zipToRecord(variables, result.regularInclusion);
    this.standardError = zipToRecord(variables, result.standardError);
    this.dimension = result.dimension;
    this.singularProbability = result.singularProbability;
    this.singularError = result.singularError;
    this.logC = result.logC;
    this.best = getNames(result.best.variables);
    this.bestProbability = result.best.probability;
    this.median = variables.filter((_, i) => result.regularInclusion[i] > 0.5);
    this.models = result.models.map((model, i) => ({
      variables: getNames(model.variables),
      probability: model.probability,
      logBayesFactor: result.logFactors[i],
    }));

    this.credibleSets = result.credibleSets.map((set) => ({
      variables: getNames(set.variables),
      probability: set.probability,
    }));

    const { spec, groups, variables: allVariables } = addCoreTerms(design, result.evidence);
    const termCount = design.spec.terms.length;
    const classCount = design.classes?.length;
    const layout = new CoefficientLayout(spec.terms.length, classCount);
    const coefficients = layout.split(
      new CoefficientLayout(termCount, classCount).appendTerms(
        result.coefficients,
        result.evidence.derivedTerms.map((term) => term.coefficients),
      ),
    );
    const { slopes } = coefficients;
    this.derivedInclusion = zipToRecord(
      spec.terms.slice(termCount).map(({ name }) => name),
      result.derivedInclusion,
    );
    const averageModel = this.createModel(spec, coefficients, "average", 0);
    const reportedVariables = new Set([
      ...variables,
      ...spec.terms.filter((_, j) => slopes[j] !== 0).map(({ variable }) => variable),
    ]);
    const effectIndices = [...spec.terms.keys()].filter((j) =>
      reportedVariables.has(spec.terms[j].variable),
    );
    const referenceTerms = new Map<string, number>();
    const reported: [string, number][] = [];
    for (const [j, term] of spec.terms.entries()) {
      const isReference =
        term.type === "categorical" &&
        term.level === allVariables[groups[j]].referenceLevel &&
        slopes[j] === 0;
      if (isReference) referenceTerms.set(term.variable, j);
      else if (j >= termCount || reportedVariables.has(term.variable))
        reported.push([term.name, slopes[j]]);
    }
    this.coefficients = Object.fromEntries(reported);
    this.intercept = averageModel.intercept;
    attachState<PosteriorState>(this, {
      job: { ...job, request: { ...job.request, costs: result.costs, theta: result.theta } },
      ...{ spec, averageModel, referenceTerms, isDispersionGiven },
      coefficients: this.coefficients,
      dispersion: result.dispersion,
      sample: result.sample,
      report: {
        ...describeDesign(design),
        model: averageModel,
        terms: effectIndices.map((j) => spec.terms[j]),
        sample: design.sample,
        describeTerms: (terms) => ({ inclusion: computeTermInclusion(this, terms) }),
        isImprobable: ({ name }) => (getOwnProperty(this.derivedInclusion, name) ?? 1) <= 0.5,
        computeUncertainties: (contrasts, options) =>
          computeContrastIntervals(
            this.getState(),
            contrasts.map((contrast) => toLayoutWeights(layout, contrast, effectIndices)),
            options,
          ),
      },
      forcedVariables: design.variables.filter(({ isForced }) => isForced).map(({ name }) => name),
    });
  }

  /** The probability that at least one of the variables is in the model, given that it is regular. */
  inclusionOf(names: string | readonly string[]): number {
    validateNames(names, "names");
    const { sample, forcedVariables } = this.getState();
    const isNamed = new Uint8Array(this.variables.length);
    let [lowerBound, upperBound] = [0, 0];
    for (const name of new Set(toNameList(names))) {
      const index = this.variables.indexOf(name);
      if (index < 0 && !forcedVariables.includes(name)) {
        const message = `The posterior has no variable ${quote(name)}. ${suggestName(name, this.variables)}`;
        throw new RiataError("UNKNOWN_COLUMN", message, { columns: [name] });
      }
      if (index >= 0) isNamed[index] = 1;
      const probability = index < 0 ? 1 : this.regularInclusion[name];
      lowerBound = Math.max(lowerBound, probability);
      upperBound += probability;
    }
    let estimate = 0;
    for (let i = 0; i < sample.weights.length; i++) {
      const model = sample.variables.subarray(sample.offsets[i], sample.offsets[i + 1]);
      if (model.some((index) => isNamed[index])) estimate += sample.weights[i];
    }
    return Math.max(lowerBound, Math.min(estimate, upperBound, 1));
  }

  /** The averaged coefficients as a model, which can be saved. */
  model(): Model {
    return this.getState().averageModel;
  }

  /** Predictions whose linear predictor is averaged over the regular models. */
  predict(data: Data, options?: PredictOptions): Float64Array {
    return this.model().predict(data, options);
  }

  /** Lists every missing or invalid cell that `predict` would read, in order of row. */
  checkRows(data: Data, options?: PredictOptions): CellIssue[] {
    return this.model().checkRows(data, options);
  }

  /** Central intervals for each term's coefficient and the "(intercept)", or for each row of `data`. */
  intervals(options: IntervalOptions & { data: Data }): Promise<Interval[]>;
  intervals(options?: IntervalOptions): Promise<Record<string, Interval>>;
  intervals(options: IntervalOptions = {}): Promise<Interval[] | Record<string, Interval>> {
    return computeIntervals(this.getState(), options);
  }

  /** The inclusion probabilities, the effects of the likely variables and the most probable models. */
  summary(): string {
    const effects = this.listEffects(
      (term) => computeTermInclusion(this, [term]) >= LIKELY_PROBABILITY,
    );
    return summarizePosterior(this, effects, this.getState().isDispersionGiven);
  }
}
