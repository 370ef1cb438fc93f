// The reporting calls on 100,000 rows.
import { fitModel, posterior, select, validate } from "riata";
import { drawData } from "../support/random.js";
import { formatNumber, startTable } from "./measure.js";

async function measureProcessorSeconds(run) {
  const start = process.cpuUsage();
  await run();
  const { user, system } = process.cpuUsage(start);
  return formatNumber((user + system) / 1e6);
}

export async function benchmarkReporting() {
  const addRow = startTable(
    "Reporting on 100,000 rows and 20 columns: processor seconds",
    "family",
    "select",
    "validate",
    "fitModel",
    "intervals of the mean",
    "of an observation",
  );
  for (const family of ["gaussian", "binomial", "poisson"]) {
    const effects = [0.5, 0, 0, -0.25, 0, 0, 0.1];
    const data = drawData(4, family, 100_000, 20, effects);
    const options = { y: "y", family };
    // A small sample leaves many models in the mixture.
    const post = await posterior(drawData(5, family, 300, 20, effects), options);
    const runs = [
      ...[select, validate, fitModel].map((call) => () => call(data, options)),
      () => post.intervals({ data, covers: "mean" }),
      ...(family === "binomial" ? [] : [() => post.intervals({ data, covers: "observation" })]),
    ];
    const seconds = [];
    for (const run of runs) seconds.push(await measureProcessorSeconds(run));
    addRow(family, ...seconds);
  }
}
