// The calls that every worker answers, on its own instance of the core.
import { Core, CoreError } from "./core.ts";
import type { CoreCalls, ReaderCalls } from "./protocol.ts";
import { reportProgress, serveCalls, toErrorReply, transferWithReply } from "./serve.ts";

let core: Core;

const calls: CoreCalls = {
  load: async (module) => {
    core = await Core.load(module);
  },
  allocate: (rows, columns) => core.allocate(rows, columns),
  write: (first, count, values) => {
    core.getColumnView(first, count).set(values);
    transferWithReply([values]);
    return values;
  },
  open: (kind, request) => core.open(kind, request),
  run: (first, end) => Array.from({ length: end - first }, (_, i) => core.run(first + i, () => {})),
  merge: (outputs) => core.merge(outputs, reportProgress),
  close: () => {
    core.close();
    return core.heapBytes;
  },
};

export function serveCore(readerCalls?: ReaderCalls): void {
  serveCalls({ ...calls, ...readerCalls }, (thrown) =>
    thrown instanceof CoreError ? { diagnostic: thrown.diagnostic } : toErrorReply(thrown),
  );
}
