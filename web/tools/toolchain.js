// The compilers: the system's where they work, otherwise conda-forge's.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { installEnvironment, isAvailable, isInstalled } from "./conda.js";
import { runCommand, TO_STDERR, tryCommand } from "./shell.js";

// Every package that affects the compiled bytes has an exact version.
const EMSCRIPTEN = {
  name: "emscripten",
  packages: [
    "emscripten=4.0.9",
    "clang=21.1.8",
    "lld=21.1.8",
    "eigen=5.0.1",
    "libboost-headers=1.91.0",
    "cmake=4.4",
    "ninja=1.13",
  ],
};
// That Emscripten depends on a Binaryen that is too old to optimize its output.
const BINARYEN = { name: "binaryen", packages: ["binaryen=121"] };
// Its gzip files are 5% smaller than zlib's.
const LIBDEFLATE = { name: "libdeflate", packages: ["libdeflate=1.25"] };
const NATIVE_COMPILER = { name: "googletest", packages: ["gxx=16", "gtest=1.18"] };

export const PINNED_PACKAGES = [EMSCRIPTEN, BINARYEN, LIBDEFLATE].flatMap(
  ({ packages }) => packages,
);
const SYSTEM_INCLUDES = process.env.RIATA_INCLUDE?.split(delimiter) ?? [];

/**
 * @typedef {object} Toolchain
 * @property {NodeJS.ProcessEnv} env For CMake and the compilers only: it may have another Node.
 * @property {string[]} includes The directories that contain Eigen and Boost.
 * @property {string[]} cmakeArguments
 */

/** @type {Toolchain} */
const SYSTEM_TOOLCHAIN = { env: process.env, includes: SYSTEM_INCLUDES, cmakeArguments: [] };

/** @param {string} compiler @param {string} source @param {string[]} flags */
function canLink(compiler, source, flags) {
  const cwd = mkdtempSync(join(tmpdir(), "riata-probe-"));
  writeFileSync(join(cwd, "probe.cpp"), `${source}\nint main() {}\n`);
  const isLinked = tryCommand(compiler, ["-std=c++23", "probe.cpp", ...flags], { cwd });
  rmSync(cwd, { recursive: true });
  return isLinked;
}

/** Whether the system has CMake, Ninja, and `compiler` with Eigen 5 and Boost. @param {string} compiler */
function hasSystemTools(compiler, source = "") {
  const headers = `#include <Eigen/Version>\n#include <boost/version.hpp>\n${source}`;
  return (
    tryCommand("cmake", ["--list-presets"]) &&
    tryCommand("ninja", ["--version"]) &&
    canLink(compiler, headers, ["-O3", ...SYSTEM_INCLUDES.map((directory) => `-I${directory}`)])
  );
}

/** The toolchain that the prebuilt core is compiled with. @returns {Toolchain} */
export function installPinnedToolchain() {
  const prefix = installEnvironment(EMSCRIPTEN);
  // A directory with Boost alone keeps the prefix's native headers out of the build.
  const boostDirectory = join(prefix, "boost-only");
  if (!existsSync(join(boostDirectory, "boost"))) {
    mkdirSync(boostDirectory, { recursive: true });
    symlinkSync("../include/boost", join(boostDirectory, "boost"));
  }
  const binDirectories = [prefix, installEnvironment(LIBDEFLATE)].map((path) => join(path, "bin"));
  const PATH = [...binDirectories, process.env.PATH].join(delimiter);
  return {
    env: { ...process.env, PATH, EM_BINARYEN_ROOT: installEnvironment(BINARYEN) },
    includes: [join(prefix, "include/eigen3"), boostDirectory],
    cmakeArguments: [],
  };
}

export function getWasmToolchain() {
  const versionCheck = "#include <emscripten/version.h>\nstatic_assert(__EMSCRIPTEN_major__ >= 4);";
  return !isInstalled(EMSCRIPTEN) && hasSystemTools("em++", versionCheck)
    ? SYSTEM_TOOLCHAIN
    : installPinnedToolchain();
}

/**
 * GCC with the sanitizers and GoogleTest, or undefined if they are absent and cannot be installed.
 * @returns {Toolchain | undefined}
 */
export function findNativeToolchain() {
  const hasSystemCompiler =
    !isInstalled(NATIVE_COMPILER) &&
    canLink("c++", "#include <gtest/gtest.h>\nstatic_assert(__GNUC__ >= 16);", [
      "-fsanitize=address,undefined",
      "-lgtest",
    ]);
  if (hasSystemCompiler && !isInstalled(EMSCRIPTEN) && hasSystemTools("c++"))
    return SYSTEM_TOOLCHAIN;
  if (!isAvailable(EMSCRIPTEN) || !(hasSystemCompiler || isAvailable(NATIVE_COMPILER)))
    return undefined;
  const toolchain = installPinnedToolchain();
  if (hasSystemCompiler) return toolchain;
  const prefix = installEnvironment(NATIVE_COMPILER);
  const compiler = `-DCMAKE_CXX_COMPILER=${join(prefix, "bin/g++")}`;
  return { ...toolchain, cmakeArguments: [compiler, `-DCMAKE_PREFIX_PATH=${prefix}`] };
}

/** Flags that give another Clang the target and the headers of Emscripten's. */
export function getEmscriptenFlags() {
  const { env, includes } = getWasmToolchain();
  runCommand("embuilder", ["build", "sysroot"], { ...TO_STDERR, env });
  /** @param {string} program @param {string} argument */
  const readOutput = (program, argument) =>
    execFileSync(program, [argument], { env, encoding: "utf8" }).trim();
  const sysroot = join(readOutput("em-config", "CACHE"), "sysroot");
  return [
    "--target=wasm32-unknown-emscripten",
    "-msimd128",
    `--sysroot=${sysroot}`,
    `-resource-dir=${readOutput("em++", "-print-resource-dir")}`,
    ...[join(sysroot, "include/compat"), ...includes].flatMap((path) => ["-isystem", path]),
  ];
}
