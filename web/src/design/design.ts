// From a table and options to the regression problem that the core solves.
import { type Diagnostic, RiataError } from "../common/errors.ts";
import { checkSize } from "../common/size.ts";
import { gatherRows } from "../common/values.ts";
import {
  chooseLink,
  encodeResponse,
  FAMILIES,
  type Family,
  inferFamily,
} from "../family/families.ts";
import type { EncodedResponse } from "../family/family-spec.ts";
import type { Link } from "../family/links.ts";
import type { Column, TextColumn } from "../table/column.ts";
import type { NumberFormat } from "../table/format.ts";
import { type Data, toTable } from "../table/objects.ts";
import type { Table } from "../table/table.ts";
import { computeMean, type Sample } from "../terms/term-encoder.ts";
import { createDomainTests, type Term } from "../terms/terms.ts";
import {
  createSourceColumnSpec,
  type DesignSpec,
  listUnfittedNumbers,
  OFFSET_OPTIONS,
  type OffsetOption,
  type OffsetSpec,
} from "./design-spec.ts";
import { createTermMatrix, type MatrixSource } from "./matrix.ts";
import { applyMissingValuePolicy } from "./missing-values.ts";
import {
  type EvidenceOptions,
  listRoleColumns,
  ROW_OPTIONS,
  type RowValues,
  toNameList,
} from "./options.ts";
import { type ResolvedOptions, usesUnnamedColumns } from "./resolved-options.ts";
import { encodeStrata, getResponseColumns, type Strata } from "./response-columns.ts";
import { diagnoseDiscreteResponse, diagnoseResponseShape } from "./response-shape.ts";
import { chooseColumns, createExclusionDiagnostic } from "./roles.ts";
import { dropOutlierRows, dropUnusableRows, RowFilter } from "./row-filter.ts";
import {
  createRowGroupDiagnostic,
  encodeRowGroups,
  findGroupColumns,
  markSubjects,
  mayGroupRows,
  type RowGroups,
} from "./row-groups.ts";
import { readRowOption } from "./row-values.ts";
import { createSample } from "./sample.ts";
import { addSparseSource, SparseColumns } from "./sparse-columns.ts";
import { createSparseVariables, omitSparseNames, selectSparseColumns } from "./sparse-variables.ts";
import {
  type ColumnVariable,
  fitVariables,
  listTerms,
  type ReferenceCoding,
  type Variable,
  validateDesignSize,
  validateReferences,
} from "./variables.ts";

export interface Design extends EncodedResponse {
  /** The name of `y`, with any function that a formula applies to it. */
  response: string;
  family: Family;
  link: Link;
  table: Table;
  options: ResolvedOptions;
  /** The indices of the table's rows that are fitted. */
  rows: Int32Array;
  /** One value for each of `rows`. */
  rowValues: RowValues;
  sample: Sample;
  variables: Variable[];
  /** `spec.terms` are the columns of `matrix`. */
  spec: DesignSpec;
  /** For each term, the index of its variable. */
  groups: Int32Array;
  matrix: MatrixSource;
  rowGroups: RowGroups | undefined;
  strata: Strata | undefined;
  /** Whether the core should look for outlier rows. */
  findsOutliers: boolean;
  diagnostics: Diagnostic[];
}

export interface DesignOptions {
  referenceCoding?: ReferenceCoding;
  /** Whether the design outlives the call, and so must share no array with the caller's data. */
  isRetained?: boolean;
  /** Given by the calls that allow for dependent rows and outliers. */
  evidence?: EvidenceOptions;
  /** The table's rows that an earlier fit found to be outliers. */
  outlierRows?: Int32Array;
  /** Whether every variable is forced. */
  forcesAll?: boolean;
  /** The only rows that may be fitted, and frequencies for all rows that replace the option's. */
  subset?: { rows: Int32Array; frequencies?: Float64Array };
}

type RowColumns = Map<keyof RowValues, { values: Float64Array; format: NumberFormat }>;

/** The response, and the columns that hold weights, offsets and the like. */
function listNonPredictorNames(options: ResolvedOptions): string[] {
  return [...new Set([options.y, ...listRoleColumns(options).map(([, name]) => name)])];
}

