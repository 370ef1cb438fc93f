import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { root } from "../support/data.js";

/**
 * Runs `scenario` in a new Node process, which must exit by itself, and returns its value.
 * It receives the package and the random helpers, and has no access to its file's scope.
 * `preamble` is source text that runs before the package loads.
 */
export async function runInChild(scenario, { flags = [], preamble = "" } = {}) {
  const script = `${preamble}
    const modules = await Promise.all([import("riata"), import("./tests/support/random.js")]);
    console.log(JSON.stringify(await (${scenario})(Object.assign({}, ...modules))));`;
  const args = [...flags, "--input-type=module", "-e", script];
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: root,
    timeout: 90_000,
  });
  return JSON.parse(stdout);
}
