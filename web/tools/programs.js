// Finds the programs that tests and benchmarks drive, and installs Debian's when run as root.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { exitWithError, logMessage, runCommand, TO_STDERR, tryCommand } from "./shell.js";

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

/** @param {string[]} names */
export function findProgram(names) {
  const directories = process.env.PATH?.split(delimiter) ?? [];
  return names
    .flatMap((name) => directories.map((directory) => join(directory, name)))
    .find(existsSync);
}

// Ubuntu also has apt, but not these packages.
const canInstall = () =>
  process.getuid?.() === 0 && tryCommand("grep", ["-qx", "ID=debian", "/etc/os-release"]);

/** Installs a Debian package, or exits with an instruction. @param {string} name */
export function installDebianPackage(name) {
  if (!canInstall()) exitWithError(`install ${name}, then run this command again.`);
  logMessage(`installing ${name} (once)`);
  const options = { ...TO_STDERR, env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  runCommand("apt-get", ["-qq", "update"], options);
  runCommand("apt-get", ["-qq", "install", "-y", "--no-install-recommends", name], options);
}

/** @param {string} packageName @param {() => string | undefined} findPath */
function findOrInstall(packageName, findPath) {
  if (findPath() === undefined && canInstall()) installDebianPackage(packageName);
  return findPath();
}

/** The path of Chromium or Chrome. It is undefined or empty if there is none. */
export const findChromium = () =>
  findOrInstall(
    "chromium",
    () =>
      process.env.CHROME_BIN ??
      findProgram(["chromium", "chromium-browser", "google-chrome"]) ??
      [MAC_CHROME].find(existsSync),
  );

/** The path of Firefox. It is undefined or empty if there is none. */
export const findFirefox = () =>
  findOrInstall("firefox-esr", () => process.env.FIREFOX_BIN ?? findProgram(["firefox-esr"]));
