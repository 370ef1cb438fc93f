// Doubts that the library cannot settle, because only the columns' names raise them.
import { quote } from "../common/format.ts";
import type { Table } from "../index.ts";
import { type Column, toLevelColumn } from "../table/column.ts";
import { createReadRemedy, type Remedy } from "./remedies.ts";
import { assignRole, createRoleResolver, getResponse } from "./state/roles.ts";
import { isFileContent } from "./state/source.ts";
import type { ExplorerState } from "./state/state.ts";

export interface Suggestion {
  text: string;
  remedy: Remedy;
}

type SuggestionFinder = (table: Table, state: ExplorerState) => Suggestion | undefined;

const DURATION_NAME_PATTERN = /time|days|weeks|months|years|duration|surv|follow|tenure/i;
const STATUS_NAME_PATTERN = /status|event|dea(d|th)|died|fustat|relapse|failed|churn/i;
const STATUS_VALUE_PATTERN = /^([012]|true|false|yes|no|dead|died|death|alive|censored|event)$/i;
/** Groups that can also be candidates, so that the library may not take them for clusters. */
const CLUSTER_NAME_PATTERN =
  /^(site|cent(er|re)|clinic|hospital|inst(itution)?|school|family|household)$/i;
/** With fewer values, a column is better fitted as levels. */
const MIN_CLUSTER_COUNT = 10;

const listLevels = (column: Column): readonly string[] => toLevelColumn(column).levels;

/** The first column names the rows, and the others have serial names, as samples do. */
const suggestTransposing: SuggestionFinder = (
  { columns: [first, ...others], rowCount },
  { input },
) => {
  const patterns = new Set(others.map(({ name }) => name.replace(/\d+/g, "0")));
  const hasRowNames = first?.kind === "text" && !first.isDate && first.levels.length === rowCount;
  const isUndecided =
    input && isFileContent(input.source.content) && input.readOptions.transpose === undefined;
  if (!isUndecided || !hasRowNames || patterns.size > others.length / 3) return undefined;
  return {
    text: "Each row is read as one observation.",
    remedy: createReadRemedy("Each row is a variable", { transpose: true }),
  };
};

/** Censored durations mislead every family but cox. */
const suggestSurvival: SuggestionFinder = (table, state) => {
  const { roles, options } = state;
  if (roles.status || roles.exposure || roles.formula || options.family) return undefined;
  const y = getResponse(table, state);
  const findName = (isMatch: (column: Column) => boolean): string | undefined => {
    const names = table.columns.filter(isMatch).map(({ name }) => name);
    return names.includes(y) ? y : names[0];
  };
  const status = findName(
    (column) =>
      STATUS_NAME_PATTERN.test(column.name) &&
      listLevels(column).every((level) => STATUS_VALUE_PATTERN.test(level)),
  );
  const duration = findName(
    ({ name, kind, isDate }) =>
      DURATION_NAME_PATTERN.test(name) && kind === "number" && !isDate && name !== status,
  );
  if (!status || !duration || (roles.y !== undefined && y !== status && y !== duration))
    return undefined;
  return {
    text: `If ${quote(duration)} is the time until ${quote(status)}, the rows with no event yet need a survival model.`,
    remedy: {
      label: "Fit the time to the event",
      apply: (current, currentTable) =>
        assignRole(
          assignRole(current, currentTable, duration, "y"),
          currentTable,
          status,
          "status",
        ),
    },
  };
};

const suggestCluster: SuggestionFinder = (table, state) => {
  const { roles, options } = state;
  const named = table.columns.filter(({ name }) => CLUSTER_NAME_PATTERN.test(name));
  if (named.length === 0 || roles.cluster !== undefined || roles.orderBy || options.classical)
    return undefined;
  const { getRole } = createRoleResolver(table, state);
  if (table.columns.some((column) => getRole(column) === "cluster")) return undefined;
  const { name } =
    named.find((column) => {
      const { length } = listLevels(column);
      return (
        ["x", "exclude"].includes(getRole(column)) &&
        length >= MIN_CLUSTER_COUNT &&
        2 * length <= table.rowCount
      );
    }) ?? {};
  if (name === undefined) return undefined;
  return {
    text: `Rows that share a ${quote(name)} are treated as independent.`,
    remedy: {
      label: "Treat them as clusters",
      apply: (...current) => assignRole(...current, name, "cluster"),
    },
  };
};

export const listSuggestions = (table: Table, state: ExplorerState): Suggestion[] =>
  [suggestTransposing, suggestSurvival, suggestCluster].flatMap((find) => find(table, state) ?? []);
