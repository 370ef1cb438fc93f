// The registry of term types, and the operations that apply to a term of any type.
import { getOwnProperty, isRecord } from "../common/values.ts";
import { categoricalEncoder } from "./categorical.ts";
import {
  applyFunctions,
  type FunctionName,
  type FunctionSpec,
  functionEncoder,
} from "./function.ts";
import { missingCodeEncoder } from "./missing-code.ts";
import { naturalSplineEncoder } from "./natural-spline.ts";
import { numericEncoder } from "./numeric.ts";
import { polynomialEncoder } from "./polynomial.ts";
import { productEncoder } from "./product.ts";
import { splineEncoder } from "./spline.ts";
import {
  type Accumulator,
  addSparseColumn,
  type BaseSpec,
  type ColumnSpec,
  computeMean,
  type DerivedSpec,
  type Sample,
  type TermEncoder,
  type TermSource,
} from "./term-encoder.ts";

const ENCODERS = {
  numeric: numericEncoder,
  missingCode: missingCodeEncoder,
  categorical: categoricalEncoder,
  spline: splineEncoder,
  naturalSpline: naturalSplineEncoder,
  polynomial: polynomialEncoder,
  function: functionEncoder,
  product: productEncoder,
};

type Encoders = typeof ENCODERS;
export type TermType = keyof Encoders;
export type TermSpec = Parameters<Encoders[TermType]["encode"]>[0];
export type TermOptions<Type extends TermType> = Parameters<Encoders[Type]["fit"]>[0];

/** A column of the design. Selection takes or leaves the `variable` that it belongs to. */
export type Term = TermSpec & { variable: string };
/** `level` is declared for every type, so that it can be read without narrowing. */
export type ModelTerm = Term & {
  coefficient: number;
  level?: string | null;
  /** In a multinomial model, one for each class. `coefficient` is then their norm. */
  classCoefficients?: number[];
};

/** By source column: the set of a text column's levels, or undefined for a numeric column. */
export type ColumnLevels = ReadonlyMap<string, ReadonlySet<string | null> | undefined>;

/** Bounds the recursion over a loaded term's inputs. */
const MAX_NESTING_DEPTH = 16;

function getEncoder(type: string): TermEncoder<BaseSpec, unknown> {
  return ENCODERS[type as TermType] as TermEncoder<BaseSpec, unknown>;
}

export function getInputs(spec: BaseSpec): BaseSpec[] {
  return typeof getEncoder(spec.type).reads === "number" ? (spec as DerivedSpec).inputs : [];
}

/** Writes the term's value in each row of `source` to `target`, for fitting and for prediction. */
export function encodeTerm(
  spec: BaseSpec,
  source: TermSource,
  target: Float64Array = new Float64Array(source.rowCount),
): Float64Array {
  const inputs = getInputs(spec).map((input) => encodeTerm(input, source));
  getEncoder(spec.type).encode(spec, target, source, inputs);
  // Only a source column has missing values. A NaN in a derived term is an overflow, and stays.
  if (inputs.length > 0 || source.isComplete((spec as ColumnSpec).column)) return target;
  for (let row = 0; row < target.length; row++)
    if (Number.isNaN(target[row])) target[row] = spec.fill;
  return target;
}

/** The term's values in `source`, with each part that does not read `column` fixed at its mean. */
export function encodePartialTerm(
  spec: BaseSpec,
  source: TermSource,
  column: string,
): Float64Array {
  const target = new Float64Array(source.rowCount);
  if (!listSourceColumns([spec]).includes(column)) return target.fill(spec.fill);
  const inputs = getInputs(spec).map((input) => encodePartialTerm(input, source, column));
  if (inputs.length === 0) return encodeTerm(spec, source, target);
  getEncoder(spec.type).encode(spec, target, source, inputs);
  return target;
}

