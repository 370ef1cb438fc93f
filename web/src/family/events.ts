// A column as indicators of one of its values.
import { type Column, type TextColumn, toLevelColumn } from "../table/column.ts";
import type { Level } from "./family-spec.ts";
import { findLevelIndex } from "./levels.ts";

/** The first row of each distinct value, up to `maxCount` values. */
export function findFirstOccurrences(column: Column, rows: Int32Array, maxCount: number): number[] {
  const values = column.kind === "number" ? column.values : column.codes;
  const firstRows = new Map<number, number>();
  for (let i = 0; i < rows.length && firstRows.size < maxCount; i++) {
    if (!firstRows.has(values[rows[i]])) firstRows.set(values[rows[i]], rows[i]);
  }
  return [...firstRows.values()];
}

/** `findDefault` returns the index of the level that is the event if none is `given`. */
export function encodeEvents(
  column: Column,
  rows: Int32Array,
  given: Level | undefined,
  findDefault: (classes: TextColumn, rows: Int32Array) => number,
): { indicators: Float64Array; event: Level } {
  const classes = toLevelColumn(column);
  const eventIndex =
    given === undefined ? findDefault(classes, rows) : findLevelIndex(classes, given, "event");
  const indicators = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    // An infinite value is passed on, for the core to reject.
    const value = column.kind === "number" ? column.values[rows[i]] : 0;
    indicators[i] = Number.isFinite(value) ? Number(classes.codes[rows[i]] === eventIndex) : value;
  }
  const level = classes.levels[eventIndex];
  if (column.kind === "number") return { indicators, event: Number(level) };
  return { indicators, event: level === "true" || level === "false" ? level === "true" : level };
}
