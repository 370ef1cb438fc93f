// Progress reporting and cancellation for one public call.
import { RiataError } from "../common/errors.ts";
import type { ProgressCallback } from "./core.ts";

export interface Progress {
  done: number;
  total: number;
}

/** AbortSignal, named so that the shipped types compile where no library declares it. */
type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Type } } ? Type : unknown;

/** Every call that computes takes these. */
export interface RunOptions {
  /** Aborting it rejects the call with the code ABORTED. */
  signal?: Signal;
  /** Called when the work starts, whenever it advances, and at least once a second. */
  onProgress?: (progress: Progress) => void;
  /** The random seed. The default is fixed, so results are reproducible. */
  seed?: number;
  /** The maximum number of threads, capped at the number of cores. It never changes a result. */
  workers?: number;
}

const MAX_REPORT_INTERVAL_MS = 1000;

export class ProgressMonitor {
  readonly #controller = new AbortController();
  #progress: Progress = { done: 0, total: 1 };
  #lastReportTime = -Infinity;
  #reportTimer: ReturnType<typeof setTimeout> | undefined;

  /** While it is true, reports repeat the last fraction: the running job is only a preliminary. */
  isHeld = false;
  /** Whether even a short job runs in a worker, since it is one of many. */
  prefersWorker = false;

  constructor(readonly options: RunOptions) {
    this.throwIfAborted();
  }

  #forwardAbort = (): void => {
    const cause = this.options.signal?.reason;
    this.#controller.abort(
      new RiataError("ABORTED", "The call was aborted through its signal.", { cause }),
    );
  };

  throwIfAborted(): void {
    if (this.options.signal?.aborted) this.#forwardAbort();
    this.#controller.signal.throwIfAborted();
  }

  /**
   * Runs `work`, and reports progress at its start and then periodically, even if `work` reports
   * none. Its signal aborts, with a RiataError, if the caller's signal does or `onProgress` throws.
   */
  async track<Value>(work: (signal: Signal) => Promise<Value>): Promise<Value> {
    // The caller receives its promise before the first callback.
    await Promise.resolve();
    this.options.signal?.addEventListener("abort", this.#forwardAbort);
    try {
      this.throwIfAborted();
      this.#reportPeriodically();
      this.throwIfAborted();
      return await work(this.#controller.signal);
    } finally {
      clearTimeout(this.#reportTimer);
      this.options.signal?.removeEventListener("abort", this.#forwardAbort);
    }
  }

  /** The reported fraction never decreases, even if the work restarts in a worker. */
  readonly report: ProgressCallback = (done, total) => {
    if (!this.isHeld && done * this.#progress.total > this.#progress.done * total) {
      this.#progress = { done, total };
      this.#invokeCallback();
    } else if (this.#getReportDelay() === 0) this.#invokeCallback();
    this.throwIfAborted();
  };

  finish(): void {
    this.report(this.#progress.total, this.#progress.total);
  }

  /** Milliseconds until the next periodic report is due. */
  #getReportDelay(): number {
    return Math.max(0, this.#lastReportTime + MAX_REPORT_INTERVAL_MS - performance.now());
  }

  #reportPeriodically(): void {
    if (!this.options.onProgress || this.#controller.signal.aborted) return;
    if (this.#getReportDelay() === 0) this.#invokeCallback();
    this.#reportTimer = setTimeout(() => this.#reportPeriodically(), this.#getReportDelay());
  }

  #invokeCallback(): void {
    this.#lastReportTime = performance.now();
    try {
      this.options.onProgress?.({ ...this.#progress });
    } catch (cause) {
      const detail = cause instanceof Error ? cause.message : cause;
      const message = `The callback onProgress threw, which ended the call: ${detail}`;
      this.#controller.abort(new RiataError("CALLBACK_FAILED", message, { cause }));
    }
  }
}
