// The worker's side of the protocol, in a page or in Node.
import type { Diagnostic } from "../common/errors.ts";
import { toRiataError } from "./errors.ts";
import type { Calls, Reply, Request } from "./protocol.ts";

interface Port {
  postMessage(reply: Reply, transfer?: ArrayBufferLike[]): void;
  addEventListener(type: "message", listener: (event: { data: Request }) => void): void;
}

const REPORT_INTERVAL_MS = 30;
const port = (globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ??
  globalThis) as unknown as Port;
let lastReportTime = 0;
let transfer: ArrayBufferLike[] = [];

export function reportProgress(done: number, total: number): void {
  if (performance.now() - lastReportTime < REPORT_INTERVAL_MS) return;
  lastReportTime = performance.now();
  port.postMessage({ progress: [done, total] });
}

/** Moves the buffers of `arrays` with the reply to the current call, instead of copying them. */
export function transferWithReply(arrays: (ArrayBufferView | undefined)[]): void {
  transfer = [...new Set(arrays.flatMap((array) => array?.buffer ?? []))];
}

export function toErrorReply(thrown: unknown): Reply {
  const { code, message, columns, rows }: Diagnostic = toRiataError(thrown);
  return { error: { code, message, columns, rows } };
}

export function serveCalls(calls: Partial<Calls>, describeError: (thrown: unknown) => Reply): void {
  port.addEventListener("message", async ({ data: { name, args } }) => {
    try {
      transfer = [];
      const value: unknown = await Reflect.apply(
        calls[name] as Calls[typeof name],
        undefined,
        args,
      );
      port.postMessage({ value }, transfer);
    } catch (thrown) {
      port.postMessage(describeError(thrown));
    }
  });
}
