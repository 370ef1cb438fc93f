import { RiataError } from "../common/errors.ts";
import { formatCount } from "../common/format.ts";
import {
  createRecordValidator,
  createUnionValidator,
  type Validators,
  validateNumber,
  validateOptions,
} from "../common/validators.ts";
import type { Design, DesignOptions } from "../design/design.ts";
import type { DataOptions, EvidenceOptions } from "../design/options.ts";
import type { SelectResult } from "../engine/jobs.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { type Job, runJob } from "../engine/run.ts";
import { MISSING_INDEX, toLevelColumn } from "../table/column.ts";
import { type Data, toTable } from "../table/objects.ts";
import type { KnownColumns } from "./column-names.ts";
import {
  CRITERIA_VALIDATORS,
  type CriteriaOptions,
  type CrossValidationOptions,
  countFolds,
  createCriteriaRequest,
  estimateSelectTime,
  resolveCrossValidation,
} from "./criteria-options.ts";
import { createDesignJob, type PenaltyOptions } from "./design-job.ts";
import { confirmTimeOrder, createEvidenceRequest, fitWithoutOutliers } from "./evidence.ts";
import { Selection } from "./selection.ts";
import {
  DATA_VALIDATORS,
  EVIDENCE_VALIDATORS,
  RESPONSE_KEYS,
  RUN_VALIDATORS,
} from "./shared-options.ts";

export interface SelectOptions
  extends DataOptions,
    EvidenceOptions,
    PenaltyOptions,
    CriteriaOptions,
    RunOptions {}

const validateLimits = createUnionValidator(createRecordValidator(validateNumber), validateNumber);

export const SELECT_VALIDATORS: Validators<SelectOptions> = {
  ...DATA_VALIDATORS,
  ...RUN_VALIDATORS,
  ...CRITERIA_VALIDATORS,
  ...EVIDENCE_VALIDATORS,
  penaltyFactors: createRecordValidator(validateNumber),
  lowerLimits: validateLimits,
  upperLimits: validateLimits,
};

/** The fold of each fitted row, from 0 in order of first occurrence. `prefix` starts the options' names. */
export function encodeFoldIds(
  { table, rows }: Design,
  { foldIds = [], folds, repeats }: CrossValidationOptions,
  prefix = "cv.",
): Int32Array {
  if (folds !== undefined || (repeats ?? 1) > 1) {
    const message = `The option ${prefix}foldIds fixes the folds, so omit ${prefix}folds and ${prefix}repeats.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  if (foldIds.length !== table.rowCount) {
    const message = `The option ${prefix}foldIds has ${formatCount(foldIds.length, "label")}, but the data have ${formatCount(table.rowCount, "row")}.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  // A label such as 99 is no missing-value code.
  const { codes } = toLevelColumn(toTable({ foldIds }, { missingValues: [] }).columns[0]);
  const unlabeledRow = rows.find((row) => codes[row] === MISSING_INDEX);
  if (unlabeledRow !== undefined) {
    const message = `The option ${prefix}foldIds has no label for row ${unlabeledRow + 1}.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  const distinctCodes = [...new Set(rows.map((row) => codes[row]))];
  const foldIndices = new Map(distinctCodes.map((code, fold) => [code, fold]));
  return rows.map((row) => foldIndices.get(codes[row]) ?? 0);
}

/** A label for each term, which one variable's levels, spline, polynomial or products share. */
function labelLevelGroups({ spec, groups }: Design): Int32Array {
  const groupedTypes = ["categorical", "naturalSpline", "polynomial", "product"];
  return groups.map((group, j) => (groupedTypes.includes(spec.terms[j].type) ? -1 - group : j));
}

export function createSelectJob(design: Design, options: SelectOptions): Omit<Job, "kind"> {
  const cv = resolveCrossValidation(options);
  const fixedFolds = cv?.foldIds && { cv: { ...cv, foldIds: encodeFoldIds(design, cv) } };
  const request = {
    ...createCriteriaRequest(options),
    ...createEvidenceRequest(design, options, options.groupLevels),
    penaltyGroups: options.groupLevels ? labelLevelGroups(design) : undefined,
    ...fixedFolds,
  };
  const milliseconds = estimateSelectTime(design.matrix, design.family, options);
  return { ...createDesignJob(design, options, request, milliseconds), tasks: countFolds(cv) };
}

/** Finds only the outliers and the dependence of the rows, on which folds and resamples depend. */
export async function checkRowAssumptions(
  design: Design,
  options: SelectOptions,
  monitor: ProgressMonitor,
): Promise<SelectResult> {
  const job = createSelectJob(design, {
    ...options,
    cv: false,
    l1Ratio: 1,
    criterion: undefined,
    criteria: ["bayesFactor"],
  });
  monitor.isHeld = true;
  const result = await runJob({ kind: "select", ...job }, monitor, { isLast: false });
  monitor.isHeld = false;
  return result;
}

const hasDetectedTime = ({ rowGroups }: Design): boolean =>
  rowGroups?.kind === "time" && rowGroups.isDetected;

/** Keeps a detected date column as the order of `design` only if `select` would. */
export async function resolveTimeOrder(
  design: Design,
  options: SelectOptions,
  designOptions: DesignOptions,
  monitor: ProgressMonitor,
): Promise<Design> {
  if (!hasDetectedTime(design)) return design;
  const { result } = await fitWithoutOutliers(design.table, options, designOptions, (unchecked) =>
    checkRowAssumptions(unchecked, options, monitor),
  );
  return confirmTimeOrder(design, result.evidence);
}

/** `select` without the validation of its options and the last report of progress. */
export async function runSelection(
  data: Data,
  options: SelectOptions,
  designOptions: DesignOptions,
  monitor: ProgressMonitor,
): Promise<Selection> {
  const run = (design: Design): Promise<SelectResult> =>
    runJob({ kind: "select", ...createSelectJob(design, options) }, monitor, { isLast: false });
  let needsCheck = false;
  const { design, result } = await fitWithoutOutliers(data, options, designOptions, (unchecked) => {
    needsCheck = hasDetectedTime(unchecked) && resolveCrossValidation(options) !== undefined;
    return needsCheck ? checkRowAssumptions(unchecked, options, monitor) : run(unchecked);
  });
  return new Selection(design, needsCheck ? await run(design) : result, options);
}

/** Solves the lasso path at every knot, and returns the model that each criterion selects. */
export async function select<Source extends Data, const Given>(
  data: Source,
  options: SelectOptions & KnownColumns<Source, Given>,
): Promise<Selection> {
  validateOptions(options, SELECT_VALIDATORS, [RESPONSE_KEYS]);
  const monitor = new ProgressMonitor(options);
  const selection = await runSelection(data, options, {}, monitor);
  monitor.finish();
  return selection;
}
