import { type Validators, validateOptions } from "../common/validators.ts";
import { zipToRecord } from "../common/values.ts";
import { CoefficientLayout, type SparseCoefficients } from "../design/coefficient-layout.ts";
import type { Design } from "../design/design.ts";
import type { BootstrapResult } from "../engine/jobs.ts";
import { ProgressMonitor } from "../engine/progress-monitor.ts";
import { runJob } from "../engine/run.ts";
import { summarizeBootstrap } from "../report/bootstrap.ts";
import type { ByCriterion, Criterion } from "../report/criteria.ts";
import type { Data } from "../table/objects.ts";
import type { KnownColumns } from "./column-names.ts";
import { fitWithoutOutliers } from "./evidence.ts";
import { Fit } from "./fit.ts";
import {
  checkRowAssumptions,
  createSelectJob,
  SELECT_VALIDATORS,
  type SelectOptions,
} from "./select.ts";
import { Selection } from "./selection.ts";
import { DEFAULT_REPLICATES, RESPONSE_KEYS, validateReplicates } from "./shared-options.ts";

export interface BootstrapOptions extends SelectOptions {
  /** By default 200. */
  replicates?: number;
}

const VALIDATORS: Validators<BootstrapOptions> = {
  ...SELECT_VALIDATORS,
  replicates: validateReplicates,
};
const MAX_MODEL_COUNT = 20;

export interface CommonModel {
  variables: string[];
  /** The fraction of replicates that chose it. */
  frequency: number;
}

/** One replicate's coefficients under each criterion: a count, and then that many (index, value) pairs. */
function unpackReplicate(output: Float64Array): SparseCoefficients[] {
  const choices: SparseCoefficients[] = [];
  for (let start = 0; start < output.length; start += 1 + 2 * output[start]) {
    const pairs = output.subarray(start + 1, start + 1 + 2 * output[start]);
    choices.push({
      terms: new Int32Array(pairs.filter((_, i) => i % 2 === 0)),
      values: pairs.filter((_, i) => i % 2 === 1),
    });
  }
  return choices;
}

interface Tally {
  /** By term, each replicate's coefficient. It has only the terms that some replicate chose. */
  draws: Map<string, Float64Array>;
  /** By variable, the number of replicates that chose it. */
  selectionCounts: Map<string, number>;
  models: { variables: string[]; count: number }[];
  sizes: Int32Array;
}

/** `choices` has one criterion's coefficients in each replicate. */
function tallyChoices(
  { spec, groups, variables, classes }: Design,
  choices: SparseCoefficients[],
): Tally {
  const layout = new CoefficientLayout(spec.terms.length, classes?.length);
  const draws: Tally["draws"] = new Map();
  const selectionCounts: Tally["selectionCounts"] = new Map();
  const models = new Map<string, Tally["models"][number]>();
  const sizes = Int32Array.from(choices, (choice, replicate) => {
    const chosenGroups = new Set<number>();
    for (const [entry, index] of choice.terms.entries()) {
      if (layout.isIntercept(index)) continue;
      const j = layout.getTerm(index);
      const { name } = spec.terms[j];
      const values = draws.get(name) ?? new Float64Array(choices.length);
      const value = choice.values[entry];
      values[replicate] = classes ? Math.hypot(values[replicate], value) : value;
      draws.set(name, values);
      chosenGroups.add(groups[j]);
    }
    const sortedGroups = [...chosenGroups].sort((a, b) => a - b);
    const names = sortedGroups.map((group) => variables[group].name);
    for (const name of names) selectionCounts.set(name, (selectionCounts.get(name) ?? 0) + 1);
    const key = sortedGroups.join();
    models.set(key, { variables: names, count: (models.get(key)?.count ?? 0) + 1 });
    return names.length;
  });
  return { draws, selectionCounts, models: [...models.values()], sizes };
}

/** How stable each criterion's choice is under resampling. */
export class Bootstrap extends Fit {
  /** The selection on all the rows. */
  readonly selection: Selection;
  readonly criteria: Criterion[];
  /** How many resamples were fitted. A diagnostic counts any that failed. */
  readonly replicates: number;
  /** By variable, the fraction of replicates that chose it. */
  readonly frequency: ByCriterion<Record<string, number>> = {};
  /** Up to 20 models, the most frequent first. */
  readonly models: ByCriterion<CommonModel[]> = {};
  /** Each replicate's number of variables. */
  readonly sizes: ByCriterion<Int32Array> = {};
  /** By term, each replicate's coefficient. Terms that were never chosen share one array of zeros. */
  readonly draws: ByCriterion<Record<string, Float64Array>> = {};

  /** @internal */
  constructor(design: Design, result: BootstrapResult, options: BootstrapOptions) {
    super(design, result);
    this.selection = new Selection(design, result, options);
    const { criteria, terms, variables } = this.selection;
    this.criteria = criteria;
    this.replicates = result.replicates.length;
    const replicateChoices = result.replicates.map(unpackReplicate);
    for (const [i, criterion] of criteria.entries()) {
      const choices = replicateChoices.map((replicate) => replicate[i]);
      const { draws, selectionCounts, models, sizes } = tallyChoices(design, choices);
      const zeros = new Float64Array(this.replicates);
      this.sizes[criterion] = sizes;
      this.draws[criterion] = zipToRecord(
        terms,
        terms.map((term) => draws.get(term) ?? zeros),
      );
      this.frequency[criterion] = zipToRecord(
        variables,
        variables.map((name) => (selectionCounts.get(name) ?? 0) / this.replicates),
      );
      this.models[criterion] = models
        .sort((a, b) => b.count - a.count)
        .slice(0, MAX_MODEL_COUNT)
        .map((model) => ({ variables: model.variables, frequency: model.count / this.replicates }));
    }
  }

  /** How often each criterion chose each variable. */
  summary(): string {
    return summarizeBootstrap(this);
  }
}

/** Repeats `select` on resamples of the rows. */
export async function bootstrap<Source extends Data, const Given>(
  data: Source,
  options: BootstrapOptions & KnownColumns<Source, Given>,
): Promise<Bootstrap> {
  validateOptions(options, VALIDATORS, [RESPONSE_KEYS]);
  const monitor = new ProgressMonitor(options);
  const { design } = await fitWithoutOutliers(data, options, {}, (unchecked) =>
    checkRowAssumptions(unchecked, options, monitor),
  );
  const { replicates = DEFAULT_REPLICATES } = options;
  const selectJob = createSelectJob(design, options);
  const job = {
    ...selectJob,
    request: { ...selectJob.request, replicates },
    milliseconds: selectJob.milliseconds * replicates,
    tasks: replicates,
  };
  return new Bootstrap(design, await runJob({ kind: "bootstrap", ...job }, monitor), options);
}
