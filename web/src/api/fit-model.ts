// The maximum likelihood fit of a prespecified model.
import { attachState } from "../common/state.ts";
import { type Validators, validateOptions } from "../common/validators.ts";
import { toPlainFields, zipToRecord } from "../common/values.ts";
import { CoefficientLayout } from "../design/coefficient-layout.ts";
import { createDesign, type Design } from "../design/design.ts";
import type { DataOptions, EvidenceOptions } from "../design/options.ts";
import { copySample } from "../design/sample.ts";
import type { ModelFitResult } from "../engine/jobs.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { runJob } from "../engine/run.ts";
import { FAMILIES } from "../family/families.ts";
import type { Model } from "../model/model.ts";
import { formatClassTermName, INTERCEPT_NAME } from "../report/coefficients.ts";
import { type Effect, listPredictors } from "../report/effects.ts";
import { type ModelFitReport, summarizeModelFit } from "../report/model-fit.ts";
import type { Data } from "../table/objects.ts";
import { createDesignJob } from "./design-job.ts";
import { createEvidenceRequest } from "./evidence.ts";
import { resolveOptions } from "./formula.ts";
import { describeDesign, type ReportContext, ReportedFit } from "./reported-fit.ts";
import { resolveTimeOrder } from "./select.ts";
import {
  DATA_VALIDATORS,
  EVIDENCE_VALIDATORS,
  RESPONSE_KEYS,
  RUN_VALIDATORS,
} from "./shared-options.ts";
import { WaldInference } from "./wald.ts";

export interface ModelFitOptions
  extends DataOptions,
    Pick<EvidenceOptions, "classical" | "cluster" | "orderBy">,
    RunOptions {}

const { classical, cluster, orderBy } = EVIDENCE_VALIDATORS;
const VALIDATORS: Validators<ModelFitOptions> = {
  ...DATA_VALIDATORS,
  ...RUN_VALIDATORS,
  ...{ classical, cluster, orderBy },
};

const createLayout = ({ spec, classes }: Design): CoefficientLayout =>
  new CoefficientLayout(spec.terms.length, classes?.length);

/** Each predictor's intercept and terms, except the aliased ones. */
function listCoefficients(context: ReportContext, inference: WaldInference) {
  const { terms, model } = context;
  const indices = [...(FAMILIES[model.family].hasIntercept ? [terms.length] : []), ...terms.keys()];
  return listPredictors(context).flatMap(({ classIndices, classFields }) =>
    indices.flatMap((j) => {
      const estimates = inference.estimateContrast({ weights: [[j, 1]], classIndices });
      const name = formatClassTermName(classFields.class, terms[j]?.name ?? INTERCEPT_NAME);
      return estimates ? [{ name, isIntercept: j === terms.length, ...estimates }] : [];
    }),
  );
}

interface ModelFitState {
  report: ReportContext;
  /** Those of `effects()`, for the summary. */
  effects: Effect[];
}

/** A prespecified model, with standard errors and tests. */
export class ModelFit extends ReportedFit {
  readonly variables: string[];
  /** By term; for multinomial by "class: term", against the reference class. An aliased term has none. */
  readonly coefficients: Record<string, number>;
  readonly intercept: number;
  /** By term, and for the "(intercept)". An infinite estimate has none. */
  readonly standardError: Record<string, number>;
  /** What the jackknife leaves out in turn, or "classical" for the model's own variance. */
  readonly errors: ModelFitReport["errors"];
  /** Of the t distribution of the tests and intervals; infinite for the normal distribution. */
  readonly degreesOfFreedom: number;
  readonly deviance: number;
  /** Pearson's estimate: for gaussian, σ². */
  readonly dispersion: number;
  /** @internal */
  declare private readonly getState: () => ModelFitState;

  /** `criticalValue` is that of the default level. @internal */
  constructor(design: Design, result: ModelFitResult, isClassical: boolean, criticalValue: number) {
    super(design, result);
    const { spec, variables, rowGroups } = design;
    const layout = createLayout(design);
    const inference = new WaldInference(result, layout);
    const model = this.createModel(spec, layout.toDense(result), "maximumLikelihood", 0);
    this.variables = variables.map(({ name }) => name);
    this.intercept = model.intercept;
    const groupErrors = rowGroups?.kind === "time" ? "time" : "clusters";
    this.errors = rowGroups ? groupErrors : isClassical ? "classical" : "rows";
    this.degreesOfFreedom = result.degreesOfFreedom;
    this.deviance = result.deviance;
    this.dispersion = result.dispersion;

    const pValues = zipToRecord(this.variables, result.pValues);
    const report: ReportContext = {
      ...describeDesign(design),
      model,
      terms: spec.terms,
      sample: copySample(design.sample, spec),
      describeTerms([{ variable }, ...others]) {
        const isTested =
          others.every((term) => term.variable === variable) && pValues[variable] >= 0;
        return isTested ? { variablePValue: pValues[variable] } : {};
      },
      adjustEstimate: (estimate, contrast) => inference.adjustEstimate(estimate, contrast),
      computeUncertainties: (contrasts, options) =>
        inference.computeUncertainties(contrasts, options),
      getDefaultUncertainties: (contrasts) => inference.computeIntervals(contrasts, criticalValue),
    };
    const entries = listCoefficients(report, inference);
    this.coefficients = Object.fromEntries(
      entries
        .filter(({ isIntercept }) => !isIntercept)
        .map(({ name, estimate }) => [name, estimate]),
    );
    this.standardError = Object.fromEntries(
      entries.flatMap(({ name, standardError }) =>
        standardError === undefined ? [] : [[name, standardError]],
      ),
    );
    attachState<ModelFitState>(this, { report, effects: [] });
  }

  /** Computes the p-values that `summary()` prints. @internal */
  async prepareSummary(): Promise<this> {
    this.getState().effects = await this.effects();
    return this;
  }

  model(): Model {
    return this.getState().report.model;
  }

  /** The table of effects, with 95% intervals. */
  summary(): string {
    return summarizeModelFit(this, this.getState().effects, this.listIntercepts());
  }

  override toJSON(): Record<string, unknown> {
    return {
      ...super.toJSON(),
      ...toPlainFields({ effects: this.getState().effects, model: this.model() }),
    };
  }
}

/** The Newton steps, the QR factorization and the jackknife each cost O(nk²). */
function estimateFitTime({ matrix: { rows, columns }, classes }: Design): number {
  const stackCount = classes?.length ?? 1;
  const size = columns * Math.max(stackCount - 1, 1);
  return 0.3 + 1e-6 * rows * stackCount * (size + 10) * (size + 30);
}

export async function runModelFit(data: Data, given: ModelFitOptions): Promise<ModelFit> {
  validateOptions(given, VALIDATORS, [RESPONSE_KEYS]);
  const monitor = new ProgressMonitor(given);
  const options = { ...(await resolveOptions(data, given)), outliers: "keep" as const };
  const designOptions = { forcesAll: true };
  const unchecked = createDesign(data, options, { ...designOptions, evidence: options });
  const design = await resolveTimeOrder(unchecked, options, designOptions, monitor);
  const milliseconds = estimateFitTime(design);
  const job = createDesignJob(design, {}, createEvidenceRequest(design, options), milliseconds);
  const result = await runJob({ kind: "fitModel", ...job }, monitor, { isLast: false });
  const { criticalValue } = await new WaldInference(result, createLayout(design)).runTests([], {});
  const fit = await new ModelFit(
    design,
    result,
    options.classical ?? false,
    criticalValue,
  ).prepareSummary();
  monitor.finish();
  return fit;
}
