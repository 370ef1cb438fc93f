// Credible intervals of a posterior's coefficients and predictions.
import { RiataError } from "../common/errors.ts";
import { checkSize } from "../common/size.ts";
import {
  acceptAnyValue,
  createEnumValidator,
  type Validators,
  validateNumber,
  validateOptions,
} from "../common/validators.ts";
import { getOwnProperty, zipToRecord } from "../common/values.ts";
import { CoefficientLayout } from "../design/coefficient-layout.ts";
import { type DesignSpec, subsetDesignSpec } from "../design/design-spec.ts";
import { NO_MATRIX } from "../design/matrix.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { type Job, runJob } from "../engine/run.ts";
import { FAMILIES } from "../family/families.ts";
import { createClassPredictionError } from "../family/multinomial.ts";
import {
  createOverflowError,
  type Model,
  PREDICT_VALIDATORS,
  type PredictOptions,
} from "../model/model.ts";
import { NewRowReader } from "../model/new-rows.ts";
import { formatClassTermName, INTERCEPT_NAME } from "../report/coefficients.ts";
import type { Weights } from "../report/contrasts.ts";
import type { Uncertainty } from "../report/effects.ts";
import type { Data } from "../table/objects.ts";
import { encodeTerm } from "../terms/terms.ts";
import { LinearCombinations } from "./linear-combinations.ts";
import { DEFAULT_LEVEL } from "./reported-fit.ts";
import { RUN_VALIDATORS } from "./shared-options.ts";

export interface Interval {
  estimate: number;
  lower: number;
  upper: number;
}

export interface IntervalOptions extends PredictOptions, RunOptions {
  /** By default 0.95. */
  level?: number;
  /** New rows, for intervals of their predictions. */
  data?: Data;
  /** What a prediction's interval covers. By default a new observation for gaussian, else the mean. */
  covers?: "observation" | "mean";
}

/** What intervals need of a posterior. */
export interface IntervalContext {
  /** The posterior's own job, which is run again for the mixture of coefficients. */
  job: Omit<Job, "kind">;
  spec: DesignSpec;
  averageModel: Model;
  dispersion: number;
  /** By term, for the terms that the posterior reports. */
  coefficients: Record<string, number>;
  /** By categorical variable, the index of its reference level's term, where it has one. */
  referenceTerms: Map<string, number>;
}

const VALIDATORS: Validators<IntervalOptions> = {
  ...RUN_VALIDATORS,
  ...PREDICT_VALIDATORS,
  level: validateNumber,
  data: acceptAnyValue,
  covers: createEnumValidator(["observation", "mean"]),
};

/** Returns the lower and upper bounds of each interval in turn. */
function runIntervalJob(
  { job }: IntervalContext,
  options: IntervalOptions,
  combinations: LinearCombinations,
  addsNoise: boolean,
): Promise<Float64Array> {
  const { level, seed } = options;
  const request = {
    ...job.request,
    ...(seed !== undefined && { seed }),
    level,
    addsNoise,
    ...combinations.toRequest(),
  };
  const milliseconds = job.milliseconds + 30 + 0.02 * combinations.rowCount;
  return runJob({ ...job, kind: "intervals", request, milliseconds }, new ProgressMonitor(options));
}

/** The indices of `contrasts` are those of the CoefficientLayout. */
export async function computeContrastIntervals(
  context: IntervalContext,
  contrasts: Weights[],
  options: IntervalOptions,
): Promise<Uncertainty[]> {
  const combinations = new LinearCombinations();
  for (const weights of contrasts) {
    for (const [j, weight] of weights) combinations.add(j, weight);
    combinations.endRow();
  }
  const bounds = await runIntervalJob(context, options, combinations, false);
  const { level: intervalLevel = DEFAULT_LEVEL } = options;
  return contrasts.map((_, i) => ({
    lower: bounds[2 * i],
    upper: bounds[2 * i + 1],
    intervalLevel,
  }));
}

/** `limits` are those of each row's log mean. */
function computeCountBounds(
  { job, dispersion, averageModel: { theta } }: IntervalContext,
  limits: Float64Array,
  { level = DEFAULT_LEVEL, signal }: IntervalOptions,
): Promise<Float64Array> {
  const request = { limits, level, dispersion, theta };
  const milliseconds = 2e-3 * limits.length;
  return runJob(
    { ...job, kind: "countIntervals", request, matrix: NO_MATRIX, milliseconds },
    new ProgressMonitor({ signal }),
  );
}

