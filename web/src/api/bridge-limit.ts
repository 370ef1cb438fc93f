import type { Diagnostic } from "../common/errors.ts";
import {
  createIntegerValidator,
  createValidator,
  type Validators,
  validateNonEmptyNumbers,
  validateNumber,
  validateNumbers,
  validateOptions,
} from "../common/validators.ts";
import { isList, toPlainFields } from "../common/values.ts";
import { translateMatrixDiagnostic } from "../design/diagnostics.ts";
import { NO_MATRIX } from "../design/matrix.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { runJob } from "../engine/run.ts";
import { RUN_VALIDATORS } from "./shared-options.ts";

export interface LimitOptions extends RunOptions {
  /** The true β. */
  coefficients: ArrayLike<number>;
  /** I, the information in one row: the limit of X'diag(v)X / (nφ). An array of rows. */
  information: readonly ArrayLike<number>[];
  /** ν */
  exponent: number;
  /** λ0: the limit of λ_n / √n, or for ν < 1 of λ_n / n^(ν/2). Here λ_n = nλ/φ. */
  lambda: number;
  /** By default 10,000. */
  draws?: number;
}

/** Draws from the limiting distribution of √n (β̂ − β). */
export class BridgeLimit {
  /** For each coefficient, all its draws. */
  readonly draws: Float64Array[];
  /** For each coefficient, the fraction of draws that are exactly 0. */
  readonly zeroShare: Float64Array;
  readonly diagnostics: readonly Diagnostic[] = [];

  /** @internal */
  constructor(vectors: Float64Array[]) {
    this.draws = Array.from(vectors[0], (_, j) =>
      Float64Array.from(vectors, (vector) => vector[j]),
    );
    this.zeroShare = Float64Array.from(
      this.draws,
      (values) => values.filter((value) => value === 0).length / values.length,
    );
  }

  toJSON(): Record<string, unknown> {
    return toPlainFields(this);
  }
}

export async function sampleBridgeLimit(options: LimitOptions): Promise<BridgeLimit> {
  const dimension = options?.coefficients?.length;
  const isSquare = (value: unknown): boolean =>
    Array.isArray(value) &&
    value.length === dimension &&
    value.every((row) => isList(row) && row.length === dimension);
  const rules: Validators<LimitOptions> = {
    ...RUN_VALIDATORS,
    coefficients: validateNonEmptyNumbers,
    information: createValidator("a square array of rows, with one for each coefficient", isSquare),
    exponent: validateNumber,
    lambda: validateNumber,
    draws: createIntegerValidator(1, 1e6),
  };
  validateOptions(options, rules, ["coefficients", "information", "exponent", "lambda"]);
  const { exponent, lambda, seed, draws = 10_000 } = options;
  const cells = options.information.flatMap((row) => Array.from(row));
  validateNumbers(cells, "information");
  const request = {
    coefficients: new Float64Array(options.coefficients),
    information: new Float64Array(cells),
    exponent,
    lambda,
    seed,
    draws,
  };
  const milliseconds = draws * dimension * (exponent < 1 ? 0.1 : 0.005);
  return new BridgeLimit(
    await runJob(
      {
        kind: "bridgeLimit",
        request,
        matrix: NO_MATRIX,
        translateDiagnostic: translateMatrixDiagnostic,
        milliseconds,
        tasks: draws,
      },
      new ProgressMonitor(options),
    ),
  );
}
