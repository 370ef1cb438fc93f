export { type Diagnostic, RiataError } from "./common/errors.ts";
export type { CellIssue } from "./model/cell-issues.ts";
export { loadModel } from "./model/load-model.ts";
export type { Model, PredictOptions, SurvivalOptions } from "./model/model.ts";
export type { SavedModel } from "./model/saved-model.ts";
export type { Data } from "./table/objects.ts";
