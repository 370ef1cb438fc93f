import { RiataError } from "../common/errors.ts";
import { formatCount, formatValue } from "../common/format.ts";
import { checkSize } from "../common/size.ts";
import {
  createValidator,
  type Validator,
  type Validators,
  validateBoolean,
  validateNonEmptyNumbers,
  validateNumber,
  validateNumbers,
  validateOptions,
} from "../common/validators.ts";
import { isList, isRecord } from "../common/values.ts";
import { translateMatrixDiagnostic } from "../design/diagnostics.ts";
import type { MatrixSource } from "../design/matrix.ts";
import type { DataOptions } from "../design/options.ts";
import { parseSparseMatrix, type SparseMatrix } from "../design/sparse-matrix.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { runJob } from "../engine/run.ts";
import {
  chooseLink,
  type Family,
  inferFamilyFromOptions,
  validateFamilyOptions,
} from "../family/families.ts";
import type { Link } from "../family/links.ts";
import { estimateGridTime } from "./cost.ts";
import { Path } from "./path.ts";
import { DATA_VALIDATORS, RUN_VALIDATORS } from "./shared-options.ts";

/** An array of rows, the numbers in column-major order, or a sparse matrix. */
export type Matrix =
  | readonly ArrayLike<number>[]
  | { data: Float64Array; rows: number; columns: number }
  | SparseMatrix;

export interface PathOptions extends RunOptions {
  /** By default gaussian, cox with `status`, or binomial with `trials`. A binomial `y` is 0 or 1 without `trials`, and a multinomial one 0 … K − 1. */
  family?: Family;
  link?: Link;
  /** The elastic net's mixing parameter, from 0 (ridge) to 1 (the lasso, and the default). */
  l1Ratio?: number;
  /** A decreasing list. By default glmnet's grid of 100. */
  lambda?: ArrayLike<number>;
  weights?: ArrayLike<number>;
  /** For multinomial, n × K by column. */
  offset?: ArrayLike<number>;
  trials?: ArrayLike<number>;
  theta?: number;
  /** For cox: 1 for an event, and 0 for a censored row. */
  status?: ArrayLike<number>;
  start?: ArrayLike<number>;
  /** For cox: a number for each row. Rows with the same number share a baseline hazard. */
  strata?: ArrayLike<number>;
  ties?: DataOptions["ties"];
  /** One for each column; 0 keeps it in every model. */
  penaltyFactors?: ArrayLike<number>;
  /** For the group lasso: an integer for each column. Columns with equal ones enter together. */
  groups?: ArrayLike<number>;
  /** The least value of each coefficient, at most 0: one number, or one for each column. */
  lowerLimits?: number | ArrayLike<number>;
  /** The greatest value of each coefficient, at least 0. */
  upperLimits?: number | ArrayLike<number>;
  standardize?: boolean;
  intercept?: boolean;
}

const validateLimits: Validator = (value, name) =>
  (isList(value) ? validateNumbers : validateNumber)(value, name);

const VALIDATORS: Validators<PathOptions> = {
  ...RUN_VALIDATORS,
  family: DATA_VALIDATORS.family,
  link: DATA_VALIDATORS.link,
  l1Ratio: validateNumber,
  lambda: validateNonEmptyNumbers,
  weights: validateNumbers,
  offset: validateNumbers,
  trials: validateNumbers,
  theta: validateNumber,
  status: validateNumbers,
  start: validateNumbers,
  strata: validateNumbers,
  ties: DATA_VALIDATORS.ties,
  penaltyFactors: validateNumbers,
  groups: createValidator(
    "an array of integers",
    (value) => isList(value) && Array.from(value).every(Number.isSafeInteger),
  ),
  lowerLimits: validateLimits,
  upperLimits: validateLimits,
  standardize: validateBoolean,
  intercept: validateBoolean,
};

function createDataError(message: string): RiataError {
  return new RiataError("INVALID_DATA", message);
}

function wrapRowArrays(x: readonly ArrayLike<number>[]): MatrixSource {
  const rows = x.length;
  const columns = x[0]?.length ?? 0;
  checkSize(rows, columns);
  const raggedRow = x.findIndex((row) => !isList(row) || row.length !== columns);
  if (raggedRow >= 0) {
    throw createDataError(
      `Row ${raggedRow + 1} of x is not an array of ${formatCount(columns, "number")}, as every row must be.`,
    );
  }
  const fill = (firstColumn: number, target: Float64Array): void => {
    for (let i = 0; i < rows; i++) {
      const row = x[i];
      for (let index = i, j = firstColumn; index < target.length; index += rows, j++) {
        if (typeof row[j] !== "number") {
          throw createDataError(
            `Column ${j + 1} of x has ${formatValue(row[j])} in row ${i + 1}. lassoPath takes only numbers; select takes text and missing values.`,
          );
        }
        target[index] = row[j];
      }
    }
  };
  return { rows, columns, fill };
}