export function fitTerms<Type extends TermType>(
  type: Type,
  options: TermOptions<Type>,
  sample: Sample,
): TermSpec[] {
  return getEncoder(type)
    .fit(options, sample)
    .map((spec) => {
      spec.fill ??= computeMean(encodeTerm({ ...spec, fill: Number.NaN }, sample), sample.weights);
      return spec as TermSpec;
    });
}

/** The source columns that the terms read, each once, in order of first use. */
export function listSourceColumns(specs: readonly BaseSpec[]): string[] {
  const columns = new Set<string>();
  const visit = (spec: BaseSpec): void => {
    const inputs = getInputs(spec);
    if (inputs.length === 0) columns.add((spec as ColumnSpec).column);
    inputs.forEach(visit);
  };
  specs.forEach(visit);
  return [...columns];
}

/** By source column, whether a number is in the domain of each function that a term applies to it. */
export function createDomainTests(
  specs: readonly BaseSpec[],
): Map<string, (value: number) => boolean> {
  const chains = new Map<string, Map<string, FunctionName[]>>();
  const visit = (spec: BaseSpec, functions: FunctionName[]): void => {
    if (spec.type === "numeric" && functions.length > 0) {
      const { column } = spec as ColumnSpec;
      chains.set(column, (chains.get(column) ?? new Map()).set(functions.join(), functions));
    }
    const { lower, function: name } = spec as FunctionSpec;
    for (const input of getInputs(spec))
      visit(input, spec.type === "function" && lower === null ? [name, ...functions] : []);
  };
  for (const spec of specs) if (spec.type !== "numeric") visit(spec, []);
  return new Map(
    Array.from(chains, ([column, byKey]) => {
      const lists = [...byKey.values()];
      return [
        column,
        (value) => lists.every((list) => Number.isFinite(applyFunctions(list, value))),
      ];
    }),
  );
}

/** Validates a specification from loaded JSON. */
export function isValidTermSpec(value: unknown, columnLevels: ColumnLevels, depth = 0): boolean {
  if (!isRecord(value) || typeof value.type !== "string" || depth > MAX_NESTING_DEPTH) return false;
  const { type, name, fill, column, inputs } = value;
  if (!getOwnProperty<unknown>(ENCODERS, type) || typeof name !== "string") return false;
  const { reads, isValid } = getEncoder(type);
  const levels = columnLevels.get(column as string);
  const hasValidSource =
    typeof reads === "number"
      ? Array.isArray(inputs) &&
        inputs.length === reads &&
        inputs.every((input) => isValidTermSpec(input, columnLevels, depth + 1))
      : columnLevels.has(column as string) && (levels !== undefined) === (reads === "text");
  return hasValidSource && Number.isFinite(fill) && isValid(value as unknown as BaseSpec, levels);
}

/** Returns a function that adds Σ coefficient × term to the linear predictor. */
export function createAccumulator(terms: readonly ModelTerm[]): Accumulator {
  const groups = new Map<string, ModelTerm[]>();
  for (const term of terms) {
    const isGrouped = getEncoder(term.type).createAccumulator !== undefined;
    const key = isGrouped ? `${term.type} ${(term as ColumnSpec).column}` : "";
    const group = groups.get(key) ?? [];
    group.push(term);
    groups.set(key, group);
  }
  const accumulators = Array.from(
    groups.values(),
    (group) =>
      getEncoder(group[0].type).createAccumulator?.(group) ?? createDenseAccumulator(group),
  );
  return (source, eta) => {
    for (const accumulate of accumulators) accumulate(source, eta);
  };
}

function createDenseAccumulator(terms: readonly ModelTerm[]): Accumulator {
  return (source, eta) => {
    const values = new Float64Array(eta.length);
    for (const term of terms) {
      const { coefficient } = term;
      const sparse = term.type === "numeric" && source.findSparseColumn?.(term.column);
      if (sparse) {
        addSparseColumn(sparse, coefficient, eta);
        continue;
      }
      encodeTerm(term, source, values);
      for (let row = 0; row < eta.length; row++) eta[row] += coefficient * values[row];
    }
  };
}
