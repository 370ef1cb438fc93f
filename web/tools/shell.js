// Runs other programs and logs progress.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

/** @typedef {import("node:child_process").SpawnSyncOptions} SpawnOptions */

export const root = join(import.meta.dirname, "../..");

/** Logs to stderr, so that `npm pack --json` stays parseable. @param {string} message */
export function logMessage(message) {
  console.error(`riata: ${message}`);
}

/** @param {string} message @returns {never} */
export function exitWithError(message) {
  logMessage(message);
  process.exit(1);
}

/**
 * Returns whether the command exits with status 0.
 * @param {string} command @param {string[]} args @param {SpawnOptions} [options]
 */
export function tryCommand(command, args, options) {
  return spawnSync(command, args, { cwd: root, stdio: "ignore", ...options }).status === 0;
}

/** Exits if the command fails. @param {string} command @param {string[]} args @param {SpawnOptions} [options] */
export function runCommand(command, args, options) {
  if (!tryCommand(command, args, { stdio: "inherit", ...options })) {
    exitWithError(`failed: ${command} ${args.slice(0, 4).join(" ")}`);
  }
}

/** Options that send all of a program's output to stderr. @type {SpawnOptions} */
export const TO_STDERR = { stdio: ["ignore", 2, 2] };

/** @param {string[]} segments The path from the root. */
export const readText = (...segments) => readFileSync(join(root, ...segments), "utf8");

/** @param {string} directory The path from the root. */
export const readManifest = (directory) => JSON.parse(readText(directory, "package.json"));

/**
 * Runs an npm package's executable with this Node, since node_modules/.bin needs a shell on Windows.
 * @param {string} packageName @param {string[]} args @param {SpawnOptions} [options]
 */
export function runPackageBin(packageName, args, options) {
  const directory = join("node_modules", packageName);
  const [script] = Object.values(readManifest(directory).bin);
  runCommand(process.execPath, [join(directory, script), ...args], options);
}

/**
 * The sorted paths from the root, with forward slashes, of the files below `directory`.
 * @param {string} directory @param {RegExp} pattern
 */
export function listFiles(directory, pattern) {
  return readdirSync(join(root, directory), { recursive: true, encoding: "utf8" })
    .filter((file) => pattern.test(file))
    .map((file) => posix.join(directory, ...file.split(sep)))
    .sort();
}
