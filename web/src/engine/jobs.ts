// The input and the result of each job of the core. cpp/wasm builds the results.

import type { SparseCoefficients } from "../design/coefficient-layout.ts";
import type { CoreDiagnostic } from "../design/diagnostics.ts";
import type { MatrixSource } from "../design/matrix.ts";

/** Point k has the entries from starts[k] to starts[k + 1]. */
export interface PathArrays extends SparseCoefficients {
  lambda: Float64Array;
  deviance: Float64Array;
  kktError: Float64Array;
  starts: Int32Array;
  /** db/dλ on either side of each entry; empty where straight lines join the points. */
  slopesAbove: Float64Array;
  slopesBelow: Float64Array;
  /**
   * Coefficient vectors above the first λ, at the Chebyshev points of t = lambda[0] / λ from 0 to 1.
   * Empty if the solution there is that of the first λ.
   */
  tail: Float64Array[];
  scale: Float64Array;
}

export interface PathResult {
  path: PathArrays;
  theta?: number;
  diagnostics: CoreDiagnostic[];
}

export interface Choice extends SparseCoefficients {
  criterion: string;
  scores: Float64Array;
  lambda: number;
}

/** A curve or a product of the design's terms `inputs`. */
export interface CoreDerivedTerm {
  kind: "spline" | "log" | "product";
  inputs: Int32Array;
  /** The knots, the least argument of the logarithm, or the centers of the factors. */
  parameters: Float64Array;
  /** Its entries of the CoefficientLayout. */
  coefficients: Float64Array;
}

export interface EvidenceResult {
  derivedTerms: CoreDerivedTerm[];
  /** Indices into the fitted rows. If there are any, a posterior has no other field. */
  outlierRows: Int32Array;
  hasDependentRows: boolean;
}

/** Weighted sets of variables. Set i has the entries from offsets[i] to offsets[i + 1]. */
export interface ModelSample {
  offsets: Int32Array;
  variables: Int32Array;
  weights: Float64Array;
}

export interface SelectResult extends PathResult {
  /** Its derived terms belong to the choice of bayesFactor. */
  evidence: EvidenceResult;
  events: { lambda: number; term: number; enters: boolean }[];
  choices: Choice[];
  dispersion: number;
  cv?: {
    lambda: Float64Array;
    loss: Float64Array;
    standardError: Float64Array;
    repeats: { cvMin: number; cv1se: number }[];
  };
}

export interface BootstrapResult extends SelectResult {
  replicates: Float64Array[];
}

export interface Measures {
  /** The fraction of data sets in which exactly the true variables were chosen. */
  correct: number;
  /** The fraction in which they were all chosen. */
  contained: number;
  /** The fraction in which exactly the strong ones were chosen. */
  significant: number;
  size: number;
  /** Gaussian: (β̂ − β)'V(β̂ − β). Poisson: Σ(y − μ̂)². Binomial: per cent classified correctly. */
  error: number;
}

export interface StudyResult {
  /** The oracle's comes last. */
  performances: { name: string; means: Measures; standardError: Measures; sizes: Float64Array }[];
  replicates: number;
  diagnostics: CoreDiagnostic[];
}

/** Variables are counted as in `variables`, which holds their indices in the design. */
export interface PosteriorResult {
  variables: Int32Array;
  isExact: boolean;
  theta?: number;
  dispersion: number;
  converged: boolean;
  sweeps: number;
  inclusion: Float64Array;
  regularInclusion: Float64Array;
  standardError: Float64Array;
  dimension: Float64Array;
  singularProbability: number;
  singularError: number;
  logC: number;
  best: { variables: Int32Array; probability: number };
  models: { variables: Int32Array; probability: number }[];
  logFactors: Float64Array;
  evidence: EvidenceResult;
  derivedInclusion: Float64Array;
  credibleSets: { variables: Int32Array; probability: number }[];
  sample: ModelSample;
  /** The design effects' costs, which the job `intervals` takes back. */
  costs: Float64Array;
  /** For each term, and then the intercept. */
  coefficients: Float64Array;
  diagnostics: CoreDiagnostic[];
}

export interface FoldsResult {
  foldCount: number;
  /** For each fold of each repeat in turn, the held-out rows and their numbers of observations. */
  tasks: { rows: Int32Array; counts: Float64Array }[];
}

/** Its entries are the coefficients that add rank. */
export interface ModelFitResult extends SparseCoefficients {
  /** Of `values`, by column. */
  covariance: Float64Array;
  degreesOfFreedom: number;
  /** Under separation, a matrix whose quadratic form is positive for an unbounded contrast. Else empty. */
  divergence: Float64Array;
  theta?: number;
  /** For each variable; NaN if it has no test. */
  pValues: Float64Array;
  deviance: number;
  dispersion: number;
  diagnostics: CoreDiagnostic[];
}

export interface Results {
  folds: FoldsResult;
  fitModel: ModelFitResult;
  tTests: { pValues: Float64Array; criticalValue: number };
  /** Lower and upper ends in turn. */
  countIntervals: Float64Array;
  posterior: PosteriorResult;
  /** Lower and upper ends in turn. */
  intervals: Float64Array;
  path: PathResult;
  bootstrap: BootstrapResult;
  simulate: StudyResult;
  /** `status` and `trials` are empty unless the response has them. */
  simulateData: Record<"x" | "y" | "status" | "trials", Float64Array>;
  bridgeLimit: Float64Array[];
  select: SelectResult;
}

export interface CoreInput<Kind extends keyof Results = keyof Results> {
  kind: Kind;
  request: object;
  matrix: MatrixSource;
}
