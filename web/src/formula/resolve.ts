// Translates the option `formula` into the options that choose columns.
import { RiataError } from "../common/errors.ts";
import { quote } from "../common/format.ts";
import { gatherRows } from "../common/values.ts";
import { type DataOptions, type EvidenceOptions, toNameList } from "../design/options.ts";
import type { ResolvedOptions } from "../design/resolved-options.ts";
import {
  type Column,
  createNumericColumn,
  toLevelColumn,
  toNumericColumn,
} from "../table/column.ts";
import { openDataSource } from "../table/data-source.ts";
import type { Data } from "../table/objects.ts";
import { createUnknownColumnError, isTable } from "../table/table.ts";
import {
  type Factor,
  type FormulaTerm,
  type ParsedFormula,
  parseFormula,
  removeRepeatedTerms,
  sortFactors,
} from "./parser.ts";
import { createFormulaError } from "./tokens.ts";
import { createFormulaVariables, transformValues } from "./variables.ts";

function transformResponse(factor: Factor, column: Column, rows: Int32Array): Column {
  if (factor.basis) return toLevelColumn(column);
  if (factor.functions.length === 0) return column;
  const source = toNumericColumn(column, `The formula's ${factor.label} needs numbers.`).values;
  const transformed = transformValues(factor, gatherRows(source, rows), rows);
  const values = new Float64Array(source.length).fill(Number.NaN);
  for (const [i, row] of rows.entries()) values[row] = transformed[i];
  return createNumericColumn(factor.label, values);
}

/** Returns the index of the untransformed factor of `column`, which it adds if there is none. */
function requireBareFactor(factors: Factor[], column: string): number {
  const index = factors.findIndex((factor) => factor.column === column && factor.label === column);
  return index >= 0 ? index : factors.push({ column, functions: [], label: column }) - 1;
}

/** Turns each factor(x) into x, and returns the terms with the columns that are thus categorical. */
function mergeCategoricalFactors(
  formula: string,
  { factors, terms }: ParsedFormula,
): { terms: FormulaTerm[]; categorical: string[] } {
  const indices = [...new Set(terms.flat())].filter((i) => factors[i].basis?.type === "factor");
  const replacements = new Map<number, number>();
  for (const index of indices) {
    const { column, token } = factors[index];
    const bareIndex = factors.findIndex(
      (factor) => factor.column === column && factor.label === column,
    );
    const bareToken = factors[bareIndex]?.token;
    if (bareToken && terms.some((term) => term.length > 1 && term.includes(bareIndex))) {
      const problem = `Column ${quote(column)} is a number here, and a factor elsewhere. Write factor(${column}) throughout.`;
      throw createFormulaError(formula, bareToken, problem);
    }
    factors[index] = { column, functions: [], label: column, token };
    if (bareIndex >= 0) replacements.set(bareIndex, index);
  }
  const merged = terms.map((term) => sortFactors(term.map((i) => replacements.get(i) ?? i)));
  return { terms: removeRepeatedTerms(merged), categorical: indices.map((i) => factors[i].column) };
}

/** A column's name forces its main effects, and adds one if there is none. Any other names a term. */
function findForcedTerms(
  names: readonly string[],
  factors: Factor[],
  terms: FormulaTerm[],
  columnNames: readonly string[],
): FormulaTerm[] {
  const getLabel = (term: FormulaTerm): string => term.map((i) => factors[i].label).join(":");
  const normalize = (label: string): string =>
    label.replace(/[\s`]/g, "").split(":").sort().join(":");
  return names.flatMap((name) => {
    const isColumn = columnNames.includes(name);
    const matches = terms.filter((term) =>
      isColumn
        ? term.length === 1 && factors[term[0]].column === name
        : normalize(getLabel(term)) === normalize(name),
    );
    if (matches.length > 0) return matches;
    if (!isColumn) {
      const knownNames = [...new Set([...terms.map(getLabel), ...columnNames])];
      throw createUnknownColumnError(name, knownNames, ", which the option force names");
    }
    terms.push([requireBareFactor(factors, name)]);
    return terms.slice(-1);
  });
}

export function resolveFormula(
  data: Data,
  formula: string,
  options: DataOptions & EvidenceOptions,
): ResolvedOptions {
  const conflict = (["y", "x", "exclude"] as const).find((name) => options[name] !== undefined);
  if (conflict) {
    const message = `The option formula takes the place of y, x and exclude. Omit ${conflict}.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  const { columnNames, rowCount } = isTable(data) ? data : openDataSource(data);
  if (rowCount === 0) throw new RiataError("TOO_FEW_ROWS", "The data have no rows.");
  const parsed = parseFormula(formula, columnNames);
  const { response, factors, hasDot } = parsed;
  const { terms, categorical } = mergeCategoricalFactors(formula, parsed);
  // Sparse columns are further candidates, beside the formula's terms.
  const sparseNames = new Set(Array.isArray(options.sparse?.names) ? options.sparse.names : []);
  const forcedNames = toNameList(options.force);
  const forcedTerms = findForcedTerms(
    forcedNames.filter((name) => !sparseNames.has(name)),
    factors,
    terms,
    columnNames,
  );
  terms.sort((a, b) => a.length - b.length);
  if (terms.length + sparseNames.size === 0) {
    const problem = "It leaves no term to fit.";
    throw createFormulaError(formula, { start: formula.length }, problem, "NO_CANDIDATES");
  }
  if (options.interactions && terms.some(({ length }) => length > 1)) {
    const message =
      "The formula names interactions, and the option interactions searches for them. Use one of the two.";
    throw new RiataError("INVALID_OPTION", message);
  }

  const usedFactors = Array.from(new Set(terms.flat()), (index) => factors[index]);
  const repeat = usedFactors.find(({ column }) => column === response.column)?.token;
  if (repeat) throw createFormulaError(formula, repeat, "The response cannot be a predictor too.");
  const listColumns = (listed: Factor[]): string[] => [
    ...new Set(listed.map(({ column }) => column)),
  ];
  const usedColumns = new Set([response.column, ...listColumns(usedFactors)]);
  const model = { factors, terms, forcedTerms: new Set(forcedTerms) };
  return {
    ...options,
    y: response.column,
    x: listColumns(usedFactors.filter(({ token }) => token)),
    exclude: hasDot ? columnNames.filter((name) => !usedColumns.has(name)) : undefined,
    force: [
      ...listColumns(forcedTerms.flat().map((index) => factors[index])),
      ...forcedNames.filter((name) => sparseNames.has(name)),
    ],
    categorical: [...toNameList(options.categorical), ...categorical],
    expansion: {
      hasDot,
      transformResponse: (column, rows) => transformResponse(response, column, rows),
      createVariables: (...args) => createFormulaVariables(model, ...args),
    },
  };
}
