import { loadChunk } from "../common/on-demand.ts";
import type { DataOptions } from "../design/options.ts";
import type { ResolvedOptions } from "../design/resolved-options.ts";
import type { Data } from "../table/objects.ts";

/** Whether the options name the response and have no formula to translate. */
export function isResolved<Options extends DataOptions>(
  options: Options,
): options is Options & ResolvedOptions {
  return options.y !== undefined && options.formula === undefined;
}

/** Translates any formula. The parser is loaded on demand. */
export async function resolveOptions<Options extends DataOptions>(
  data: Data,
  given: Options,
): Promise<Options & ResolvedOptions> {
  const options = { ...given };
  if (isResolved(options)) return options;
  const { formula = "" } = options;
  const { resolveFormula } = await loadChunk(import("../formula/resolve.ts"));
  return { ...options, ...resolveFormula(data, formula, options), formula: undefined };
}
