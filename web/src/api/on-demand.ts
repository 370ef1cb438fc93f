// The calls whose code is loaded when they are first used.
import { loadChunk } from "../common/on-demand.ts";
import type { Data } from "../table/objects.ts";
import type { Bridge, BridgeOptions } from "./bridge.ts";
import type { BridgeLimit, LimitOptions } from "./bridge-limit.ts";
import type { KnownColumns } from "./column-names.ts";
import type { ModelFit, ModelFitOptions } from "./fit-model.ts";
import type {
  SimulateDataOptions,
  SimulatedData,
  SimulateOptions,
  Simulation,
} from "./simulate.ts";
import type { ValidateOptions } from "./validate.ts";
import type { Validation } from "./validation.ts";

/** Repeats `select` in each fold, and scores the model that it returns on the held-out rows. */
export async function validate<Source extends Data, const Given>(
  data: Source,
  options: ValidateOptions & KnownColumns<Source, Given>,
): Promise<Validation> {
  return (await loadChunk(import("./validate.ts"))).runValidation(data, options);
}

/** Fits a prespecified model by maximum likelihood, with standard errors and tests. */
export async function fitModel<Source extends Data, const Given>(
  data: Source,
  options: ModelFitOptions & KnownColumns<Source, Given>,
): Promise<ModelFit> {
  return (await loadChunk(import("./fit-model.ts"))).runModelFit(data, options);
}

/** Fits a path under the penalty λ Σ |b|^exponent. */
export async function bridge<Source extends Data, const Given>(
  data: Source,
  options: BridgeOptions & KnownColumns<Source, Given>,
): Promise<Bridge> {
  return (await loadChunk(import("./bridge.ts"))).fitBridge(data, options);
}

/** Samples the limiting distribution of a bridge estimator. */
export async function bridgeLimit(options: LimitOptions): Promise<BridgeLimit> {
  return (await loadChunk(import("./bridge-limit.ts"))).sampleBridgeLimit(options);
}

/** Runs `select` on data sets that are drawn from a design, and scores each criterion. */
export async function simulate(options: SimulateOptions): Promise<Simulation> {
  return (await loadChunk(import("./simulate.ts"))).runSimulation(options);
}

/** The first data set that `simulate` would draw with this seed. */
export async function simulateData(options: SimulateDataOptions): Promise<SimulatedData> {
  return (await loadChunk(import("./simulate.ts"))).drawSimulatedData(options);
}
