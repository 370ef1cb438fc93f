// From a formula's terms to the variables of a design, with R's coding of categorical factors.
import { RiataError } from "../common/errors.ts";
import { deduplicateNames, formatCount, quote } from "../common/format.ts";
import { checkSize } from "../common/size.ts";
import type { ColumnVariable } from "../design/variables.ts";
import type { TextColumn } from "../table/column.ts";
import { applyFunctions } from "../terms/function.ts";
import type { Sample } from "../terms/term-encoder.ts";
import { fitTerms, type TermSpec } from "../terms/terms.ts";
import { fitPolynomial, fitSpline } from "./bases.ts";
import type { Factor, FormulaTerm } from "./parser.ts";

export interface FormulaModel {
  factors: Factor[];
  /** In increasing order of length. */
  terms: FormulaTerm[];
  /** The forced terms, without the parents that they force too. */
  forcedTerms: Set<FormulaTerm>;
}

/** Applies the factor's functions to `values`. `rows` has the table's index of each value. */
export function transformValues(
  { column, functions, label }: Factor,
  values: Float64Array,
  rows: Int32Array,
): Float64Array {
  return values.map((value, i) => {
    const result = applyFunctions(functions, value);
    if (Number.isFinite(result) || Number.isNaN(value)) return result;
    const remedy =
      value === 0 && functions.join() === "log"
        ? "For values from 0, write log1p or sqrt"
        : "Correct the value";
    const message = `Column ${quote(column)} has ${value} in row ${rows[i] + 1}, where ${label} is not defined. ${remedy}, or remove the row.`;
    throw new RiataError("OUT_OF_DOMAIN", message, { columns: [column], rows: [rows[i] + 1] });
  });
}

/** The columns of a numeric factor. */
function fitNumericFactor(factor: Factor, sample: Sample, rows: Int32Array): TermSpec[] {
  const { column, functions, basis, label } = factor;
  const observed = transformValues(factor, sample.getNumbers(column), rows);
  let [input] = fitTerms("numeric", { column }, sample);
  for (const name of functions) {
    const options = {
      inputs: [input],
      function: name,
      lower: null,
      name: `${name}(${input.name})`,
    };
    [input] = fitTerms("function", options, sample);
  }
  if (!basis?.size) return [input];
  const distinctCount = new Set(observed.filter(Number.isFinite)).size;
  if (distinctCount <= basis.size) {
    const message = `Column ${quote(column)} has ${formatCount(distinctCount, "distinct value")} in the fitted rows, and ${label} needs ${basis.size + 1}. Use fewer terms, or factor(${column}).`;
    throw new RiataError("INVALID_FORMULA", message, { columns: [column] });
  }
  return basis.type === "poly"
    ? fitPolynomial(input, basis.size, label, sample)
    : fitSpline(input, observed, basis.size, label, sample);
}

class VariableBuilder {
  readonly #factors: Factor[];
  readonly #sources: Map<string, ColumnVariable>;
  readonly #sample: Sample;
  readonly #rows: Int32Array;
  readonly #factorTerms = new Map<number, TermSpec[]>();
  /** By factor, the terms so far that hold it. */
  readonly #earlierTerms = new Map<number, FormulaTerm[]>();

  constructor(
    factors: Factor[],
    sources: Map<string, ColumnVariable>,
    sample: Sample,
    rows: Int32Array,
  ) {
    this.#factors = factors;
    this.#sources = sources;
    this.#sample = sample;
    this.#rows = rows;
  }

  getSource(index: number): ColumnVariable {
    return this.#sources.get(this.#factors[index].column) as ColumnVariable;
  }

  /** A numeric factor's columns, or an indicator for every level. */
  #getFactorTerms(index: number): TermSpec[] {
    let terms = this.#factorTerms.get(index);
    if (terms) return terms;
    const factor = this.#factors[index];
    const { name, column, observedCodes } = this.getSource(index);
    if (column.kind === "number") terms = fitNumericFactor(factor, this.#sample, this.#rows);
    else if (factor.label === name)
      terms = fitTerms(
        "categorical",
        { column: name, indicatorCodes: observedCodes },
        this.#sample,
      );
    else {
      const example = quote((column as TextColumn).levels[0]);
      const message = `${factor.label} needs numbers, but column ${quote(name)} is categorical, with levels such as ${example}.`;
      throw new RiataError("NOT_NUMERIC", message, { columns: [name] });
    }
    this.#factorTerms.set(index, terms);
    return terms;
  }

  /** `hasIndicator` is whether the term of the column's missing-value code belongs to this factor. */
  fitMainEffect(index: number, hasIndicator: boolean): TermSpec[] {
    const { name, terms } = this.getSource(index);
    const isBare = this.#factors[index].label === name;
    const own = isBare
      ? terms.filter(({ type }) => type !== "missingCode")
      : this.#getFactorTerms(index);
    const indicators = terms.filter(({ type }) => hasIndicator && type === "missingCode");
    return [...own, ...indicators].map((term) => ({ ...term }));
  }

