import { RiataError } from "../common/errors.ts";

/** Wraps an unexpected error in a RiataError. */
export function toRiataError(cause: unknown): RiataError {
  if (cause instanceof RiataError) return cause;
  const detail = cause instanceof Error ? cause.message : String(cause);
  if (/allocat|out of memory|memory limit|invalid string length/i.test(detail)) {
    return new RiataError(
      "OUT_OF_MEMORY",
      "There is not enough memory for these data. Use fewer rows or columns.",
      { cause },
    );
  }
  return new RiataError(
    "INTERNAL",
    `The computation stopped unexpectedly (${detail}). Later calls are not affected.`,
    { cause },
  );
}