/** Converts only the columns that the fit can use, so that no other column can cause an error. */
function readTable(
  data: Data,
  options: ResolvedOptions,
  { isRetained, evidence }: DesignOptions,
): Table {
  const groupNames = [evidence?.cluster, evidence?.orderBy].filter(
    (name) => typeof name === "string",
  );
  const nonPredictors = [...listNonPredictorNames(options), ...groupNames];
  const named = new Set([...nonPredictors, ...toNameList(options.force), ...toNameList(options.x)]);
  const excluded = new Set(toNameList(options.exclude));
  const isOnlyExcluded = (name: string): boolean =>
    excluded.has(name) && !nonPredictors.includes(name);
  const table = toTable(data, {
    columnFilter: (name) =>
      !isOnlyExcluded(name) && (named.has(name) || usesUnnamedColumns(options)),
    optionalColumnFilter: evidence && ((name) => mayGroupRows(name, evidence)),
    // A baseline hazard is computed from the fitted rows whenever a model is requested.
    copies: isRetained || options.status !== undefined,
    validateSize: (rowCount, columnCount) =>
      checkSize(rowCount, columnCount - nonPredictors.length),
    missingValues: options.missingValues,
  });
  if (table.rowCount === 0) throw new RiataError("TOO_FEW_ROWS", "The data have no rows.");
  return table;
}

function readRowColumns(table: Table, options: ResolvedOptions): RowColumns {
  const rowColumns: RowColumns = new Map();
  for (const option of ROW_OPTIONS) {
    const given = options[option];
    if (given !== undefined) rowColumns.set(option, readRowOption(table, option, given));
  }
  return rowColumns;
}

function mapRowColumns(
  rowColumns: RowColumns,
  transform: (values: Float64Array) => Float64Array,
): RowValues {
  return Object.fromEntries(
    Array.from(rowColumns, ([option, { values }]) => [option, transform(values)]),
  );
}

/** An error whose message repeats the diagnostics that led to it. */
function createExhaustedError(code: string, message: string, causes: Diagnostic[]): RiataError {
  return new RiataError(code, [message, ...causes.map((cause) => cause.message)].join(" "));
}

/** Excludes the variables that have no term, and requires that one remains, or a sparse column. */
function excludeConstants(
  all: ColumnVariable[],
  sparseCount: number,
  diagnostics: Diagnostic[],
): ColumnVariable[] {
  const constantNames = all.filter(({ terms }) => terms.length === 0).map(({ name }) => name);
  if (constantNames.length > 0)
    diagnostics.push(createExclusionDiagnostic("constant", constantNames));
  if (constantNames.length < all.length + sparseCount)
    return all.filter(({ terms }) => terms.length > 0);
  const causes = diagnostics.filter(({ code }) => code.endsWith("_COLUMN"));
  throw createExhaustedError("NO_CANDIDATES", "No candidate column remains.", causes);
}

function createDesignSpec(
  terms: Term[],
  variables: ColumnVariable[],
  rowColumns: RowColumns,
  { rows, excludedRows }: RowFilter,
  sample: Sample,
  options: ResolvedOptions,
): DesignSpec {
  const createOffsetSpec = (option: OffsetOption): OffsetSpec | null => {
    const source = rowColumns.get(option);
    if (!source) return null;
    const { values, format } = source;
    return {
      column: typeof options[option] === "string" ? options[option] : null,
      format,
      fill: computeMean(gatherRows(values, rows), sample.weights),
      unfittedValues: listUnfittedNumbers(values, excludedRows, OFFSET_OPTIONS[option].isValid),
    };
  };
  const domainTests = createDomainTests(terms);
  return {
    terms,
    columns: variables.map(({ column, observedCodes }) =>
      createSourceColumnSpec(column, observedCodes, excludedRows, domainTests.get(column.name)),
    ),
    levels: variables
      .filter(({ column }) => column.kind === "text")
      .map(({ name, column, observedCodes }) => ({
        variable: name,
        levels: observedCodes.map((code) => (column as TextColumn).levels[code] ?? null),
      })),
    offset: createOffsetSpec("offset"),
    exposure: createOffsetSpec("exposure"),
  };
}

/** These do not apply to a column in `categorical`, whose cells are all levels. */
const NUMERIC_READING_CODES = ["STRAY_TEXT", "MISSING_CODE", "ANNOTATED_NUMBERS"];

/** The table's diagnostics that concern the columns of this fit. */
function inheritDiagnostics(
  table: Table,
  predictors: Column[],
  options: ResolvedOptions,
): Diagnostic[] {
  if (table.diagnostics.length === 0) return [];
  const kinds = new Map(predictors.map(({ name, kind }) => [name, kind]));
  const named = new Set([
    ...listNonPredictorNames(options),
    ...toNameList(options.force),
    ...toNameList(options.x),
  ]);
  return table.diagnostics.filter(({ code, columns }) => {
    if (!columns) return true;
    if (NUMERIC_READING_CODES.includes(code) && kinds.get(columns[0]) === "text") return false;
    return columns.some((name) => named.has(name) || kinds.has(name));
  });
}

