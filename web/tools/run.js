// The npm scripts. Each first installs what it needs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { formatSources, runLinters } from "./lint.js";
import { getCoreFiles, updatePrebuilt, verifyPrebuilt } from "./prebuilt.js";
import { findChromium } from "./programs.js";
import {
  exitWithError,
  logMessage,
  readManifest,
  root,
  runCommand,
  runPackageBin,
  TO_STDERR,
} from "./shell.js";
import { runTests } from "./test.js";

const [command, ...args] = process.argv.slice(2);
const manifest = readManifest(".");

function checkNodeVersion() {
  const requiredMajor = Number(manifest.engines.node.replace(">=", ""));
  if (Number.parseInt(process.versions.node, 10) < requiredMajor)
    exitWithError(`Node ${requiredMajor} or later is required, but this is ${process.version}.`);
}

/** Runs `npm ci` unless every dependency is installed at its pinned version. */
function installDependencies() {
  const isCurrent = Object.entries(manifest.devDependencies).every(([name, version]) => {
    const directory = join("node_modules", name);
    return (
      existsSync(join(root, directory, "package.json")) &&
      readManifest(directory).version === version
    );
  });
  if (isCurrent) return;
  logMessage("installing the npm packages");
  // The calling npm exports its options, such as the --dry-run of `npm pack`.
  const npmCommand = "npm ci --ignore-scripts --include=dev --no-audit --no-fund --no-dry-run";
  runCommand(npmCommand, [], { ...TO_STDERR, shell: true });
}

async function buildDist() {
  const coreFiles = getCoreFiles();
  // It imports esbuild, which may have been installed just now.
  const { buildPackage } = await import("./package.js");
  await buildPackage(coreFiles);
}

async function buildDistAndSite() {
  await buildDist();
  runPackageBin("vite", ["build", "web/demo", "--logLevel", "warn"]);
}

/** @type {Record<string, () => unknown>} */
const COMMANDS = {
  package: buildDist,
  build: buildDistAndSite,
  core: args.includes("--check") ? verifyPrebuilt : updatePrebuilt,
  lint: runLinters,
  format: formatSources,
  async start() {
    await buildDist();
    runPackageBin("vite", ["web/demo", ...args]);
  },
  async test() {
    await buildDistAndSite();
    runTests(args);
  },
  async bench() {
    await buildDistAndSite();
    const CHROME_BIN = findChromium() || exitWithError("install Chromium, or set CHROME_BIN.");
    const env = { ...process.env, CHROME_BIN };
    runCommand(process.execPath, ["tests/bench/main.js", ...args], { env });
  },
};

checkNodeVersion();
installDependencies();
await COMMANDS[command]();