async function computeCoefficientIntervals(
  context: IntervalContext,
  options: IntervalOptions,
): Promise<Record<string, Interval>> {
  const { spec, coefficients, referenceTerms, averageModel } = context;
  const { family, classes, classIntercepts, classCoefficients } = averageModel;
  const layout = new CoefficientLayout(spec.terms.length, classes?.length);
  const names: string[] = [];
  const estimates: number[] = [];
  const combinations = new LinearCombinations();
  for (const [classIndex, className] of (classes ?? [""]).entries()) {
    const addRow = (name: string, estimate: number, signedTerms: [number, number][]): void => {
      names.push(classes ? formatClassTermName(className, name) : name);
      estimates.push(estimate);
      for (const [j, sign] of signedTerms) {
        for (const [index, weight] of layout.listEntries(j, classIndex))
          combinations.add(index, sign * weight);
      }
      combinations.endRow();
    };
    if (FAMILIES[family].hasIntercept) {
      // The core's mixture has a term for each reference level, which the intercept absorbs.
      const terms = [layout.termCount, ...referenceTerms.values()];
      const intercept = classIntercepts?.[className] ?? averageModel.intercept;
      addRow(
        INTERCEPT_NAME,
        intercept,
        terms.map((j) => [j, 1]),
      );
    }
    const slopes = classCoefficients?.[className] ?? coefficients;
    for (const [j, term] of spec.terms.entries()) {
      if (!Object.hasOwn(coefficients, term.name)) continue;
      const signedTerms: [number, number][] = [[j, 1]];
      const reference = term.type === "categorical" ? referenceTerms.get(term.variable) : undefined;
      if (reference !== undefined) signedTerms.push([reference, -1]);
      addRow(term.name, getOwnProperty(slopes, term.name) ?? 0, signedTerms);
    }
  }
  const bounds = await runIntervalJob(context, options, combinations, false);
  return zipToRecord(
    names,
    estimates.map((estimate, i) => ({ estimate, lower: bounds[2 * i], upper: bounds[2 * i + 1] })),
  );
}

async function computePredictionIntervals(
  context: IntervalContext,
  data: Data,
  options: IntervalOptions,
  coversObservation: boolean,
): Promise<Interval[]> {
  const { spec, coefficients, referenceTerms, averageModel } = context;
  if (averageModel.classes) throw createClassPredictionError("a row has no single interval");
  const { scale, onInvalid, offset, exposure, missingValues, sparse } = options;
  const estimates = averageModel.predict(data, {
    scale,
    onInvalid,
    offset,
    exposure,
    missingValues,
    sparse,
  });
  const rowCount = estimates.length;
  if (rowCount === 0) return [];
  checkSize(rowCount, spec.terms.length, { remedy: "Request fewer rows at a time." });

  const reportedTerms = new Set(
    spec.terms.filter(
      ({ name, variable }) => Object.hasOwn(coefficients, name) || referenceTerms.has(variable),
    ),
  );
  const reader = new NewRowReader(subsetDesignSpec(spec, [...reportedTerms]));
  const newRows = reader.read(data, options);
  const invalidRows = reader.applyInvalidPolicy(newRows, onInvalid);
  for (const [row, estimate] of estimates.entries())
    if (Number.isNaN(estimate)) invalidRows.add(row);
  const columns = spec.terms.map((term) => {
    if (!reportedTerms.has(term)) return undefined;
    const values = encodeTerm(term, newRows.source, new Float64Array(rowCount));
    for (const row of invalidRows) values[row] = term.fill;
    return values;
  });
  const { family, link } = averageModel;
  // Without an intercept, a prediction is a contrast with the average fitted row.
  const { hasIntercept } = FAMILIES[family];
  const combinations = new LinearCombinations();
  for (let row = 0; row < rowCount; row++) {
    for (const [j, column] of columns.entries())
      if (column) combinations.add(j, column[row] - (hasIntercept ? 0 : spec.terms[j].fill));
    if (hasIntercept) combinations.add(spec.terms.length, 1);
    combinations.endRow();
  }

  const coversCount = coversObservation && FAMILIES[family].isCount === true;
  const etaBounds = await runIntervalJob(
    context,
    options,
    combinations,
    coversObservation && !coversCount,
  );
  const meanOffset = hasIntercept ? 0 : (spec.offset?.fill ?? 0);
  for (let i = 0; i < etaBounds.length; i++) etaBounds[i] += newRows.offsets[i >> 1] - meanOffset;
  let bounds = scale === "link" ? etaBounds : FAMILIES[family].predict(etaBounds, link);
  for (let row = 0; row < rowCount; row++) {
    if (bounds[2 * row + 1] < Infinity && !invalidRows.has(row)) continue;
    if (onInvalid !== "nan") throw createOverflowError(row);
    invalidRows.add(row);
    etaBounds.fill(0, 2 * row, 2 * row + 2);
  }
  if (coversCount) bounds = await computeCountBounds(context, etaBounds, options);
  return Array.from(estimates, (estimate, row) =>
    invalidRows.has(row)
      ? { estimate: Number.NaN, lower: Number.NaN, upper: Number.NaN }
      : { estimate, lower: bounds[2 * row], upper: bounds[2 * row + 1] },
  );
}

export async function computeIntervals(
  context: IntervalContext,
  options: IntervalOptions,
): Promise<Interval[] | Record<string, Interval>> {
  validateOptions(options, VALIDATORS);
  const { family } = context.averageModel;
  const { hasObservationIntervals, isCount } = FAMILIES[family];
  const { data, covers = hasObservationIntervals && !isCount ? "observation" : "mean" } = options;
  if (covers === "observation" && isCount && options.scale === "link") {
    const message =
      "A new count has no value on the scale of the link. Omit the option scale or covers.";
    throw new RiataError("INVALID_OPTION", message);
  }
  if (covers === "observation" && !hasObservationIntervals) {
    const message = `A ${family} interval covers the mean. Omit the option covers.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  return data === undefined
    ? computeCoefficientIntervals(context, options)
    : computePredictionIntervals(context, data, options, covers === "observation");
}
