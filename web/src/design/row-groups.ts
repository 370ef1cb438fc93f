// Which rows depend on each other: those of one cluster, or of nearby times.
import { type Diagnostic, RiataError } from "../common/errors.ts";
import { formatCount, quote } from "../common/format.ts";
import { isIdentifierName, toCandidateColumn } from "../table/classify.ts";
import { type Column, MISSING_INDEX, toLevelColumn } from "../table/column.ts";
import type { Table } from "../table/table.ts";
import { type DataOptions, type EvidenceOptions, listRoleColumns, toNameList } from "./options.ts";

/** A repeated identifier with fewer values is an ordinary categorical variable. */
const MIN_DETECTED_CLUSTERS = 20;
const MIN_DETECTED_TIME_POINTS = 8;
const TIME_NAME_PATTERN = /date|datum|fecha|time|day|week|month|period|(_|ed ?)(at|on)$/i;
/** A column with the bare name of a sampling unit holds its identifier. */
const UNIT_NAME_PATTERN =
  /^(subj(ect)?|patient|participant|respondent|individual|person|pid|animal|mouse|rat|chick|cluster)$/i;
/** So does a column of integers with one of these names. As text it is a candidate. */
const LOCATION_NAME_PATTERN = /^(site|clinic|hospital|school|cent(er|re))$/i;
const BIRTH_NAME_PATTERN = /birth|born|^dob$/i;

export interface RowGroups {
  kind: "cluster" | "time";
  column: string;
  /** Whether no option named the column. */
  isDetected: boolean;
  /** For each fitted row, its cluster or the rank of its time, from 0. */
  indices: Int32Array;
  count: number;
  /** Whether they are the subjects of start-stop rows, which only folds and resamples keep whole. */
  isSubjects?: boolean;
}

export interface GroupColumns {
  /** The column that groups the rows. */
  source: { column: Column; kind: RowGroups["kind"]; isDetected: boolean } | undefined;
  /** Repeated identifiers with many values, which are no candidates. */
  identifiers: Set<string>;
  /** Numeric repeated identifiers with few values, which are categorical. */
  categorical: Set<string>;
}

type Options = DataOptions & EvidenceOptions;

const isClusterName = (name: string, isNumeric = true): boolean =>
  isIdentifierName(name) ||
  UNIT_NAME_PATTERN.test(name) ||
  (isNumeric && LOCATION_NAME_PATTERN.test(name));

/** Whether a column that is no candidate should still be read, since it might group the rows. */
export function mayGroupRows(name: string, { classical }: EvidenceOptions): boolean {
  return !classical && (isClusterName(name) || TIME_NAME_PATTERN.test(name));
}

const countLevels = (column: Column): number => toLevelColumn(column).levels.length;

/**
 * Each identifier's number of values, if it has at least two rows for each on average. Among
 * start-stop rows, one repeat suffices for an identifier of many values.
 */
function countRepeatedIdentifiers(
  columns: readonly Column[],
  rowCount: number,
  hasStart: boolean,
): Map<Column, number> {
  const counts = new Map<Column, number>();
  for (const column of columns) {
    if (!isClusterName(column.name, column.kind === "number") || column.isDate) continue;
    if (column.kind === "number" && column.values.some((value) => value % 1 > 0)) continue;
    const count = countLevels(column);
    const minRowCount = hasStart && count >= MIN_DETECTED_CLUSTERS ? count + 1 : 2 * count;
    if (count > 1 && minRowCount <= rowCount - column.missingCount) counts.set(column, count);
  }
  return counts;
}

/** Dates as days. A date whose order of day and month is ambiguous is an error, unless detected. */
function readTimeColumn(column: Column, isDetected: boolean): Column | undefined {
  try {
    return toCandidateColumn(column);
  } catch (error) {
    if (isDetected && error instanceof RiataError) return undefined;
    throw error;
  }
}

/** The most complete date column, and of those the finest. A date of birth does not order rows. */
function detectTimeColumn(columns: readonly Column[]): Column | undefined {
  const [best] = columns
    .filter(({ name, isDate }) => isDate && !BIRTH_NAME_PATTERN.test(name))
    .flatMap((column) => readTimeColumn(column, true) ?? [])
    .map((column) => ({ column, count: countLevels(column) }))
    .filter(({ count }) => count >= MIN_DETECTED_TIME_POINTS)
    .sort(
      (a, b) =>
        a.column.missingCount - b.column.missingCount ||
        b.count - a.count ||
        (a.column.name < b.column.name ? -1 : 1),
    );
  return best?.column;
}