  /** A factor omits its reference level if an earlier term holds all the other factors. */
  listFactorColumns(term: FormulaTerm): TermSpec[][] {
    return term.map((index) => {
      const others = term.filter((other) => other !== index);
      const hasMargin = this.#earlierTerms
        .get(others[0])
        ?.some((earlier) => others.every((other) => earlier.includes(other)));
      const { referenceLevel } = this.getSource(index);
      return this.#getFactorTerms(index).filter(
        (spec) => !(hasMargin && spec.type === "categorical" && spec.level === referenceLevel),
      );
    });
  }

  addEarlierTerm(term: FormulaTerm): void {
    for (const index of term) {
      if (!this.#earlierTerms.has(index)) this.#earlierTerms.set(index, []);
      this.#earlierTerms.get(index)?.push(term);
    }
  }

  /** Every product of one column of each factor. The first factor varies fastest. */
  multiplyColumns(factorColumns: TermSpec[][]): TermSpec[] {
    return factorColumns.reduce((products, columns) =>
      columns.flatMap((right) =>
        products.flatMap((left) => fitTerms("product", { inputs: [left, right] }, this.#sample)),
      ),
    );
  }
}

/** Whether `wider` is a polynomial or spline of `factor`, and so spans it. */
function isSpannedBy(factor: Factor, wider: Factor): boolean {
  return (
    !factor.basis &&
    Boolean(wider.basis?.size) &&
    factor.functions.join() === wider.functions.join()
  );
}

/** The non-empty proper subsets of the term's factors. */
function listMargins(term: FormulaTerm): FormulaTerm[] {
  return Array.from({ length: 2 ** term.length - 2 }, (_, i) =>
    term.filter((_, position) => (i + 1) & (1 << position)),
  );
}

/**
 * One variable for each term whose columns are all among `sources`. A column's only main effect has
 * the column's name, and a polynomial or spline replaces a linear term of its argument.
 */
export function createFormulaVariables(
  { factors, terms: allTerms, forcedTerms }: FormulaModel,
  sources: ColumnVariable[],
  sample: Sample,
  rows: Int32Array,
  forcesAll: boolean,
): ColumnVariable[] {
  const sourcesByName = new Map(sources.map((source) => [source.name, source]));
  const builder = new VariableBuilder(factors, sourcesByName, sample, rows);
  const terms = allTerms.filter((term) => term.every((index) => builder.getSource(index)));
  const mainEffects = Map.groupBy(
    terms.filter(({ length }) => length === 1),
    ([index]) => factors[index].column,
  );
  const variables: ColumnVariable[] = [];
  /** By term, the index of its variable. */
  const variableIndices = new Map<string, number>();

  for (const columnTerms of mainEffects.values()) {
    const findWider = ([index]: FormulaTerm): FormulaTerm | undefined =>
      columnTerms.find(([other]) => isSpannedBy(factors[index], factors[other]));
    const kept = columnTerms.filter((term) => !findWider(term));
    for (const term of columnTerms) {
      builder.addEarlierTerm(term);
      variableIndices.set(term.join(), variables.length + kept.indexOf(findWider(term) ?? term));
    }
    for (const [position, [index]] of kept.entries()) {
      const source = builder.getSource(index);
      variables.push({
        ...source,
        name: kept.length === 1 ? source.name : factors[index].label,
        isForced: false,
        isTransformed: kept.length > 1,
        terms: builder.fitMainEffect(index, position === 0),
      });
    }
  }

  let termCount = variables.reduce((sum, variable) => sum + variable.terms.length, 0);
  for (const term of terms.filter(({ length }) => length > 1)) {
    const factorColumns = builder.listFactorColumns(term);
    builder.addEarlierTerm(term);
    const name = term.map((index) => factors[index].label).join(":");
    const count = factorColumns.reduce((product, { length }) => product * length, 1);
    if (count === 0) continue;
    termCount += count;
    checkSize(sample.rowCount, termCount, {
      remedy: `Remove interactions such as ${quote(name)}.`,
    });
    // A factor with no main effect of its own requires the other main effects of its column.
    const parents = listMargins(term).flatMap((margin) => {
      const isAbsent = margin.length === 1 && !variableIndices.has(margin.join());
      const substitutes = isAbsent ? (mainEffects.get(factors[margin[0]].column) ?? []) : [margin];
      return substitutes.flatMap((parent) => variableIndices.get(parent.join()) ?? []);
    });
    variableIndices.set(term.join(), variables.length);
    variables.push({
      name,
      isForced: false,
      parents: [...new Set(parents)],
      column: builder.getSource(term[0]).column,
      observedCodes: [],
      terms: builder.multiplyColumns(factorColumns),
    });
  }

  if (variables.length === 0 && !sample.findSparseColumn)
    throw new RiataError("NO_CANDIDATES", "No term of the formula varies in the fitted rows.");
  for (const term of forcesAll ? terms : forcedTerms) {
    const index = variableIndices.get(term.join());
    if (index === undefined) continue;
    for (const forced of [index, ...(variables[index].parents ?? [])])
      variables[forced].isForced = true;
  }
  const names = deduplicateNames(variables.map(({ name }) => name));
  return variables.map((variable, i) => ({ ...variable, name: names[i] }));
}