function wrapColumnMajor(x: unknown): MatrixSource {
  const { data, rows, columns } = isRecord(x) ? x : ({} as Record<string, unknown>);
  const isInteger = (value: unknown): value is number => Number.isInteger(value);
  if (!(data instanceof Float64Array) || !isInteger(rows) || !isInteger(columns)) {
    throw createDataError(
      "x must be an array of rows, { data, rows, columns } with a Float64Array in column-major order, or a sparse { rows, columns, values, rowIndices, columnPointers }.",
    );
  }
  checkSize(rows, columns);
  if (data.length !== rows * columns) {
    throw createDataError(
      `x.data has ${formatCount(data.length, "number")}, but ${rows} rows of ${columns} columns need ${rows * columns}.`,
    );
  }
  const fill = (firstColumn: number, target: Float64Array): void => {
    const start = firstColumn * rows;
    target.set(data.subarray(start, start + target.length));
  };
  return { rows, columns, fill };
}

function wrapMatrix(x: Matrix): MatrixSource {
  if (Array.isArray(x)) return wrapRowArrays(x);
  if (!isRecord(x) || !("values" in x || "columnPointers" in x)) return wrapColumnMajor(x);
  const sparse = parseSparseMatrix(x, "x");
  const { rows, columns } = sparse;
  return { rows, columns, fill: () => {}, sparseBlocks: [{ firstColumn: 0, ...sparse }] };
}

/** Copies `values`, which must have one entry for each row or column of x. */
function copyVector(
  name: string,
  values: ArrayLike<number> | undefined,
  expectedLength: number,
  unit: "row" | "column",
): Float64Array | undefined {
  if (values && values.length !== expectedLength) {
    throw createDataError(
      `${name} has ${formatCount(values.length, "value")}, but x has ${formatCount(expectedLength, unit)}.`,
    );
  }
  return values && new Float64Array(values);
}

/** The options with one value for each column. */
function createColumnRequest(options: PathOptions, columnCount: number): object {
  const copy = (name: "penaltyFactors" | "groups" | "lowerLimits" | "upperLimits") => {
    const given = options[name];
    return typeof given === "number"
      ? new Float64Array(columnCount).fill(given)
      : copyVector(`The option ${name}`, given, columnCount, "column");
  };
  const groups = copy("groups");
  const groupIndices = new Map(Array.from(new Set(groups), (label, index) => [label, index]));
  return {
    penaltyFactors: copy("penaltyFactors"),
    penaltyGroups: groups && Int32Array.from(groups, (label) => groupIndices.get(label) as number),
    lowerLimits: copy("lowerLimits"),
    upperLimits: copy("upperLimits"),
  };
}

/** Numbers the distinct values from 0. */
function encodeLabels(labels: Float64Array): Int32Array {
  const missingRow = labels.findIndex(Number.isNaN);
  if (missingRow >= 0) throw createDataError(`The option strata has NaN in row ${missingRow + 1}.`);
  const indices = new Map(Array.from(new Set(labels), (label, index) => [label, index]));
  return Int32Array.from(labels, (label) => indices.get(label) as number);
}

/** The lasso path of a numeric matrix, on a grid of λ. */
export async function lassoPath(
  x: Matrix,
  y: ArrayLike<number>,
  options: PathOptions = {},
): Promise<Path> {
  validateOptions(options, VALIDATORS);
  const monitor = new ProgressMonitor(options);
  const matrix = wrapMatrix(x);
  const { rows, columns } = matrix;
  if (rows < 1 || columns < 1) throw createDataError("x needs at least one row and one column.");
  validateNumbers(y, "y");
  const { lambda, standardize, intercept, l1Ratio, theta, ties } = options;
  const family = options.family ?? inferFamilyFromOptions(options);
  validateFamilyOptions(family, options);
  const classes = family === "multinomial" ? [...new Set(Array.from(y))] : undefined;
  const copyRowOption = (
    name: "trials" | "status" | "start" | "strata",
  ): Float64Array | undefined => copyVector(`The option ${name}`, options[name], rows, "row");
  const strata = copyRowOption("strata");
  const request = {
    ...{ theta, ties, strata: strata && encodeLabels(strata) },
    trials: copyRowOption("trials"),
    status: copyRowOption("status"),
    start: copyRowOption("start"),
    ...{ family, link: chooseLink(family, options.link), l1Ratio, standardize, intercept },
    lambda: lambda && new Float64Array(lambda),
    y: copyVector("y", y, rows, "row"),
    weights: copyVector("The option weights", options.weights, rows, "row"),
    // The core checks the length of a multinomial offset.
    offset: classes
      ? options.offset && new Float64Array(options.offset)
      : copyVector("The option offset", options.offset, rows, "row"),
    ...createColumnRequest(options, columns),
  };
  const milliseconds = estimateGridTime(matrix, family) * Math.max(1, (lambda?.length ?? 0) / 100);
  const result = await runJob(
    { kind: "path", request, matrix, translateDiagnostic: translateMatrixDiagnostic, milliseconds },
    monitor,
  );
  return new Path(result.path, {
    family,
    rowCount: request.weights?.filter(Boolean).length ?? rows,
    diagnostics: result.diagnostics.map(translateMatrixDiagnostic),
    theta: result.theta,
    classes,
  });
}
