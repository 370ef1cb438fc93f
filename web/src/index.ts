export {
  type Bootstrap,
  bootstrap,
  type CommonModel,
} from "./api/bootstrap.ts";
export type { Bridge } from "./api/bridge.ts";
export type { BridgeLimit, LimitOptions } from "./api/bridge-limit.ts";
export type * from "./api/call-options.ts";
export type { CriteriaOptions, CrossValidationOptions } from "./api/criteria-options.ts";
export type { ModelFit } from "./api/fit-model.ts";
export type { Interval, IntervalOptions } from "./api/intervals.ts";
export { lassoPath, type Matrix, type PathOptions } from "./api/lasso-path.ts";
export {
  bridge,
  bridgeLimit,
  fitModel,
  simulate,
  simulateData,
  validate,
} from "./api/on-demand.ts";
export type { Path } from "./api/path.ts";
export { posterior } from "./api/posterior.ts";
export type { Posterior, ProbableModel } from "./api/posterior-result.ts";
export { type ReadOptions, readCSV } from "./api/read-csv.ts";
export type { EffectOptions, PartialEffectOptions } from "./api/reported-fit.ts";
export { select } from "./api/select.ts";
export type { CrossValidation, PathEvent, Selection } from "./api/selection.ts";
export type {
  Performance,
  SimulateDataOptions,
  SimulatedData,
  SimulateOptions,
  Simulation,
} from "./api/simulate.ts";
export type { DesignName, SimulationDesign } from "./api/simulation-designs.ts";
export type { Validation } from "./api/validation.ts";
export type { DataOptions, EvidenceOptions } from "./design/options.ts";
export type { NamedSparseMatrix } from "./design/sparse-columns.ts";
export type { SparseMatrix } from "./design/sparse-matrix.ts";
export type { Progress, RunOptions } from "./engine/progress-monitor.ts";
export type { Family } from "./family/families.ts";
export type { Level, MetricName } from "./family/family-spec.ts";
export type { Link } from "./family/links.ts";
export * from "./model.ts";
export type { Criterion } from "./report/criteria.ts";
export type { Effect } from "./report/effects.ts";
export type { Metric, Metrics } from "./report/metrics.ts";
export type { PartialEffect, PartialEffectPoint } from "./report/partial-effect.ts";
export type { CredibleSet } from "./report/posterior.ts";
export type { Table } from "./table/table.ts";
