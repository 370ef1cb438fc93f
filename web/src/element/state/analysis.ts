// The store: the current state, its undo history, and the tasks that compute its results. A task is
// stored under the key of the state that produced it, and is reachable only through that key, so a
// result can never be attributed to another file or model.
import type { Table } from "../../index.ts";
import { createSource } from "./source.ts";
import {
  getRequestKey,
  getStageKey,
  type Snapshot,
  STAGE_NAMES,
  STAGES,
  type StageName,
} from "./stages.ts";
import { EMPTY_STATE, type ExplorerState } from "./state.ts";
import { Task } from "./task.ts";

/** A state whose table could not be read. */
export interface ReadFailure {
  state: ExplorerState;
  error: Error;
}

export interface AnalysisObserver {
  onChange(): void;
  onProgress(): void;
  onError(error: Error): void;
  /** Whether a view shows the stage's value. */
  isVisible(name: StageName): boolean;
}

const MAX_HISTORY_LENGTH = 50;

export class Analysis {
  readonly #observer: AnalysisObserver;
  readonly #tasks = new Map<string, Task<unknown>>();
  readonly #requestedKeys = new Set<string>();
  #state = EMPTY_STATE;
  #history: ExplorerState[] = [];
  #revertedFailure: ReadFailure | undefined;
  #cursor: { key: string; lambda: number | undefined } | undefined;
  #isActive = false;

  constructor(observer: AnalysisObserver) {
    this.#observer = observer;
  }

  get state(): ExplorerState {
    return this.#state;
  }

  /** The state that `undo` restores. */
  get previousState(): ExplorerState | undefined {
    return this.#history.at(-1);
  }

  get snapshot(): Snapshot {
    const state = this.#state;
    const tasks: Snapshot["tasks"] = Object.fromEntries(
      STAGE_NAMES.map((name) => [name, this.#tasks.get(getStageKey(name, state))]),
    );
    return {
      state,
      tasks,
      table: tasks.table?.value?.table,
      fit: tasks.crossValidation?.value ?? tasks.selection?.value,
      posterior: tasks.posterior?.value,
      validation: tasks.validation?.value,
      effects: tasks.effects?.value,
      bootstrap: tasks.bootstrap?.value,
      prediction: tasks.prediction?.value,
    };
  }

  /** The failure of the user's last attempt to read a table, or else of the current state's. */
  get readFailure(): ReadFailure | undefined {
    const { state, tasks } = this.snapshot;
    return this.#revertedFailure ?? (tasks.table?.error && { state, error: tasks.table.error });
  }

  /** The λ of the cursor on the current fit's path, once it has been set. */
  get cursorLambda(): number | undefined {
    const isCurrent = this.#cursor?.key === getStageKey("selection", this.#state);
    return isCurrent ? this.#cursor?.lambda : undefined;
  }

  set cursorLambda(lambda: number | undefined) {
    this.#cursor = { key: getStageKey("selection", this.#state), lambda };
  }

  /** Applies a state that the page gave. The user's work goes to the history, unless the data are cleared. */
  setPageState(state: ExplorerState): void {
    if (!state.input) this.#history = [];
    else if (this.#state.isEdited) this.#pushHistory();
    this.#transition(state);
  }

  /** Applies a state that the user produced. */
  setUserState(state: ExplorerState): void {
    this.#pushHistory();
    this.#transition({ ...state, isEdited: true });
  }

  /** Applies the user's change to the current state, provided that its table has been read. */
  edit(change: (state: ExplorerState, table: Table) => ExplorerState): void {
    const { state, table } = this.snapshot;
    if (table) this.setUserState(change(state, table));
  }

  setPredictionFile(file: File): void {
    const predictionInput = { source: createSource(file, true), readOptions: {} };
    this.setUserState({ ...this.#state, predictionInput });
  }

  /** Reports a file that could not be opened. The state stays as it is. */
  rejectFile(file: File, error: Error): void {
    const input = { source: createSource(file, true), readOptions: {} };
    this.#revertedFailure = { state: { ...EMPTY_STATE, input }, error };
    this.#observer.onError(error);
  }

  undo(): void {
    const state = this.#history.pop();
    if (state) this.#transition(state);
  }

  dismissReadFailure(): void {
    this.#transition(this.#state);
  }

  /** Runs a stage for the current state, unless it is running or done. */
  startStage(name: StageName): void {
    const key = getStageKey(name, this.#state);
    const status = this.#tasks.get(key)?.status;
    if (status === "failed" || status === "canceled") this.#tasks.delete(key);
    this.#requestedKeys.add(getRequestKey(name, this.#state));
    this.synchronize();
  }

  cancelStage(name: StageName): void {
    this.snapshot.tasks[name]?.cancel();
    this.synchronize();
  }

  /** While the analysis is inactive no task runs. Those that were interrupted restart afterwards. */
  setActive(isActive: boolean): void {
    this.#isActive = isActive;
    if (!isActive) this.#discardTasks((task) => task.status === "running");
    this.synchronize();
  }

  /** Notifies the observer, and starts each stage that is due. */
  synchronize(): void {
    this.#observer.onChange();
    if (!this.#isActive) return;
    let { snapshot } = this;
    const { state } = snapshot;
    for (const name of STAGE_NAMES) {
      const { trigger, createWork } = STAGES[name];
      const isDue =
        trigger === "always" ||
        (trigger === "visible"
          ? this.#observer.isVisible(name)
          : this.#requestedKeys.has(getRequestKey(name, state)));
      const work = isDue && !snapshot.tasks[name] && createWork(snapshot);
      if (!work) continue;
      const task: Task<unknown> = new Task<unknown>(work, {
        onSettled: () => this.#handleSettled(name, task),
        onProgress: this.#observer.onProgress,
      });
      this.#tasks.set(getStageKey(name, state), task);
      snapshot = this.snapshot;
    }
  }

  #pushHistory(): void {
    this.#history = [...this.#history, this.#state].slice(-MAX_HISTORY_LENGTH);
  }

  /** Keeps the tasks of `state`, and the finished ones of the state that `undo` would restore. */
  #transition(state: ExplorerState): void {
    this.#state = state;
    this.#revertedFailure = undefined;
    const listKeys = (source: ExplorerState): string[] =>
      STAGE_NAMES.map((name) => getStageKey(name, source));
    const [currentKeys, previousKeys] = [state, this.previousState ?? state].map(listKeys);
    this.#discardTasks(
      (task, key) =>
        !currentKeys.includes(key) && !(previousKeys.includes(key) && task.status === "done"),
    );
    const requestKeys = STAGE_NAMES.map((name) => getRequestKey(name, state));
    for (const key of this.#requestedKeys)
      if (!requestKeys.includes(key)) this.#requestedKeys.delete(key);
    this.synchronize();
  }

  #discardTasks(predicate: (task: Task<unknown>, key: string) => boolean): void {
    for (const [key, task] of this.#tasks) {
      if (!predicate(task, key)) continue;
      task.cancel();
      this.#tasks.delete(key);
    }
  }

  #handleSettled(name: StageName, { error }: Task<unknown>): void {
    const state = this.#state;
    // A file that cannot be read must not replace the user's work.
    if (error && name === "table" && state.isEdited && this.previousState) {
      this.undo();
      this.#revertedFailure = { state, error };
    } else this.synchronize();
    if (error) this.#observer.onError(error);
  }
}
