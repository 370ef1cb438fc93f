// The columns that make up the response: y, and for a duration its status and its strata.
import { type Column, type TextColumn, toCategoricalColumn } from "../table/column.ts";
import type { Table } from "../table/table.ts";
import { toNameList } from "./options.ts";
import type { ResolvedOptions } from "./resolved-options.ts";

export interface ResponseColumns {
  response: Column;
  status: Column | undefined;
  strata: TextColumn[];
}

export interface Strata {
  columns: TextColumn[];
  /** For each stratum, its level of each column. */
  labels: string[][];
  /** For each fitted row, its stratum. */
  indices: Int32Array;
}

export function getResponseColumns(table: Table, options: ResolvedOptions): ResponseColumns {
  const { y, status, strata } = options;
  const getNamedColumn = (name: string, option: string): Column =>
    table.getColumn(name, `, which the option ${option} names`);
  return {
    response: table.getColumn(y),
    status: status === undefined ? undefined : getNamedColumn(status, "status"),
    strata: [...new Set(toNameList(strata))].map((name) =>
      toCategoricalColumn(getNamedColumn(name, "strata")),
    ),
  };
}

/** Numbers the combinations of levels in `rows`, in order of first occurrence. */
export function encodeStrata(columns: TextColumn[], rows: Int32Array): Strata | undefined {
  if (columns.length === 0) return undefined;
  const labels: string[][] = [];
  const indexByKey = new Map<string, number>();
  const indices = rows.map((row) => {
    const key = columns.map(({ codes }) => codes[row]).join();
    if (!indexByKey.has(key))
      indexByKey.set(key, labels.push(columns.map(({ levels, codes }) => levels[codes[row]])) - 1);
    return indexByKey.get(key) as number;
  });
  return { columns, labels, indices };
}
