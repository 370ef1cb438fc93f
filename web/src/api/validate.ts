// Cross-validation of the whole procedure of `select`.
import { type Diagnostic, RiataError } from "../common/errors.ts";
import { formatCount, quote } from "../common/format.ts";
import { type Validators, validateOptions } from "../common/validators.ts";
import { gatherRows } from "../common/values.ts";
import { createDesign, type Design } from "../design/design.ts";
import type { ResolvedOptions } from "../design/resolved-options.ts";
import { getInlineBudget } from "../engine/inline.ts";
import type { FoldsResult } from "../engine/jobs.ts";
import { ProgressMonitor } from "../engine/progress-monitor.ts";
import { chooseWorkerCount, runJob } from "../engine/run.ts";
import type { Model } from "../model/model.ts";
import { createCases, gatherOutcomes } from "../report/cases.ts";
import type { Data } from "../table/objects.ts";
import { createTrainingTable } from "../table/training-table.ts";
import {
  type CrossValidationOptions,
  CV_VALIDATORS,
  estimateSelectTime,
  listRequiredCriteria,
} from "./criteria-options.ts";
import { createDesignJob } from "./design-job.ts";
import { createEvidenceRequest } from "./evidence.ts";
import { resolveOptions } from "./formula.ts";
import {
  createSelectJob,
  encodeFoldIds,
  resolveTimeOrder,
  runSelection,
  SELECT_VALIDATORS,
  type SelectOptions,
} from "./select.ts";
import { RESPONSE_KEYS } from "./shared-options.ts";
import { type FoldResult, Validation } from "./validation.ts";

export interface ValidateOptions
  extends SelectOptions,
    Pick<CrossValidationOptions, "folds" | "repeats" | "foldIds"> {}

type Options = ValidateOptions & ResolvedOptions;
type Task = FoldsResult["tasks"][number];

const { folds, repeats, foldIds } = CV_VALIDATORS;
const VALIDATORS: Validators<ValidateOptions> = { ...SELECT_VALIDATORS, folds, repeats, foldIds };

/** The design of every row that has a response: no missing predictor or outlier removes one. */
async function createScoredDesign(
  data: Data,
  options: Options,
  monitor: ProgressMonitor,
): Promise<Design> {
  const evidence = { ...options, outliers: "keep" as const };
  const unchecked = createDesign(data, { ...options, missing: "impute" }, { evidence });
  // Validates the options that name variables.
  createSelectJob(unchecked, options);
  const design = await resolveTimeOrder(unchecked, options, {}, monitor);
  return {
    ...design,
    diagnostics: design.diagnostics.filter(({ code }) => code !== "FILLED_GAPS"),
  };
}

async function drawFolds(
  design: Design,
  options: Options,
  monitor: ProgressMonitor,
): Promise<FoldsResult> {
  // Blocks of time are the same in every repeat.
  const repeats = design.rowGroups?.kind === "time" ? 1 : options.repeats;
  const cv = options.foldIds
    ? { foldIds: encodeFoldIds(design, options, "") }
    : { folds: options.folds, repeats };
  const request = { ...createEvidenceRequest(design, {}), cv, seed: options.seed };
  // The folds depend on no column.
  const job = createDesignJob(design, {}, request, 1e-4 * design.rows.length);
  const matrix = { rows: design.rows.length, columns: 0, fill: () => {} };
  const withoutColumns = { request: { ...job.request, penaltyFactors: undefined }, matrix };
  return runJob({ kind: "folds", ...job, ...withoutColumns }, monitor, { isLast: false });
}

function diagnoseSplitClusters({ rowGroups }: Design, { tasks }: FoldsResult): Diagnostic[] {
  if (rowGroups?.kind !== "cluster") return [];
  const foldsByCluster = tasks.map(
    ({ rows }) => new Set(rows.map((row) => rowGroups.indices[row])),
  );
  if (foldsByCluster.reduce((sum, { size }) => sum + size, 0) === rowGroups.count) return [];
  const message = `The option foldIds puts rows of one ${quote(rowGroups.column)} in different folds, so the error is that for new rows of known clusters. For new clusters, omit it.`;
  return [{ code: "SPLIT_CLUSTERS", message, columns: [rowGroups.column] }];
}

/** The table's rows that are not held out, and their frequencies if a row can be held out in part. */
function listTrainingRows({ table, rows, rowValues }: Design, task: Task) {
  const counts = rowValues.frequencies?.slice() ?? new Float64Array(rows.length).fill(1);
  for (const [i, row] of task.rows.entries()) counts[row] -= task.counts[i];
  const frequencies = rowValues.frequencies && new Float64Array(table.rowCount);
  if (frequencies) for (const [i, row] of rows.entries()) frequencies[row] = counts[i];
  return { rows: rows.filter((_, i) => counts[i] > 0), frequencies };
}

