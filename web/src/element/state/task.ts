import type { Progress, RunOptions } from "../../index.ts";

export type TaskStatus = "running" | "done" | "failed" | "canceled";

export interface TaskObserver {
  onSettled(): void;
  onProgress(): void;
}

/** One run of background work, and its outcome. It starts on construction and never runs again. */
export class Task<Value> {
  status: TaskStatus = "running";
  value: Value | undefined;
  error: Error | undefined;
  progress: Progress | undefined;
  readonly #controller = new AbortController();

  constructor(work: (options: RunOptions) => Promise<Value>, observer: TaskObserver) {
    const { signal } = this.#controller;
    const onProgress = (progress: Progress): void => {
      this.progress = progress;
      observer.onProgress();
    };
    const settle = (outcome: Partial<Task<Value>>): void => {
      if (signal.aborted) return;
      Object.assign(this, outcome);
      observer.onSettled();
    };
    work({ signal, onProgress }).then(
      (value) => settle({ status: "done", value }),
      (error: Error) => settle({ status: "failed", error }),
    );
  }

  cancel(): void {
    if (this.status !== "running") return;
    this.status = "canceled";
    this.#controller.abort();
  }
}