export function findGroupColumns(table: Table, options: Options): GroupColumns {
  const { classical = false, cluster = classical ? false : undefined } = options;
  const { orderBy = classical ? false : undefined } = options;
  const nonPredictors = new Set<unknown>([
    options.y,
    ...listRoleColumns(options).map(([, name]) => name),
  ]);
  const others = table.columns.filter(({ name }) => !nonPredictors.has(name));
  const named = new Set([options.x, options.force, options.categorical].flatMap(toNameList));
  const repeated = [
    ...countRepeatedIdentifiers(
      classical ? [] : others.filter(({ name }) => !named.has(name)),
      table.rowCount,
      options.start !== undefined,
    ),
  ].sort(([a, countA], [b, countB]) => countA - countB || (a.name < b.name ? -1 : 1));
  const clusters = repeated.filter(([, count]) => count >= MIN_DETECTED_CLUSTERS);
  const result: GroupColumns = {
    source: undefined,
    identifiers: new Set(clusters.map(([{ name }]) => name)),
    categorical: new Set(
      repeated.filter(([, count]) => count < MIN_DETECTED_CLUSTERS).map(([{ name }]) => name),
    ),
  };

  const getNamedColumn = (name: string, option: string): Column => {
    if (name !== options.y) return table.getColumn(name, `, which the option ${option} names`);
    const message = `Column ${quote(name)} is in both y and ${option}. Remove it from one.`;
    throw new RiataError("INVALID_OPTION", message, { columns: [name] });
  };
  const namedTime = orderBy ? readTimeColumn(getNamedColumn(orderBy, "orderBy"), false) : undefined;
  const detectedCluster = cluster === undefined && !namedTime ? clusters[0]?.[0] : undefined;
  const clusterColumn = cluster ? getNamedColumn(cluster, "cluster") : detectedCluster;
  if (clusterColumn)
    return { ...result, source: { column: clusterColumn, kind: "cluster", isDetected: !cluster } };
  const timeColumn = orderBy === undefined ? detectTimeColumn(others) : namedTime;
  return {
    ...result,
    source: timeColumn && { column: timeColumn, kind: "time", isDetected: !orderBy },
  };
}

/** A row with no value is a group of its own, after all others. */
export function encodeRowGroups(
  { column, kind, isDetected }: NonNullable<GroupColumns["source"]>,
  rows: Int32Array,
): RowGroups | undefined {
  const { levels, codes } = toLevelColumn(column);
  const ranks = new Int32Array(levels.length);
  for (const row of rows) if (codes[row] !== MISSING_INDEX) ranks[codes[row]] = 1;
  let count = 0;
  for (let code = 0; code < ranks.length; code++) if (ranks[code]) ranks[code] = count++;
  const indices = rows.map((row) => (codes[row] === MISSING_INDEX ? count++ : ranks[codes[row]]));
  if (count >= 2) return { kind, column: column.name, isDetected, indices, count };
  if (isDetected) return undefined;
  const message = `Column ${quote(column.name)}, which the option ${kind === "time" ? "orderBy" : "cluster"} names, has one value in the fitted rows, and at least 2 are required.`;
  throw new RiataError("INVALID_OPTION", message, { columns: [column.name] });
}

/** The start-stop rows of a subject with at most one event have uncorrelated residuals. */
export function markSubjects(groups: RowGroups, status: Float64Array): RowGroups {
  const eventGroups = groups.indices.filter((_, row) => status[row] === 1);
  const isSubjects = groups.kind === "cluster" && new Set(eventGroups).size === eventGroups.length;
  return { ...groups, isSubjects };
}

export function createRowGroupDiagnostic({
  kind,
  column,
  count,
  isSubjects,
}: RowGroups): Diagnostic {
  const columns = [column];
  if (isSubjects) {
    const message = `Column ${quote(column)} identifies ${formatCount(count, "subject")}, so folds and resamples keep the rows of each together.`;
    return { code: "CLUSTER_COLUMN", message, columns };
  }
  if (kind === "time") {
    const message = `The residuals are correlated along ${quote(column)}, so the rows are treated as a time series. To treat them as independent, set the option orderBy to false.`;
    return { code: "TIME_ORDER", message, columns };
  }
  const message = `Column ${quote(column)} is a repeated identifier, so the rows are treated as ${formatCount(count, "cluster")}. To treat them as independent, set the option cluster to false.`;
  return { code: "CLUSTER_COLUMN", message, columns };
}