async function runFold(
  design: Design,
  options: Options,
  task: Task,
  monitor: ProgressMonitor,
): Promise<FoldResult> {
  const { table, family, event, spec } = design;
  const subset = listTrainingRows(design, task);
  const predictorNames = new Set(spec.columns.map(({ name }) => name));
  const training = createTrainingTable(table, predictorNames, subset.rows);
  const criteria = listRequiredCriteria(options).slice(0, 1);
  // A reference level may be held out, and changes no fitted value.
  const foldOptions = { ...options, family, event, criteria, reference: undefined };
  const fit = await runSelection(training, foldOptions, { subset }, monitor);

  const rows = task.rows.map((i) => design.rows[i]);
  const outcomes = gatherOutcomes(design, task.rows, task.counts);
  const { offset, exposure, sparse } = options;
  const predict = (model: Model) => {
    const rowOptions = { onInvalid: "mean", offset, exposure, sparse } as const;
    const probabilities = model.classes && model.predictProbabilities(table, rowOptions);
    const predictions = probabilities
      ? (model.classes ?? []).map((name) => probabilities[name])
      : [model.predict(table, { ...rowOptions, scale: "link" })];
    return createCases(
      model,
      predictions.map((values) => gatherRows(values, rows)),
      outcomes,
      true,
    );
  };
  const model = fit.model();
  return {
    rows,
    cases: predict(model),
    baselineCases: predict(fit.model({ lambda: Number.MAX_VALUE })),
    variables: new Set(model.toJSON().terms.map(({ variable }) => variable)),
    diagnostics: fit.diagnostics,
  };
}

/** Runs the tasks in as many lanes as their cost and memory allow. The first failure ends them all. */
function runFolds(
  design: Design,
  options: Options,
  tasks: Task[],
  monitor: ProgressMonitor,
): Promise<FoldResult[]> {
  const { matrix, family } = design;
  const milliseconds = tasks.length * estimateSelectTime(matrix, family, options);
  const laneCount = chooseWorkerCount(
    { milliseconds, tasks: tasks.length, matrix },
    options.workers,
  );
  const prefersWorker = laneCount > 1 || milliseconds >= getInlineBudget(monitor);
  return monitor.track(async (callerSignal) => {
    const failure = new AbortController();
    const signal = AbortSignal.any([callerSignal, failure.signal]);
    const results: FoldResult[] = [];
    let [nextTask, doneCount] = [0, 0];
    const runLane = async (): Promise<void> => {
      while (nextTask < tasks.length) {
        const index = nextTask++;
        const foldMonitor = new ProgressMonitor({ signal, workers: 1 });
        foldMonitor.prefersWorker = prefersWorker;
        results[index] = await runFold(design, options, tasks[index], foldMonitor).catch(
          (cause) => {
            callerSignal.throwIfAborted();
            if (!(cause instanceof RiataError)) throw cause;
            const message = `With ${formatCount(tasks[index].rows.length, "row")} held out as fold ${index + 1}: ${cause.message}`;
            throw new RiataError(cause.code, message, {
              columns: cause.columns,
              rows: cause.rows,
              cause,
            });
          },
        );
        monitor.report(++doneCount, tasks.length + 1);
      }
    };
    await Promise.all(Array.from({ length: laneCount }, runLane)).finally(() => failure.abort());
    return results;
  });
}

export async function runValidation(data: Data, given: ValidateOptions): Promise<Validation> {
  validateOptions(given, VALIDATORS, [RESPONSE_KEYS]);
  const monitor = new ProgressMonitor(given);
  const options = await resolveOptions(data, given);
  const design = await createScoredDesign(data, options, monitor);
  const assignment = await drawFolds(design, options, monitor);
  // Few time points of unequal sizes can leave a block empty.
  const tasks = assignment.tasks
    .map((task, i) => ({ ...task, repeat: Math.floor(i / assignment.foldCount) }))
    .filter(({ rows }) => rows.length > 0);
  const foldResults = await runFolds(design, options, tasks, monitor);
  const results = [...Map.groupBy(foldResults, (_, i) => tasks[i].repeat).values()];
  const diagnostics = options.foldIds ? diagnoseSplitClusters(design, assignment) : [];
  const validation = new Validation(
    { ...design, diagnostics: [...design.diagnostics, ...diagnostics] },
    listRequiredCriteria(options)[0],
    results,
  );
  monitor.finish();
  return validation;
}
