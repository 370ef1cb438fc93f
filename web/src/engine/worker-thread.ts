// The calling thread's proxy for one worker.
import { RiataError } from "../common/errors.ts";
import { CoreError, type ProgressCallback } from "./core.ts";
import { toRiataError } from "./errors.ts";
import type { Calls, Reply } from "./protocol.ts";
import { spawnWorker, type WorkerHandle } from "./spawn.ts";

/** Accepts one call at a time. */
export class WorkerThread {
  /** Receives the current call's progress. If it throws, the worker is terminated. */
  onProgress: ProgressCallback | undefined;
  /** Set once the worker has terminated. */
  terminationReason: Error | undefined;
  readonly #handle: WorkerHandle;
  #module: WebAssembly.Module | undefined;
  #pending: { resolve(value: never): void; reject(reason: unknown): void } | undefined;

  /** `source` is the worker's script, which answers the ReaderCalls if `readsFiles`. */
  constructor(
    source: string,
    readonly readsFiles: boolean,
  ) {
    this.#handle = spawnWorker(
      source,
      (reply) => this.#handleReply(reply),
      (cause) => this.terminate(toRiataError(cause)),
    );
  }

  call<Name extends keyof Calls>(
    name: Name,
    args: Parameters<Calls[Name]>,
    transfer: ArrayBuffer[] = [],
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.terminationReason) throw this.terminationReason;
      this.#pending = { resolve, reject };
      this.#handle.postMessage({ name, args }, transfer);
    });
  }

  /** Instantiates `module`, unless the worker has it. Its type needs the DOM library. @internal */
  async loadModule(module: WebAssembly.Module): Promise<void> {
    if (this.#module !== module) await this.call("load", [module]);
    this.#module = module;
  }

  /** Only a busy worker keeps Node's event loop alive. */
  setBusy(isBusy: boolean): void {
    if (isBusy) this.#handle.ref?.();
    else this.#handle.unref?.();
  }

  /** Rejects the pending call, and every later one, with `reason`. */
  terminate(reason = new Error("The worker was terminated.")): void {
    if (this.terminationReason) return;
    this.terminationReason = reason;
    this.#handle.terminate();
    this.#pending?.reject(reason);
  }

  #handleReply(reply: Reply): void {
    if (this.terminationReason) return;
    if ("value" in reply) this.#pending?.resolve(reply.value as never);
    else if ("diagnostic" in reply) this.#pending?.reject(new CoreError(reply.diagnostic));
    else if ("error" in reply) {
      const { code, message, columns, rows } = reply.error;
      this.#pending?.reject(new RiataError(code, message, { columns, rows }));
    } else {
      try {
        this.onProgress?.(...reply.progress);
      } catch (error) {
        this.terminate(error as Error);
      }
    }
  }
}
