// The linters, format checks and type checker.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installEnvironment } from "./conda.js";
import { checkLayers } from "./layers.js";
import { exitWithError, listFiles, logMessage, root, runCommand, runPackageBin } from "./shell.js";
import { getEmscriptenFlags } from "./toolchain.js";

const CLANG_TOOLS = { name: "clang-tools", packages: ["clang-tools=22.1", "gtest=1.18"] };
const CPP_DIRECTORIES = ["cpp", "tests/cpp"];

/** @param {string} path */
const resolveClangPath = (path) => join(installEnvironment(CLANG_TOOLS), path);

/** @param {string[]} flags */
function runClangFormat(flags) {
  const files = CPP_DIRECTORIES.flatMap((directory) => listFiles(directory, /\.[ch]pp$/));
  runCommand(resolveClangPath("bin/clang-format"), [...flags, ...files]);
}

/**
 * Checks the sources of `directory` as one translation unit, since parsing Eigen takes most of the
 * time. Returns whether they pass.
 * @param {string} directory @param {string[]} targetFlags
 */
async function runClangTidy(directory, targetFlags) {
  const unityPath = join(root, "build/tidy", `${directory.replace("/", "-")}.cpp`);
  mkdirSync(dirname(unityPath), { recursive: true });
  const includeLines = listFiles(directory, /\.cpp$/).map(
    (file) => `#include "${join(root, file)}"\n`,
  );
  writeFileSync(unityPath, includeLines.join(""));
  const flags = [
    ...["-std=c++23", "-Icpp", "-Itests/cpp", '-DRIATA_ROOT=""', "-DRIATA_FULL_MODULE=true"],
    ...targetFlags,
    // For GoogleTest.
    ...["-idirafter", resolveClangPath("include")],
  ];
  const args = ["--quiet", "--header-filter=.*", unityPath, "--", ...flags];
  const child = spawn(resolveClangPath("bin/clang-tidy"), args, { cwd: root, stdio: "inherit" });
  const [status] = await once(child, "exit");
  return status === 0;
}

export async function runLinters() {
  logMessage("checking the TypeScript and JavaScript");
  runPackageBin("@biomejs/biome", ["ci", "--error-on-warnings"]);
  runPackageBin("typescript", ["-p", "web"]);
  checkLayers();
  logMessage("checking the C++");
  runClangFormat(["--dry-run", "--Werror"]);
  const targetFlags = getEmscriptenFlags();
  const results = await Promise.all(
    CPP_DIRECTORIES.map((directory) => runClangTidy(directory, targetFlags)),
  );
  if (results.includes(false)) exitWithError("clang-tidy reported errors.");
}

export function formatSources() {
  runClangFormat(["-i"]);
  runPackageBin("@biomejs/biome", ["check", "--write"]);
}
