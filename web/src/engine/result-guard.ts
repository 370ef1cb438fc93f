// The last check before a result leaves the engine.
import { RiataError } from "../common/errors.ts";

/** The fields of the core's results that hold coefficients or probabilities. */
const GUARDED_FIELDS = new Set([
  "values",
  "coefficient",
  "coefficients",
  "replicates",
  "inclusion",
  "regularInclusion",
  "dimension",
  "probability",
  "singularProbability",
]);

/** The name of a guarded field that holds NaN. A result that is a bare array is guarded as a whole. */
function findNaNField(value: unknown, field: string, isGuarded: boolean): string | undefined {
  if (typeof value === "number") return isGuarded && Number.isNaN(value) ? field : undefined;
  if (typeof value !== "object" || value === null) return undefined;
  if (ArrayBuffer.isView(value))
    return isGuarded && (value as Float64Array).includes(Number.NaN) ? field : undefined;
  for (const [key, item] of Object.entries(value)) {
    const found = Array.isArray(value)
      ? findNaNField(item, field, isGuarded)
      : findNaNField(item, key, GUARDED_FIELDS.has(key));
    if (found) return found;
  }
  return undefined;
}

/** Throws NON_FINITE if a coefficient, probability or interval of `result` is NaN. */
export function rejectNaNResult(result: unknown): void {
  const field = findNaNField(result, "values", true);
  if (field === undefined) return;
  const message = `The computation gave NaN in "${field}", so there is no result. Check the response, offset and columns for extreme values, and rescale or exclude them.`;
  throw new RiataError("NON_FINITE", message);
}
