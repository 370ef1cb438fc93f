import { RiataError } from "../common/errors.ts";
import { attachState } from "../common/state.ts";
import {
  type Validators,
  validateBoolean,
  validateNonEmptyNumbers,
  validateNumber,
  validateOptions,
} from "../common/validators.ts";
import { createDesign, type Design } from "../design/design.ts";
import type { DesignSpec } from "../design/design-spec.ts";
import type { DataOptions } from "../design/options.ts";
import type { PathResult } from "../engine/jobs.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { runJob } from "../engine/run.ts";
import type { Model } from "../model/model.ts";
import { summarizeBridge } from "../report/bridge.ts";
import type { Data } from "../table/objects.ts";
import { estimateGridTime } from "./cost.ts";
import { createDesignJob, removeConstantTerms } from "./design-job.ts";
import { Fit } from "./fit.ts";
import { isResolved, resolveOptions } from "./formula.ts";
import { Path } from "./path.ts";
import { DATA_VALIDATORS, RESPONSE_KEYS, RUN_VALIDATORS, refuseLimits } from "./shared-options.ts";

export interface BridgeOptions extends DataOptions, RunOptions {
  /** ν, above 0. 1 is the lasso, and 2 is ridge regression. */
  exponent: number;
  /** A decreasing list. By default 100 values, from heavy shrinkage to almost none. */
  lambda?: ArrayLike<number>;
  standardize?: boolean;
}

const VALIDATORS: Validators<BridgeOptions> = {
  ...DATA_VALIDATORS,
  ...RUN_VALIDATORS,
  ...refuseLimits("the solvers of bridge are unconstrained"),
  exponent: validateNumber,
  lambda: validateNonEmptyNumbers,
  standardize: validateBoolean,
};

/** The relative tolerance within which `model` matches a λ of the path. */
const LAMBDA_TOLERANCE = 1e-12;

/** The estimates under the penalty λ Σ|b|^ν, along a list of λ. */
export class Bridge extends Fit {
  readonly exponent: number;
  readonly terms: string[];
  readonly path: Path;
  /** @internal */
  declare private readonly getState: () => { spec: DesignSpec };

  /** @internal */
  constructor(design: Design, result: PathResult, exponent: number) {
    super(design, result);
    const { spec } = removeConstantTerms(design, result.path);
    attachState(this, { spec });
    this.exponent = exponent;
    this.terms = spec.terms.map(({ name }) => name);
    this.path = new Path(result.path, this);
  }

  /** The model at one of `path.lambda`. */
  model(which: { lambda: number }): Model {
    validateOptions(which, { lambda: validateNumber }, ["lambda"]);
    const lambda = this.path.lambda.find(
      (solved) => Math.abs(solved - which.lambda) <= LAMBDA_TOLERANCE * solved,
    );
    if (lambda === undefined) {
      const message = `λ = ${which.lambda} was not solved. Use one of path.lambda, or give it to bridge in the option lambda.`;
      throw new RiataError("INVALID_OPTION", message);
    }
    return this.createModel(this.getState().spec, this.path.interpolate(lambda), "bridge", lambda);
  }

  /** The size and deviance at about ten of the λ. */
  summary(): string {
    return summarizeBridge(this);
  }
}

export async function fitBridge(data: Data, options: BridgeOptions): Promise<Bridge> {
  validateOptions(options, VALIDATORS, [RESPONSE_KEYS, "exponent"]);
  const monitor = new ProgressMonitor(options);
  const design = createDesign(
    data,
    isResolved(options) ? options : await resolveOptions(data, options),
  );
  const { exponent, lambda } = options;
  const request = { exponent, lambda: lambda && new Float64Array(lambda) };
  const gridCount = ((exponent < 1 ? 60 : 5) * (lambda?.length ?? 100)) / 100;
  const milliseconds = gridCount * estimateGridTime(design.matrix, design.family);
  const job = createDesignJob(design, options, request, milliseconds);
  return new Bridge(design, await runJob({ kind: "path", ...job }, monitor), exponent);
}
