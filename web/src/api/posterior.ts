import {
  createEnumValidator,
  createIntegerValidator,
  createObjectValidator,
  createUnionValidator,
  type Validators,
  validateBoolean,
  validateNumber,
  validateOptions,
} from "../common/validators.ts";
import { isRecord } from "../common/values.ts";
import type { Design } from "../design/design.ts";
import type { DataOptions, EvidenceOptions } from "../design/options.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { type Job, runJob } from "../engine/run.ts";
import type { Data } from "../table/objects.ts";
import type { KnownColumns } from "./column-names.ts";
import { estimatePosteriorTime } from "./cost.ts";
import { createDesignJob } from "./design-job.ts";
import { createEvidenceRequest, fitWithoutOutliers } from "./evidence.ts";
import { Posterior } from "./posterior-result.ts";
import {
  DATA_VALIDATORS,
  EVIDENCE_VALIDATORS,
  RESPONSE_KEYS,
  RUN_VALIDATORS,
  refuseLimits,
} from "./shared-options.ts";

export const PRIORS = ["robust", "g", "zellner-siow", "hyper-g", "hyper-g/n"] as const;
const MODEL_PRIORS = ["scott-berger", "uniform"] as const;
const METHODS = ["auto", "exact", "gibbs"] as const;

export interface PosteriorOptions extends DataOptions, EvidenceOptions, RunOptions {
  /** The prior on a model's coefficients. By default robust. */
  prior?: (typeof PRIORS)[number];
  /** The prior on models; an object gives a beta-binomial prior. By default scott-berger. */
  modelPrior?: (typeof MODEL_PRIORS)[number] | { alpha: number; beta: number };
  intercept?: boolean;
  /** By default models are enumerated if that takes a few seconds at most, and else sampled. */
  method?: (typeof METHODS)[number];
  /** The sampler's number of chains. By default 4. */
  chains?: number;
  /** The number of sweeps in each chain. By default the sampler runs until it has converged. */
  sweeps?: number;
  /** σ² for gaussian, or the overdispersion. By default it is estimated, and 1 for binomial. */
  dispersion?: number;
}

const VALIDATORS: Validators<PosteriorOptions> = {
  ...DATA_VALIDATORS,
  ...RUN_VALIDATORS,
  ...EVIDENCE_VALIDATORS,
  ...refuseLimits("the priors of posterior are on unbounded coefficients"),
  prior: createEnumValidator(PRIORS),
  modelPrior: createUnionValidator(
    createObjectValidator({ alpha: validateNumber, beta: validateNumber }, ["alpha", "beta"]),
    createEnumValidator(MODEL_PRIORS),
  ),
  intercept: validateBoolean,
  method: createEnumValidator(METHODS),
  chains: createIntegerValidator(1, 64),
  sweeps: createIntegerValidator(1, 1e8),
  dispersion: validateNumber,
};

/** The posterior probability that each variable is in the model. */
export async function posterior<Source extends Data, const Given>(
  data: Source,
  options: PosteriorOptions & KnownColumns<Source, Given>,
): Promise<Posterior> {
  validateOptions(options, VALIDATORS, [RESPONSE_KEYS]);
  const monitor = new ProgressMonitor(options);
  const { prior, modelPrior, intercept, method, chains, sweeps, dispersion, seed } = options;
  const { classical = false, groupLevels } = options;
  const takesLevelsWhole = groupLevels ?? classical;
  const request = {
    ...(isRecord(modelPrior) ? { modelPrior: "beta-binomial", ...modelPrior } : { modelPrior }),
    ...{ prior, intercept, method, chains, sweeps, dispersion, seed },
  };
  const createJob = (design: Design): Omit<Job, "kind"> =>
    createDesignJob(
      design,
      // Without an intercept a constant column is a candidate, which standardization would prevent.
      { standardize: intercept },
      { ...request, ...createEvidenceRequest(design, options, takesLevelsWhole) },
      estimatePosteriorTime(design.matrix, design.family),
    );
  // Without an intercept, a level with no term would be fitted as 0.
  const referenceCoding = intercept === false ? "none" : takesLevelsWhole ? "all" : "minimal";
  const { design, result } = await fitWithoutOutliers(
    data,
    options,
    { referenceCoding, isRetained: true },
    (unchecked) =>
      runJob({ kind: "posterior", ...createJob(unchecked) }, monitor, { isLast: false }),
  );
  monitor.finish();
  return new Posterior(design, result, createJob(design), dispersion !== undefined);
}
