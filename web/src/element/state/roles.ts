// Converts between one role per column, as the user sees it, and the library's options.
import { extent } from "d3-array";
import { getOwnProperty } from "../../common/values.ts";
import { findGroupColumns } from "../../design/row-groups.ts";
import { FAMILIES } from "../../family/families.ts";
import type { Table } from "../../index.ts";
import { findExclusionReason } from "../../table/classify.ts";
import type { Column } from "../../table/column.ts";
import { tryParseFormula } from "./formula.ts";
import {
  type ExplorerState,
  type ModelOptions,
  RESPONSE_OPTIONS,
  RESPONSE_ROLES,
  type Roles,
  type Settings,
  setOptions,
  setRoles,
  splitOptions,
} from "./state.ts";

/** The roles that only one column can have, besides the response. */
const SINGLE_ROLES = [
  "weights",
  "frequencies",
  "offset",
  "exposure",
  "trials",
  "status",
  "start",
  "cluster",
  "orderBy",
] as const;
const LIST_ROLES = ["x", "include", "exclude", "force", "strata"] as const;
const MAX_DEFAULT_CLASS_COUNT = 10;

export type Role =
  "y" | Exclude<(typeof LIST_ROLES)[number], "include"> | (typeof SINGLE_ROLES)[number];

const isSingleRole = (role: Role): role is (typeof SINGLE_ROLES)[number] =>
  SINGLE_ROLES.some((other) => other === role);

/** Text with several levels counts only in the last column, where classes are conventionally put. */
function canBeResponse(column: Column, isLast: boolean): boolean {
  if (findExclusionReason(column)) return false;
  if (column.kind === "text")
    return (
      column.levels.length >= 2 && column.levels.length <= (isLast ? MAX_DEFAULT_CLASS_COUNT : 2)
    );
  const [min, max] = extent(column.values);
  return min !== max;
}

/** Whether `roles.y` names a column that a change of read options has removed. */
export const isResponseObsolete = (table: Table, settings: Settings): boolean =>
  settings.ignoresUnknownColumns === true &&
  settings.roles.y !== undefined &&
  !table.columnNames.includes(settings.roles.y);

/** The column of the response: by default the last that a model could explain, or the last of all. */
export function getResponse(table: Table, settings: Settings): string {
  const { roles } = settings;
  const formulaResponse = tryParseFormula(roles.formula, table)?.response.column;
  if (formulaResponse !== undefined) return formulaResponse;
  if (roles.y !== undefined && !isResponseObsolete(table, settings)) return roles.y;
  const hasRole = (name: string): boolean => SINGLE_ROLES.some((role) => roles[role] === name);
  const column = table.columns.findLast(
    (other, j) => !hasRole(other.name) && canBeResponse(other, j === table.columns.length - 1),
  );
  return column?.name ?? table.columnNames.at(-1) ?? "";
}

export interface RoleResolver {
  getRole(column: Column): Role;
  /** Whether a column of numbers is fitted as levels. */
  isCategorical(name: string): boolean;
}

/** The roles that the library gives the columns under `settings`, its detected cluster included. */
export function createRoleResolver(table: Table, settings: Settings): RoleResolver {
  const { roles, options } = settings;
  const y = getResponse(table, settings);
  const formula = tryParseFormula(roles.formula, table);
  const factors = formula?.terms.flat().map((index) => formula.factors[index]);
  const formulaColumns = factors && new Set(factors.map(({ column }) => column));
  const named = new Set(
    factors?.flatMap(({ column, token }) => (token ? column : [])) ?? roles.x ?? roles.include,
  );
  const detected = findGroupColumns(table, {
    ...roles,
    y,
    x: [...named],
    classical: options.classical,
    cluster: roles.cluster === undefined && !roles.orderBy ? undefined : false,
    orderBy: false,
  });
  function getRole(column: Column): Role {
    const { name } = column;
    if (name === y) return "y";
    if (roles.force?.includes(name)) return "force";
    if (roles.strata?.includes(name)) return "strata";
    const singleRole = SINGLE_ROLES.find((role) => roles[role] === name);
    if (singleRole) return singleRole;
    if (detected.source?.column === column) return "cluster";
    if (formulaColumns ? !formulaColumns.has(name) : roles.exclude?.includes(name))
      return "exclude";
    if (named.has(name)) return "x";
    if (roles.x && !formula) return "exclude";
    const isUsable = !detected.identifiers.has(name) && !findExclusionReason(column);
    return isUsable || isCategorical(name) ? "x" : "exclude";
  }
  const isCategorical = (name: string): boolean =>
    roles.categorical?.includes(name) || detected.categorical.has(name);
  return { getRole, isCategorical };
}

/** Keeps the names that satisfy `predicate`, in every role but the response and `categorical`. */
function filterRoles(roles: Roles, predicate: (name: string) => boolean): Roles {
  const lists = LIST_ROLES.map((role) => [role, roles[role]?.filter(predicate)]);
  const singles = SINGLE_ROLES.map((role) => {
    const name = roles[role];
    return [role, name && !predicate(name) ? undefined : name];
  });
  return { ...roles, ...Object.fromEntries([...lists, ...singles]) };
}

