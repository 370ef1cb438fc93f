// Runs the peers in R. They receive the same bytes as riata, and time themselves.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installEnvironment } from "../../web/tools/conda.js";
import { installDebianPackage } from "../../web/tools/programs.js";
import { tryCommand } from "../../web/tools/shell.js";

const GLMNET = {
  name: "r",
  packages: [
    "r-base=4.5",
    "r-glmnet=5.0",
    "r-survival",
    "r-mass",
    "r-nnet",
    "r-sandwich",
    "r-data.table",
    "r-modeldata",
    "r-islr",
    "r-mlbench",
  ],
};

export const getGlmnetRscript = () => join(installEnvironment(GLMNET), "bin/Rscript");

/** Debian's R, with its package of BMS. */
export function getBmsRscript() {
  if (!tryCommand("Rscript", ["-e", "library(BMS)"])) installDebianPackage("r-cran-bms");
  return "Rscript";
}

/** Calls a function of peer.R with named vectors and strings, and returns the vectors that it lists. */
export function callR(program, name, inputs) {
  const directory = mkdtempSync(join(tmpdir(), "riata-bench-"));
  try {
    for (const [key, value] of Object.entries(inputs)) {
      if (typeof value === "string") writeFileSync(join(directory, `${key}.txt`), `${value}\n`);
      else if (value !== undefined)
        writeFileSync(
          join(directory, `${key}.f64`),
          Float64Array.from(typeof value === "number" ? [value] : value),
        );
    }
    const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
    const result = spawnSync(program, [join(import.meta.dirname, "peer.R"), name, directory], {
      env,
      encoding: "utf8",
    });
    if (result.status !== 0) throw new Error(`R failed in ${name}: ${result.stderr}`);
    const readOutput = (key) =>
      new Float64Array(new Uint8Array(readFileSync(join(directory, `${key}.out`))).buffer);
    return Object.fromEntries(
      readFileSync(join(directory, "outputs"), "utf8")
        .trim()
        .split("\n")
        .map((key) => [key, readOutput(key)]),
    );
  } finally {
    rmSync(directory, { recursive: true });
  }
}
