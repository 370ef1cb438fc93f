// The compiled core that the repository keeps in web/prebuilt, so that users need no compiler.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import { buildWasm } from "./core.js";
import { exitWithError, listFiles, logMessage, readText, root } from "./shell.js";
import { installPinnedToolchain, PINNED_PACKAGES } from "./toolchain.js";

const DIRECTORY = join(root, "web/prebuilt");
const HASH_PATH = join(DIRECTORY, "sources.sha256");
const PREBUILT_FILES = {
  base: join(DIRECTORY, "base.wasm.gz"),
  full: join(DIRECTORY, "full.wasm.gz"),
  loader: join(DIRECTORY, "loader.mjs"),
};

/** The contents of HASH_PATH: a hash of the sources, the build files and the compiler's version. */
function computeSourceHash() {
  const hash = createHash("sha256").update(PINNED_PACKAGES.join());
  for (const file of ["CMakeLists.txt", "CMakePresets.json", ...listFiles("cpp", /\.[ch]pp$/)])
    hash.update(`\0${file}\0${readText(file)}`);
  return `${hash.digest("hex")}\n`;
}

const isPrebuiltCurrent = () =>
  existsSync(HASH_PATH) && readFileSync(HASH_PATH, "utf8") === computeSourceHash();

/** The prebuilt core while its hash matches the sources, and a compiled one otherwise. */
export function getCoreFiles() {
  if (isPrebuiltCurrent()) return PREBUILT_FILES;
  logMessage("the C++ sources differ from those of web/prebuilt, so the core is compiled");
  return buildWasm();
}

/** Compiles the core, and returns the expected contents of each prebuilt file. @returns {[string, Buffer][]} */
function compilePrebuiltFiles() {
  const hash = computeSourceHash();
  const { base, full, loader } = buildWasm(installPinnedToolchain());
  return [
    [PREBUILT_FILES.base, readFileSync(base)],
    [PREBUILT_FILES.full, readFileSync(full)],
    [PREBUILT_FILES.loader, readFileSync(loader)],
    [HASH_PATH, Buffer.from(hash)],
  ];
}

export function updatePrebuilt() {
  mkdirSync(DIRECTORY, { recursive: true });
  for (const [path, contents] of compilePrebuiltFiles()) writeFileSync(path, contents);
  logMessage("web/prebuilt is up to date");
}

/**
 * Lists a gzipped module's instructions, other than `try` and `delegate`, and its other sections.
 * Clang 21 nests adjacent try-delegate blocks in either of two equivalent ways from run to run.
 * @param {Buffer} gzippedModule
 */
function disassembleModule(gzippedModule) {
  const { env } = installPinnedToolchain();
  const input = gunzipSync(gzippedModule);
  /** @param {string[]} args */
  const runObjdump = (args) =>
    execFileSync("llvm-objdump", [...args, "-"], { env, input, maxBuffer: Infinity }).toString();
  const code = runObjdump(["--disassemble", "--no-show-raw-insn", "--no-leading-addr"]);
  const sections = runObjdump(["--full-contents"]).split("Contents of section ");
  const instructions = code
    .split("\n")
    .map((line) => line.replace(/#.*/, "").trim())
    .filter((line) => !/^(try\b|delegate\b|$)/.test(line));
  return [...instructions, ...sections.filter((section) => !section.startsWith("CODE:"))].join();
}

/** Whether the file at `path` is the build's output `expected`. @param {string} path @param {Buffer} expected */
function matchesBuild(path, expected) {
  if (!existsSync(path)) return false;
  const actual = readFileSync(path);
  if (actual.equals(expected)) return true;
  return path.endsWith(".wasm.gz") && disassembleModule(actual) === disassembleModule(expected);
}

/** Exits unless compiling the sources reproduces every prebuilt file. */
export function verifyPrebuilt() {
  const differingPaths = compilePrebuiltFiles()
    .filter(([path, contents]) => !matchesBuild(path, contents))
    .map(([path]) => relative(root, path));
  if (differingPaths.length > 0) {
    exitWithError(
      `the sources do not reproduce ${differingPaths.join(", ")}. Run npm run core, and commit the result.`,
    );
  }
  logMessage("the sources reproduce web/prebuilt");
}
