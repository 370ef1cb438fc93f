// The options of each call on a table, with either `y` or `formula`.

import type { BootstrapOptions as Bootstrap } from "./bootstrap.ts";
import type { BridgeOptions as Bridge } from "./bridge.ts";
import type { NamesResponse } from "./column-names.ts";
import type { ModelFitOptions as ModelFit } from "./fit-model.ts";
import type { PosteriorOptions as Posterior } from "./posterior.ts";
import type { SelectOptions as Select } from "./select.ts";
import type { ValidateOptions as Validate } from "./validate.ts";

export type BootstrapOptions = Bootstrap & NamesResponse;
export type BridgeOptions = Bridge & NamesResponse;
export type ModelFitOptions = ModelFit & NamesResponse;
export type PosteriorOptions = Posterior & NamesResponse;
export type SelectOptions = Select & NamesResponse;
export type ValidateOptions = Validate & NamesResponse;