/** A formula stays only if `y` is its response. Roles that were set for a guessed response stay too. */
function setResponse(state: ExplorerState, table: Table, y: string): ExplorerState {
  const currentY = getResponse(table, state);
  if (y === currentY && !isResponseObsolete(table, state)) return setRoles(state, { y });
  const [options, otherOptions] = splitOptions(state.options);
  const pickRoles = (roles: Roles): Roles =>
    Object.fromEntries(RESPONSE_ROLES.map((role) => [role, roles[role]]));
  const former = { options, roles: pickRoles(state.roles) };
  const formerResponses = { ...state.formerResponses, [state.roles.y ?? currentY]: former };
  const restored = getOwnProperty(formerResponses, y);
  const roles = state.roles.y === undefined ? former.roles : pickRoles(restored?.roles ?? {});
  return {
    ...setRoles(state, { ...roles, y, formula: undefined }),
    options: { ...otherOptions, ...restored?.options },
    formerResponses,
  };
}

/** Leaves out the columns of the roles that the family does not take, lest they become candidates. */
function removeUnsupportedRoles(state: ExplorerState): ExplorerState {
  const { roles, options } = state;
  const spec = options.family && getOwnProperty(FAMILIES, options.family);
  const unsupported = RESPONSE_ROLES.filter(
    (role) => spec && roles[role]?.length && !spec.options.includes(role),
  );
  if (unsupported.length === 0) return state;
  return setRoles(state, {
    ...Object.fromEntries(unsupported.map((role) => [role, undefined])),
    exclude: [...(roles.exclude ?? []), ...unsupported.flatMap((role) => roles[role] ?? [])],
  });
}

/** Makes the default response explicit first, so that its options cannot pass to another column. */
export function changeOptions(
  state: ExplorerState,
  table: Table,
  changes: ModelOptions,
): ExplorerState {
  if (!RESPONSE_OPTIONS.some((name) => name in changes)) return setOptions(state, changes);
  return removeUnsupportedRoles(
    setOptions(setResponse(state, table, getResponse(table, state)), changes),
  );
}

export function setFormula(
  state: ExplorerState,
  table: Table,
  formula: string | undefined,
): ExplorerState {
  const y = tryParseFormula(formula, table)?.response.column ?? getResponse(table, state);
  return setRoles(setResponse(state, table, y), { formula });
}

/** Returns the family to its default if it does not take `role`, which then implies one. */
function releaseFamily(state: ExplorerState, role: Role): ExplorerState {
  const spec = state.options.family && getOwnProperty(FAMILIES, state.options.family);
  const isUnsupported = RESPONSE_ROLES.some(
    (other) => other === role && spec?.options.includes(other) === false,
  );
  return isUnsupported ? setOptions(state, { family: undefined, link: undefined }) : state;
}

export function assignRole(
  state: ExplorerState,
  table: Table,
  name: string,
  role: Role,
): ExplorerState {
  if (role === "y") return setResponse(state, table, name);
  // The event is a value of the status if there is one, and else of a response without trials.
  const changesEvent = role === "status" || role === "trials" || state.roles.status === name;
  const cleared = {
    ...(changesEvent ? setOptions(state, { event: undefined }) : state),
    roles: filterRoles(state.roles, (other) => other !== name),
  };
  const column = table.columns.find((other) => other.name === name);
  if (!column) return cleared;
  // The rows are grouped in one way only.
  if (role === "cluster" || role === "orderBy")
    return setRoles(cleared, { cluster: undefined, orderBy: undefined, [role]: name });
  if (isSingleRole(role)) return setRoles(releaseFamily(cleared, role), { [role]: name });
  const defaultRole = createRoleResolver(table, cleared).getRole(column);
  if (defaultRole === role) return cleared;
  const list = role === "x" && !cleared.roles.x ? "include" : role;
  return setRoles(cleared, {
    [list]: [...(cleared.roles[list] ?? []), name],
    ...(defaultRole === "cluster" && role === "exclude" && { cluster: false }),
  });
}

export function setCategorical(
  state: ExplorerState,
  table: Table,
  name: string,
  isCategorical: boolean,
): ExplorerState {
  const others = state.roles.categorical?.filter((other) => other !== name) ?? [];
  const changed = setRoles(state, { categorical: isCategorical ? [...others, name] : others });
  if (isCategorical || !createRoleResolver(table, changed).isCategorical(name)) return changed;
  // The library fits a repeated identifier as levels, unless x names it.
  return setRoles(changed, { include: [...(state.roles.include ?? []), name] });
}

/** The roles as options of the library's calls, apart from any formula. */
export function toRoleOptions(
  table: Table,
  settings: Settings,
): Omit<Roles, "include" | "formula"> & { y: string } {
  const y = getResponse(table, settings);
  const columnNames = new Set(table.columnNames);
  const isUsed = (name: string): boolean =>
    name !== y && (!settings.ignoresUnknownColumns || columnNames.has(name));
  const roles = filterRoles(settings.roles, isUsed);
  const { formula, include, x, exclude, force, strata, categorical, ...singleRoles } = roles;
  const omitIfEmpty = (names?: readonly string[]) => (names?.length ? names : undefined);
  // The library excludes identifiers and dates unless x names them.
  const resolver = include?.length ? createRoleResolver(table, { ...settings, roles }) : undefined;
  const candidates = resolver && table.columns.filter((column) => resolver.getRole(column) === "x");
  const listDetectedLevels = (): string[] =>
    (candidates ?? []).flatMap(({ name }) => (resolver?.isCategorical(name) ? name : []));
  return {
    ...singleRoles,
    y,
    x: candidates?.map(({ name }) => name) ?? x,
    exclude: candidates ? undefined : omitIfEmpty(exclude),
    force: omitIfEmpty(force),
    strata: omitIfEmpty(strata),
    categorical: omitIfEmpty([
      ...new Set([...(categorical?.filter(isUsed) ?? []), ...listDetectedLevels()]),
    ]),
  };
}
