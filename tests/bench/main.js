// Runs the benchmarks that are named on the command line, or all.
import { cpus } from "node:os";
import { benchmarkCalibration } from "./calibration.js";
import { benchmarkCalls } from "./calls.js";
import { benchmarkEvidence, benchmarkHeldOutLoss } from "./evidence.js";
import { benchmarkFamilyQuality, benchmarkFamilySpeed } from "./families.js";
import { benchmarkPageLoad } from "./page.js";
import {
  benchmarkElasticNet,
  benchmarkOtherPaths,
  benchmarkPaths,
  benchmarkTightPaths,
} from "./path.js";
import { benchmarkPosterior } from "./posterior.js";
import { benchmarkQuality } from "./quality.js";
import {
  benchmarkHeldOutTables,
  benchmarkLargeTables,
  benchmarkReading,
  benchmarkTuningTables,
} from "./real-speed.js";
import { benchmarkReporting } from "./reporting.js";
import { benchmarkScaling } from "./scaling.js";
import { benchmarkBootstrap, benchmarkSelection } from "./selection.js";
import { benchmarkLevels, benchmarkSparsePaths } from "./sparse.js";

const BENCHMARKS = {
  // First, since a child process inherits its parent's peak memory.
  scaling: benchmarkScaling,
  path: benchmarkPaths,
  tight: benchmarkTightPaths,
  unseen: benchmarkOtherPaths,
  net: benchmarkElasticNet,
  sparse: benchmarkSparsePaths,
  levels: benchmarkLevels,
  selection: benchmarkSelection,
  real: benchmarkHeldOutTables,
  tuning: benchmarkTuningTables,
  large: benchmarkLargeTables,
  read: benchmarkReading,
  repeats: benchmarkBootstrap,
  posterior: benchmarkPosterior,
  reporting: benchmarkReporting,
  quality: benchmarkQuality,
  evidence: benchmarkEvidence,
  loss: benchmarkHeldOutLoss,
  calibration: benchmarkCalibration,
  families: benchmarkFamilySpeed,
  "family-quality": benchmarkFamilyQuality,
  calls: benchmarkCalls,
  page: benchmarkPageLoad,
};

const requestedNames = process.argv.slice(2);
const unknownName = requestedNames.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknownName) {
  console.error(
    `There is no benchmark "${unknownName}". The choices are ${Object.keys(BENCHMARKS).join(", ")}.`,
  );
  process.exit(1);
}
console.log(`${cpus()[0].model}, Node ${process.versions.node}`);
for (const [name, runBenchmark] of Object.entries(BENCHMARKS)) {
  if (requestedNames.length === 0 || requestedNames.includes(name)) await runBenchmark();
}
