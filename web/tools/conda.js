// Pinned programs from conda-forge, kept in the user's cache directory and shared between clones.
import { createHash } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { exitWithError, logMessage, runCommand, TO_STDERR, tryCommand } from "./shell.js";

const CACHE_DIRECTORY = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "riata");

/** @typedef {{ name: string, packages: string[] }} CondaEnvironment */

/** @param {CondaEnvironment} environment */
function getPrefix({ name, packages }) {
  const packagesHash = createHash("sha256").update(packages.join()).digest("hex").slice(0, 8);
  return join(CACHE_DIRECTORY, `${name}-${packagesHash}`);
}

const findConda = () =>
  ["micromamba", "mamba", "conda"].find((program) => tryCommand(program, ["--version"]));

/** @param {CondaEnvironment} environment */
export function isInstalled(environment) {
  return existsSync(join(getPrefix(environment), "ready"));
}

/** Whether `environment` is installed or can be. @param {CondaEnvironment} environment */
export function isAvailable(environment) {
  return isInstalled(environment) || findConda() !== undefined;
}

/** Installs `environment` unless it exists, and returns its prefix. @param {CondaEnvironment} environment */
export function installEnvironment(environment) {
  const prefix = getPrefix(environment);
  if (isInstalled(environment)) return prefix;
  const { name, packages } = environment;
  const conda =
    findConda() ??
    exitWithError(`install micromamba, which provides ${name}, then run this command again.`);
  logMessage(`installing ${packages.join(", ")} into ${prefix} (once)`);
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "-c", "conda-forge"];
  runCommand(conda, ["create", "-qy", "-p", prefix, ...channel, ...packages], TO_STDERR);
  writeFileSync(join(prefix, "ready"), "");
  return prefix;
}
