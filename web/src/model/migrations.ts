// Upgrades of saved models, one format at a time. The result is validated afterwards, so a
// migration passes a damaged field on unchanged.
import { isRecord } from "../common/values.ts";

type Json = Record<string, unknown>;

/** Format 1 has numeric and categorical terms only, and saves no cell formats or mean offsets. */
function migrateFormat1(saved: Json): Json {
  if (!Array.isArray(saved.terms) || !saved.terms.every(isRecord)) return { ...saved, columns: [] };
  const createCellSpec = (type: string): Json => ({ format: { type }, unfittedValues: [] });
  const migrateOffset = (offset: unknown): unknown =>
    isRecord(offset) ? { column: offset.column, fill: null, ...createCellSpec("number") } : offset;
  const columnTypes = new Map<unknown, string>([
    ...saved.terms.map(({ variable }): [unknown, string] => [variable, "number"]),
    ...[saved.levels]
      .flat()
      .filter(isRecord)
      .map(({ variable }): [unknown, string] => [variable, "text"]),
  ]);
  return {
    ...saved,
    terms: saved.terms.map((term) => ({
      ...term,
      type: term.level === undefined ? "numeric" : "categorical",
      column: term.variable,
    })),
    columns: Array.from(columnTypes, ([name, type]) => ({ name, ...createCellSpec(type) })),
    offset: migrateOffset(saved.offset),
    exposure: migrateOffset(saved.exposure),
  };
}

/** Entry i upgrades format i + 1. */
const MIGRATIONS = [migrateFormat1];

/** Upgrades `saved` from `format` to the current one. */
export function migrateModel(saved: Json, format: number): Json {
  return MIGRATIONS.slice(format - 1).reduce(
    (model, migrate, step) => ({ ...migrate(model), format: format + step + 1 }),
    saved,
  );
}
