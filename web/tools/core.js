// Builds the C++ core: to WebAssembly for the package, and natively for its tests.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { logMessage, readText, root, runCommand, TO_STDERR } from "./shell.js";
import { getWasmToolchain } from "./toolchain.js";

/** @typedef {import("./toolchain.js").Toolchain} Toolchain */
/** @typedef {{ base: string, full: string, loader: string }} CoreFiles The path of each output. */

/**
 * Builds a preset of CMakePresets.json, and returns its build directory. It is configured again if
 * the presets or the toolchain changed.
 * @param {string} preset @param {Toolchain} toolchain @param {string[]} configureCommand
 */
function buildPreset(preset, { env, includes, cmakeArguments }, [program, ...programArguments]) {
  const options = { ...TO_STDERR, env };
  const settings = ["--preset", preset, `-DRIATA_INCLUDE=${includes.join(";")}`, ...cmakeArguments];
  const buildDirectory = join(root, "build", preset);
  const stampPath = join(buildDirectory, "configured");
  const stamp = settings.join() + readText("CMakePresets.json");
  if (!existsSync(stampPath) || readFileSync(stampPath, "utf8") !== stamp) {
    logMessage(`compiling the preset ${preset}, which takes a few minutes the first time`);
    const args = [...programArguments, "--fresh", "--log-level=WARNING", ...settings];
    runCommand(program, args, options);
    writeFileSync(stampPath, stamp);
  }
  runCommand("cmake", ["--build", "--preset", preset], options);
  return buildDirectory;
}

/** @returns {CoreFiles} */
export function buildWasm(toolchain = getWasmToolchain()) {
  const buildDirectory = buildPreset("wasm", toolchain, ["emcmake", "cmake"]);
  return {
    base: join(buildDirectory, "base.wasm.gz"),
    full: join(buildDirectory, "full.wasm.gz"),
    loader: join(buildDirectory, "full_linked.mjs"),
  };
}

/** @param {Toolchain} toolchain @param {"native" | "no-unity"} [preset] */
export function runNativeTests(toolchain, preset = "native") {
  buildPreset(preset, toolchain, ["cmake"]);
  const args = ["--preset", preset, "--parallel", String(availableParallelism())];
  runCommand("ctest", args, { env: toolchain.env });
}
