// The interface of a term type. A term is a column of the design, and is saved as a JSON specification.

/** The code of a row whose level the fitted rows do not have. */
export const UNKNOWN_INDEX = -2;

export interface LevelCodes {
  levels: readonly string[];
  /** For each row an index into `levels`, MISSING_INDEX for the level of missing cells, or UNKNOWN_INDEX. */
  codes: Int32Array;
}

/** Column `index` of a matrix in compressed sparse column form. */
export interface SparseColumn {
  matrix: {
    rows: number;
    columns: number;
    values: Float64Array;
    rowIndices: Int32Array;
    columnPointers: Int32Array;
  };
  index: number;
}

/** Adds `factor` times the column to `target`, and returns that. */
export function addSparseColumn(
  { matrix: { values, rowIndices, columnPointers }, index }: SparseColumn,
  factor: number,
  target: Float64Array,
): Float64Array {
  for (let i = columnPointers[index]; i < columnPointers[index + 1]; i++)
    target[rowIndices[i]] += factor * values[i];
  return target;
}

/** The source columns, for the fitted rows or for new ones. The arrays are read-only. */
export interface TermSource {
  rowCount: number;
  /** NaN for a missing cell and for a missing-value code. */
  getNumbers(column: string): Float64Array;
  /** As `getNumbers`, but the cells of a code that has an indicator term keep that code. */
  getCodedNumbers(column: string): Float64Array;
  getLevelCodes(column: string): LevelCodes;
  /** True only if no row of the column needs a term's `fill`. */
  isComplete(column: string): boolean;
  /** The same numbers as `getNumbers`, if they are stored sparsely. */
  findSparseColumn?(column: string): SparseColumn | undefined;
}

/** The fitted rows. */
export interface Sample extends TermSource {
  /** Each row's weight times its frequency and trials, normalized to sum to 1. */
  weights: Float64Array;
  /** Undefined if each row is one observation. */
  frequencies: Float64Array | undefined;
}

/** What the specification of every term has. */
export interface BaseSpec {
  type: string;
  /** For people. It is never parsed. */
  name: string;
  /** The term's weighted mean in the fitted rows, which replaces a missing value. */
  fill: number;
}

/** A term that is read from a source column. */
export interface ColumnSpec extends BaseSpec {
  column: string;
}

/** A term that is computed from other terms, after their missing values are replaced. */
export interface DerivedSpec extends BaseSpec {
  inputs: BaseSpec[];
}

/** Adds a linear combination of terms to the linear predictor `eta`. */
export type Accumulator = (source: TermSource, eta: Float64Array) => void;

export interface TermEncoder<Spec extends BaseSpec, Options> {
  /** The type of a ColumnSpec's source column, or the number of a DerivedSpec's inputs. */
  reads: "number" | "text" | 1 | 2;
  /** Specifies the terms. A `fill` that is left out is computed from `encode`. */
  fit(options: Options, sample: Sample): (Omit<Spec, "fill"> & { fill?: number })[];
  /** Writes the term's value in each row to `target`, with NaN where `fill` applies. */
  encode(spec: Spec, target: Float64Array, source: TermSource, inputs: Float64Array[]): void;
  /** Validates the type's own fields in loaded JSON. `levels` are those of a text source column. */
  isValid(spec: Spec, levels: ReadonlySet<string | null> | undefined): boolean;
  /** For a type whose terms of one source column can be summed in a single pass over the rows. */
  createAccumulator?(terms: (Spec & { coefficient: number })[]): Accumulator;
}

/** Whether `knots` is an array of finite, strictly increasing numbers. */
export function areIncreasing(knots: readonly number[]): boolean {
  return (
    Array.isArray(knots) &&
    knots.every((knot, i) => Number.isFinite(knot) && (i === 0 || knot > knots[i - 1]))
  );
}

/** Σ a_i b_i. Four partial sums hide the latency of the additions. */
function computeDotProduct(a: Float64Array, b: Float64Array): number {
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  let i = 0;
  for (; i + 3 < a.length; i += 4) {
    sum0 += a[i] * b[i];
    sum1 += a[i + 1] * b[i + 1];
    sum2 += a[i + 2] * b[i + 2];
    sum3 += a[i + 3] * b[i + 3];
  }
  for (; i < a.length; i++) sum0 += a[i] * b[i];
  return sum0 + sum1 + (sum2 + sum3);
}

/** The mean of the finite values under `weights`, which sum to 1, or 0 if there is none. */
export function computeMean(values: Float64Array, weights: Float64Array): number {
  const completeMean = computeDotProduct(values, weights);
  if (Number.isFinite(completeMean)) return completeMean;
  let sum = 0;
  let totalWeight = 0;
  for (let row = 0; row < values.length; row++) {
    if (!Number.isFinite(values[row])) continue;
    sum += weights[row] * values[row];
    totalWeight += weights[row];
  }
  return totalWeight > 0 ? sum / totalWeight : 0;
}
