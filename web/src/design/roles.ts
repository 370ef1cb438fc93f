// Which columns are candidates.
import { type Diagnostic, RiataError } from "../common/errors.ts";
import { quote, quoteAll } from "../common/format.ts";
import { type ExclusionReason, findExclusionReason, toCandidateColumn } from "../table/classify.ts";
import { type Column, toCategoricalColumn } from "../table/column.ts";
import type { Table } from "../table/table.ts";
import { type DataOptions, listRoleColumns, toNameList } from "./options.ts";
import { type ResolvedOptions, usesUnnamedColumns } from "./resolved-options.ts";
import type { GroupColumns } from "./row-groups.ts";
import { readRowOption } from "./row-values.ts";

const EXCLUSIONS: Record<ExclusionReason, { code: string; description: string }> = {
  constant: { code: "CONSTANT_COLUMN", description: "constant or empty" },
  identifier: { code: "IDENTIFIER_COLUMN", description: "identifiers or free text" },
  date: { code: "DATE_COLUMN", description: "dates or times" },
};

export function createExclusionDiagnostic(reason: ExclusionReason, columns: string[]): Diagnostic {
  const { code, description } = EXCLUSIONS[reason];
  const remedy = reason === "constant" ? "" : " To use one, name it in the option x.";
  return { code, message: `Left out as ${description}: ${quoteAll(columns)}.${remedy}`, columns };
}

/** By column, the option that names it. Of two options the earlier applies, unless they conflict. */
function findRoles(table: Table, options: DataOptions): Map<string, string> {
  const roles = new Map<string, string>();
  for (const option of ["y", "exclude", "force", "x"] as const) {
    for (const name of toNameList(options[option])) {
      table.getColumn(name, `, which the option ${option} names`);
      const role = roles.get(name) ?? option;
      const isConflict =
        (role === "y" && (option === "x" || option === "force")) ||
        (role === "exclude" && option === "force");
      if (isConflict) {
        const message = `Column ${quote(name)} is in both ${role} and ${option}. Remove it from one.`;
        throw new RiataError("INVALID_OPTION", message, { columns: [name] });
      }
      roles.set(name, role);
    }
  }
  for (const [option, name] of listRoleColumns(options)) {
    const role = roles.get(name) ?? option;
    const isResponseRole = option === "status" || option === "strata";
    if (isResponseRole && ["y", "x", "force"].includes(role)) {
      const message = `Column ${quote(name)} is in both ${role} and ${option}. Remove it from one.`;
      throw new RiataError("INVALID_OPTION", message, { columns: [name] });
    }
    roles.set(name, role);
  }
  return roles;
}

/** The mean number of observations that a row stands for. */
function computeMeanFrequency(table: Table, options: DataOptions): number {
  let product = 1;
  for (const option of ["frequencies", "trials"] as const) {
    if (options[option] === undefined) continue;
    const { values } = readRowOption(table, option, options[option]);
    const total = values.reduce((sum, frequency) => sum + (frequency || 0), 0);
    product *= Math.max(1, total / table.rowCount);
  }
  return product;
}

/** The candidate and forced columns, in the table's order, as numbers or levels. */
export function chooseColumns(
  table: Table,
  options: ResolvedOptions,
  groupColumns: GroupColumns | undefined,
  diagnostics: Diagnostic[],
): Column[] {
  const roles = findRoles(table, options);
  const categorical = new Set(toNameList(options.categorical));
  for (const name of categorical) table.getColumn(name, ", which the option categorical names");

  const meanFrequency = computeMeanFrequency(table, options);
  const excludedNames = new Map<ExclusionReason, string[]>();
  const chosen: Column[] = [];
  for (const column of table.columns) {
    const role = roles.get(column.name);
    const isNamed = role === "x" || role === "force";
    if (!isNamed && (role !== undefined || !usesUnnamedColumns(options))) continue;
    const isCategorical =
      categorical.has(column.name) || groupColumns?.categorical.has(column.name);
    const { source } = groupColumns ?? {};
    const groupsRows =
      source?.column.name === column.name && (source.kind === "cluster" || !source.isDetected);
    if (groupsRows && !isNamed && !categorical.has(column.name)) continue;
    const reason = groupColumns?.identifiers.has(column.name)
      ? "identifier"
      : findExclusionReason(column, meanFrequency);
    if (reason === "constant" || (reason && !isNamed && !isCategorical)) {
      if (!excludedNames.has(reason)) excludedNames.set(reason, []);
      excludedNames.get(reason)?.push(column.name);
    } else {
      chosen.push(isCategorical ? toCategoricalColumn(column) : toCandidateColumn(column));
    }
  }
  for (const [reason, names] of excludedNames)
    diagnostics.push(createExclusionDiagnostic(reason, names));
  return chosen;
}
