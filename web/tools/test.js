// Runs every test whose prerequisites exist or can be installed, and lists the skipped ones.
import { runNativeTests } from "./core.js";
import { findChromium, findFirefox } from "./programs.js";
import { exitWithError, logMessage, runPackageBin } from "./shell.js";
import { findNativeToolchain } from "./toolchain.js";

/** Skips `tests` with a message at exit. In CI it is an error. @param {string} tests @param {string} remedy */
function skipTests(tests, remedy) {
  if (process.env.CI) exitWithError(`CI is set, but ${tests} cannot run: ${remedy}.`);
  process.on("exit", () => logMessage(`skipped ${tests}: ${remedy}.`));
}

/** @param {string[]} vitestArguments If there are any, the C++ tests do not run. */
export function runTests(vitestArguments) {
  const env = { ...process.env, CHROME_BIN: findChromium(), FIREFOX_BIN: findFirefox() };
  if (!env.CHROME_BIN) skipTests("the tests in Chromium", "install it, or set CHROME_BIN");
  if (!env.FIREFOX_BIN) skipTests("the test in Firefox", "install firefox-esr, or set FIREFOX_BIN");
  if (vitestArguments.length === 0) {
    const toolchain = findNativeToolchain();
    if (toolchain) runNativeTests(toolchain);
    else skipTests("the C++ unit tests", "install micromamba, which provides their toolchain");
  }
  const args = ["run", "--config", "tests/vitest.config.js", ...vitestArguments];
  runPackageBin("vitest", args, { env });
}
