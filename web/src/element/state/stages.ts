// The computations of an analysis. Each stage declares the parts of the state that it depends on.
import { isRecord } from "../../common/values.ts";
import {
  type Bootstrap,
  bootstrap,
  type Posterior,
  posterior,
  type RunOptions,
  type Selection,
  select,
  type Table,
  type Validation,
  validate,
} from "../../index.ts";
import {
  pickBootstrapOptions,
  pickPosteriorOptions,
  pickSelectOptions,
  toBootstrapOptions,
  toPosteriorOptions,
  toSelectOptions,
} from "./call-options.ts";
import { computeEffectReport, type EffectReport } from "./effect-report.ts";
import { computePrediction, type Prediction } from "./prediction.ts";
import { type LoadedTable, loadTable } from "./source.ts";
import { type ExplorerState, type Input, setOptions } from "./state.ts";
import type { Task } from "./task.ts";

export interface StageValues {
  table: LoadedTable;
  selection: Selection;
  posterior: Posterior;
  effects: EffectReport;
  validation: Validation;
  crossValidation: Selection;
  bootstrap: Bootstrap;
  prediction: Prediction;
}

export type StageName = keyof StageValues;

/** A state and its results. */
export interface Snapshot {
  state: ExplorerState;
  tasks: { [Name in StageName]?: Task<StageValues[Name]> };
  table?: Table;
  /** The selection, with the criteria of cross-validation once that has run. */
  fit?: Selection;
  posterior?: Posterior;
  validation?: Validation;
  effects?: EffectReport;
  bootstrap?: Bootstrap;
  prediction?: Prediction;
}

export type Work<Value> = (options: RunOptions) => Promise<Value>;

interface Stage<Value> {
  /** When it starts: as soon as it can, once a view shows it, or when the user requests it. */
  trigger: "always" | "visible" | "request";
  /** Two states with equal dependencies have the same value. */
  listDependencies(state: ExplorerState): unknown[];
  /** Returns undefined while a value that the stage needs is missing. */
  createWork(snapshot: Snapshot): Work<Value> | undefined;
}

const identifyInput = (input?: Input): unknown => [input?.source.id, input?.readOptions];

const listDataDependencies = (state: ExplorerState): unknown[] => [
  identifyInput(state.input),
  state.roles,
  state.ignoresUnknownColumns,
];

const listSelectDependencies = (state: ExplorerState): unknown[] => [
  ...listDataDependencies(state),
  pickSelectOptions(state.options),
];

const listPosteriorDependencies = (state: ExplorerState): unknown[] => [
  ...listDataDependencies(state),
  pickPosteriorOptions(state.options),
];

/** Starts `work` once the preceding result has been rendered. */
const deferWork =
  <Value>(work: Work<Value>): Work<Value> =>
  async (options) => {
    await new Promise((resolve) => setTimeout(resolve));
    return work(options);
  };

function createEffectWork({
  state,
  table,
  fit,
  posterior,
}: Snapshot): Work<EffectReport> | undefined {
  const criterion = state.shownCriterion;
  if (!table || !fit) return undefined;
  if (!criterion)
    return posterior && deferWork((options) => computeEffectReport(posterior, options));
  return deferWork(async (options) => {
    const given = {
      ...toSelectOptions(table, state),
      criterion,
      criteria: [criterion],
      ...options,
    };
    return computeEffectReport(
      criterion === fit.criterion ? fit : await select(table, given),
      options,
    );
  });
}

export const STAGES: { [Name in StageName]: Stage<StageValues[Name]> } = {
  table: {
    trigger: "always",
    listDependencies: ({ input }) => [identifyInput(input)],
    createWork: ({ state: { input } }) => input && ((options) => loadTable(input, options)),
  },
  selection: {
    trigger: "always",
    listDependencies: listSelectDependencies,
    createWork: ({ state, table }) =>
      table && (async (options) => select(table, { ...toSelectOptions(table, state), ...options })),
  },
  posterior: {
    trigger: "visible",
    listDependencies: listPosteriorDependencies,
    createWork: ({ state, table, fit }) =>
      table &&
      fit &&
      deferWork((options) => posterior(table, { ...toPosteriorOptions(table, state), ...options })),
  },
  effects: {
    trigger: "visible",
    listDependencies: (state) =>
      state.shownCriterion
        ? [...listSelectDependencies(state), state.shownCriterion]
        : listPosteriorDependencies(state),
    createWork: createEffectWork,
  },
  validation: {
    trigger: "visible",
    listDependencies: listSelectDependencies,
    // The probabilities come first, since they are the answer.
    createWork: ({ state, table, fit, tasks }) =>
      table && fit && tasks.posterior?.status !== "running"
        ? deferWork((options) => validate(table, { ...toSelectOptions(table, state), ...options }))
        : undefined,
  },
  crossValidation: {
    trigger: "request",
    listDependencies: listSelectDependencies,
    createWork: ({ state, table }) =>
      table &&
      (async (options) =>
        select(table, { ...toSelectOptions(table, state), cv: true, ...options })),
  },
  bootstrap: {
    trigger: "request",
    listDependencies: (state) => [
      ...listDataDependencies(state),
      pickBootstrapOptions(state.options),
    ],
    createWork: ({ state, table }) =>
      table &&
      (async (options) => bootstrap(table, { ...toBootstrapOptions(table, state), ...options })),
  },
  prediction: {
    trigger: "visible",
    listDependencies: (state) => [
      state.openedModel?.id ?? listSelectDependencies(state),
      identifyInput(state.predictionInput),
      state.survivalTimes,
    ],
    createWork({ state: { predictionInput, openedModel, survivalTimes }, fit }) {
      const model = predictionInput && (openedModel?.model ?? fit?.model());
      return (
        model && ((options) => computePrediction(model, predictionInput, survivalTimes, options))
      );
    },
  },
};

export const STAGE_NAMES = Object.keys(STAGES) as StageName[];

/** Identifies the value of a stage in a state. The order of an object's fields does not affect it. */
export function getStageKey(name: StageName, state: ExplorerState): string {
  const sortFields = (_: string, value: unknown): unknown =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify([name, STAGES[name].listDependencies(state)], sortFields);
}

/** Identifies the user's request for a stage, which still holds after a change of the criterion. */
export const getRequestKey = (name: StageName, state: ExplorerState): string =>
  getStageKey(name, setOptions(state, { criterion: undefined }));
