// One instance of the WebAssembly core, on the thread that loads it.
import createModule from "embedded:glue";
import type { CoreDiagnostic } from "../design/diagnostics.ts";

/** Receives the progress of a computation. Throwing from it cancels the computation. */
export type ProgressCallback = (done: number, total: number) => void;

type Result<Value> = { value: Value; failure?: undefined } | { failure: CoreDiagnostic };

/** The output of one task, or its failure. It is passed to `merge` unchanged. */
export type TaskResult = Float64Array | CoreDiagnostic;

/** The functions of cpp/wasm/bindings.cpp. */
interface Bindings {
  allocate(rows: number, columns: number): Result<undefined>;
  cells(first: number, count: number): Float64Array;
  open(kind: string, request: object): Result<number>;
  run(task: number, report: ProgressCallback): Result<TaskResult>;
  merge(outputs: TaskResult[], report: ProgressCallback): Result<unknown>;
  close(): void;
  stackSave(): number;
  stackRestore(pointer: number): void;
}

/** An expected error that the core returned. The instance remains usable. */
export class CoreError extends Error {
  constructor(readonly diagnostic: CoreDiagnostic) {
    super(diagnostic.message);
  }
}

/** Holds one job at a time: allocate and fill its matrix, open it, run its tasks, merge, close. */
export class Core {
  readonly #bindings: Bindings;
  readonly #memory: WebAssembly.Memory;

  private constructor(bindings: Bindings, memory: WebAssembly.Memory) {
    this.#bindings = bindings;
    this.#memory = memory;
  }

  /** Its type needs the DOM library. @internal */
  static load(module: WebAssembly.Module): Promise<Core> {
    return new Promise((resolve, reject) => {
      let memory: WebAssembly.Memory;
      const instantiateWasm = (
        imports: WebAssembly.Imports,
        done: (instance: WebAssembly.Instance) => void,
      ): void => {
        WebAssembly.instantiate(module, imports).then((instance) => {
          memory = Object.values(instance.exports).find(
            (item) => item instanceof WebAssembly.Memory,
          ) as WebAssembly.Memory;
          done(instance);
        }, reject);
      };
      createModule({ locateFile: String, instantiateWasm }).then(
        (bindings) => resolve(new Core(bindings as Bindings, memory)),
        reject,
      );
    });
  }

  /** The size of the heap, which never shrinks. */
  get heapBytes(): number {
    return this.#memory.buffer.byteLength;
  }

  #call<Value>(action: (bindings: Bindings) => Result<Value>): Value {
    // An exception that passes through WebAssembly does not restore its stack pointer.
    const stack = this.#bindings.stackSave();
    try {
      const result = action(this.#bindings);
      if (result.failure) throw new CoreError(result.failure);
      return result.value;
    } finally {
      this.#bindings.stackRestore(stack);
    }
  }

  allocate(rows: number, columns: number): void {
    this.#call((bindings) => bindings.allocate(rows, columns));
  }

  /** A view of `count` columns from index `first`. Heap growth detaches it, so do not retain it. */
  getColumnView(first: number, count: number): Float64Array {
    return this.#bindings.cells(first, count);
  }

  /** Returns the number of tasks. */
  open(kind: string, request: object): number {
    return this.#call((bindings) => bindings.open(kind, request));
  }

  run(task: number, report: ProgressCallback): TaskResult {
    return this.#call((bindings) => bindings.run(task, report));
  }

  merge(outputs: TaskResult[], report: ProgressCallback): unknown {
    return this.#call((bindings) => bindings.merge(outputs, report));
  }

  close(): void {
    this.#bindings.close();
  }
}
