// Prints the size of the core's heap after one sparse path, divided by the bytes of the CSC arrays
// plus the result. The heap never shrinks. Without Node's workers, the job runs on this thread.
import { createSparseProblem, SPARSE_PROBLEMS } from "./sparse-problems.js";

const { getBuiltinModule } = process;
process.getBuiltinModule = (name) =>
  name === "node:worker_threads" ? undefined : getBuiltinModule(name);
const memories = [];
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...parameters) => {
  const instance = await instantiate(...parameters);
  memories.push(Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory));
  return instance;
};

const { lassoPath } = await import("riata");
const { family, x, y } = createSparseProblem(SPARSE_PROBLEMS[process.argv[2]]);
const path = await lassoPath(x, y, { family });
const inputBytes = x.values.byteLength + x.rowIndices.byteLength + x.columnPointers.byteLength;
const resultBytes = 12 * path.size.reduce((sum, size) => sum + size);
console.log(memories.at(-1).buffer.byteLength / (inputBytes + resultBytes));