export function createDesign(
  data: Data,
  allOptions: ResolvedOptions,
  designOptions: DesignOptions = {},
): Design {
  const allSparse = allOptions.sparse && SparseColumns.parse(allOptions.sparse);
  const given = allSparse ? omitSparseNames(allOptions, allSparse) : allOptions;
  const { referenceCoding = "minimal", evidence, outlierRows } = designOptions;
  const { forcesAll = false, subset } = designOptions;
  const table = readTable(data, given, designOptions);
  allSparse?.validateAgainst(table);
  const groupColumns = evidence && findGroupColumns(table, { ...given, ...evidence });
  const diagnostics: Diagnostic[] = [];
  const predictors = chooseColumns(table, given, groupColumns, diagnostics);
  const options = forcesAll ? { ...given, force: predictors.map(({ name }) => name) } : given;
  validateReferences(table, predictors, options);

  const rowColumns = readRowColumns(table, options);
  if (subset?.frequencies)
    rowColumns.set("frequencies", { values: subset.frequencies, format: { type: "number" } });
  const allRowValues = mapRowColumns(rowColumns, (values) => values);
  const responseColumns = getResponseColumns(table, options);
  const { response, status, strata } = responseColumns;
  const filter = new RowFilter(table.rowCount, diagnostics);
  if (subset) filter.rows = subset.rows;
  dropUnusableRows(filter, responseColumns, allRowValues, options);
  const columns = applyMissingValuePolicy(
    predictors,
    response,
    filter,
    options,
    allRowValues.frequencies,
  );
  if (outlierRows) dropOutlierRows(filter, outlierRows, options);
  const { rows } = filter;
  if (rows.length === 0) {
    const causes = diagnostics.filter((diagnostic) => diagnostic.rows);
    throw createExhaustedError("TOO_FEW_ROWS", "No row remains to fit.", causes);
  }

  const { expansion } = options;
  const responseColumn = expansion?.transformResponse(response, rows) ?? response;
  const responseInput = { column: responseColumn, status, rows, options };
  const family = options.family ?? inferFamily(responseInput);
  const encodedResponse = encodeResponse(family, responseInput);
  const rowValues = mapRowColumns(rowColumns, (values) => gatherRows(values, rows).slice());
  const sparse = allSparse && selectSparseColumns(allSparse, allOptions, rows);
  const tableSample = createSample(columns, rows, rowValues);
  const sample = sparse ? addSparseSource(tableSample, (name) => sparse.find(name)) : tableSample;
  const sparseRoles = { force: forcesAll ? sparse?.names : allOptions.force };
  const sparseVariables = sparse ? createSparseVariables(sparse, sample.weights, sparseRoles) : [];
  const tableVariables = excludeConstants(
    fitVariables(columns, sample, options, referenceCoding),
    sparseVariables.length,
    diagnostics,
  );
  validateDesignSize(tableVariables, rows.length, sparse?.matrix);
  const sources = tableVariables.concat(sparseVariables);
  const variables =
    expansion?.createVariables(tableVariables, sample, rows, forcesAll).concat(sparseVariables) ??
    sources;
  const { terms, groups } = listTerms(variables);
  const spec = createDesignSpec(terms, sources, rowColumns, filter, sample, options);
  let rowGroups = groupColumns?.source && encodeRowGroups(groupColumns.source, rows);
  if (rowGroups && rowValues.start && encodedResponse.status)
    rowGroups = markSubjects(rowGroups, encodedResponse.status);
  if (rowGroups?.kind === "cluster" && rowGroups.isDetected)
    diagnostics.push(createRowGroupDiagnostic(rowGroups));
  if (options.family === undefined && FAMILIES[family].assumesConstantVariance)
    diagnostics.push(...diagnoseDiscreteResponse(responseColumn.name, encodedResponse.y));
  if (evidence && !evidence.classical && FAMILIES[family].assumesConstantVariance) {
    diagnostics.push(
      ...diagnoseResponseShape(
        responseColumn.name,
        encodedResponse.y,
        sample.weights,
        options.family !== undefined,
      ),
    );
  }
  const outliers = evidence?.outliers ?? (evidence && !evidence.classical ? "auto" : "keep");
  return {
    ...encodedResponse,
    response: responseColumn.name,
    rowGroups,
    strata: encodeStrata(strata, rows),
    findsOutliers: outliers === "auto" && !outlierRows,
    family,
    link: chooseLink(family, options.link),
    table,
    options,
    rows,
    rowValues,
    sample,
    variables,
    spec,
    groups,
    matrix: createTermMatrix(spec.terms, sample),
    diagnostics: [
      ...inheritDiagnostics(table, [...predictors, ...strata], options),
      ...diagnostics,
    ],
  };
}
