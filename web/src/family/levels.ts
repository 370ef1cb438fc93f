// The levels of a categorical column, as options name them.
import { RiataError } from "../common/errors.ts";
import { quote, suggestName } from "../common/format.ts";
import { createLevelFinder, type TextColumn } from "../table/column.ts";
import type { Level } from "./family-spec.ts";

/** The index of `level` in `column.levels`. `option` is the option that names it. */
export function findLevelIndex(column: TextColumn, level: Level, option: string): number {
  const index = createLevelFinder(column.levels, column.format)(String(level));
  if (index !== undefined) return index;
  const message = `Column ${quote(column.name)} has no value ${quote(String(level))}, which the option ${option} names. ${suggestName(String(level), column.levels)}`;
  throw new RiataError("UNKNOWN_LEVEL", message, { columns: [column.name] });
}
