// The candidates that the option `sparse` adds to a design.
import { RiataError } from "../common/errors.ts";
import { quote } from "../common/format.ts";
import type { NumericColumn } from "../table/column.ts";
import { type DataOptions, toNameList } from "./options.ts";
import { SparseColumns } from "./sparse-columns.ts";
import { selectSubmatrix } from "./sparse-matrix.ts";
import type { ColumnVariable } from "./variables.ts";

type RoleOptions = Pick<DataOptions, "x" | "force" | "exclude">;

/** `options` without the names of sparse columns. */
export function omitSparseNames<Options extends RoleOptions>(
  options: Options,
  sparse: SparseColumns,
): Options {
  const omit = (option: keyof RoleOptions): string[] | undefined =>
    options[option] === undefined
      ? undefined
      : toNameList(options[option]).filter((name) => !sparse.has(name));
  return { ...options, x: omit("x"), force: omit("force"), exclude: omit("exclude") };
}

/** The fitted rows of all sparse columns but those of `exclude`, or of those that `x` names. */
export function selectSparseColumns(
  sparse: SparseColumns,
  options: RoleOptions,
  rows: Int32Array,
): SparseColumns {
  const [named, forced, excluded] = [options.x, options.force, options.exclude].map(
    (names) => new Set(toNameList(names).filter((name) => sparse.has(name))),
  );
  const conflict = [...forced].find((name) => excluded.has(name));
  if (conflict !== undefined) {
    const message = `Column ${quote(conflict)} is in both exclude and force. Remove it from one.`;
    throw new RiataError("INVALID_OPTION", message, { columns: [conflict] });
  }
  const isChosen = (name: string): boolean =>
    !excluded.has(name) && (named.size === 0 || named.has(name) || forced.has(name));
  const indices = [...sparse.names.keys()].filter((j) => isChosen(sparse.names[j]));
  return new SparseColumns(
    selectSubmatrix(sparse.matrix, rows, indices),
    indices.map((j) => sparse.names[j]),
  );
}

/** Each has one numeric term. Its `column` has no cells, since the sample holds them. */
export function createSparseVariables(
  { matrix: { values, rowIndices, columnPointers }, names }: SparseColumns,
  weights: Float64Array,
  options: RoleOptions,
): ColumnVariable[] {
  const forced = new Set(toNameList(options.force));
  const noValues = new Float64Array(0);
  return names.map((name, j) => {
    let fill = 0;
    for (let i = columnPointers[j]; i < columnPointers[j + 1]; i++)
      fill += weights[rowIndices[i]] * values[i];
    const column = { kind: "number", name, format: { type: "number" }, values: noValues };
    return {
      name,
      isForced: forced.has(name),
      column: column as NumericColumn,
      observedCodes: [],
      terms: [{ type: "numeric", name, column: name, fill }],
    };
  });
}
