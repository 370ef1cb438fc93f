import { type Diagnostic, RiataError } from "../common/errors.ts";
import { checkSize } from "../common/size.ts";
import {
  createEnumValidator,
  createIntegerValidator,
  createObjectValidator,
  createUnionValidator,
  type Validators,
  validateBoolean,
  validateNonEmptyNumbers,
  validateNumber,
  validateOptions,
} from "../common/validators.ts";
import { isRecord, toPlainFields, zipToRecord } from "../common/values.ts";
import { translateMatrixDiagnostic } from "../design/diagnostics.ts";
import { NO_MATRIX } from "../design/matrix.ts";
import type { Measures, Results, StudyResult } from "../engine/jobs.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { runJob } from "../engine/run.ts";
import type { Dimensions } from "../family/cost.ts";
import { DEFAULT_FAMILY, type Family, validateFamilyOptions } from "../family/families.ts";
import { MAX_CLASSES } from "../family/multinomial.ts";
import type { Criterion } from "../report/criteria.ts";
import { summarizeSimulation } from "../report/simulation.ts";
import {
  CRITERIA_VALIDATORS,
  type CriteriaOptions,
  createCriteriaRequest,
  estimateSelectTime,
} from "./criteria-options.ts";
import {
  DATA_VALIDATORS,
  DEFAULT_REPLICATES,
  RUN_VALIDATORS,
  validateReplicates,
} from "./shared-options.ts";
import {
  type DesignName,
  NAMED_STUDIES,
  type SimulationDesign,
  toStudy,
} from "./simulation-designs.ts";

export interface SimulateDataOptions extends RunOptions {
  design: DesignName | SimulationDesign;
}

export interface SimulateOptions extends SimulateDataOptions, CriteriaOptions {
  /** By default 200. */
  replicates?: number;
}

export interface Performance extends Measures {
  standardError: Measures;
  /** How many data sets gave each size, from 0. */
  sizes: Float64Array;
}

const DESIGN_VALIDATORS: Validators<SimulationDesign> = {
  family: DATA_VALIDATORS.family,
  rows: createIntegerValidator(2),
  coefficients: validateNonEmptyNumbers,
  intercept: validateNumber,
  sigma: validateNumber,
  trials: createIntegerValidator(1),
  theta: validateNumber,
  classCount: createIntegerValidator(2, MAX_CLASSES),
  censoring: validateNumber,
  correlation: validateNumber,
  sharedVariance: validateNumber,
  uniform: validateBoolean,
  scaleColumns: validateBoolean,
};

const SIMULATE_DATA_VALIDATORS: Validators<SimulateDataOptions> = {
  ...RUN_VALIDATORS,
  design: createUnionValidator(
    createObjectValidator(DESIGN_VALIDATORS, ["rows", "coefficients"]),
    createEnumValidator(Object.keys(NAMED_STUDIES)),
  ),
};

const SIMULATE_VALIDATORS: Validators<SimulateOptions> = {
  ...SIMULATE_DATA_VALIDATORS,
  ...CRITERIA_VALIDATORS,
  replicates: validateReplicates,
};

/** Each criterion's performance on data whose true model is known. */
export class Simulation {
  readonly design: SimulationDesign;
  readonly family: Family;
  readonly rowCount: number;
  /** How many data sets were fitted. A diagnostic counts any that failed. */
  readonly replicates: number;
  readonly criteria: Criterion[];
  /** The oracle is the unpenalized fit of the true variables. */
  readonly results: Partial<Record<Criterion, Performance>> & { oracle: Performance };
  readonly diagnostics: readonly Diagnostic[];

  /** @internal */
  constructor(design: SimulationDesign, { performances, replicates, diagnostics }: StudyResult) {
    const names = performances.map(({ name }) => name);
    this.design = design;
    this.family = design.family ?? DEFAULT_FAMILY;
    this.rowCount = design.rows;
    this.replicates = replicates;
    this.criteria = names.slice(0, -1) as Criterion[];
    this.results = zipToRecord(
      names,
      performances.map(({ means, standardError, sizes }) => ({ ...means, standardError, sizes })),
    ) as Simulation["results"];
    this.diagnostics = diagnostics.map(translateMatrixDiagnostic);
  }

  /** The measures, each with its standard error. */
  summary(): string {
    return summarizeSimulation(this);
  }

  toJSON(): Record<string, unknown> {
    return toPlainFields(this);
  }
}

/** The core holds a simulated matrix twice: as drawn, and as it is fitted or returned. */
const MATRIX_COPY_COUNT = 2;
/** The vectors with one value for each row that the fits of one data set hold, as measured. */
const STUDY_ROW_VECTOR_COUNT = 18;

function validateDesign(
  { family = DEFAULT_FAMILY, rows, coefficients, trials, theta }: SimulationDesign,
  rowVectorCount?: number,
): Dimensions {
  validateFamilyOptions(family, { trials, theta }, []);
  const columns = coefficients.length;
  checkSize(rows, columns, {
    remedy: "Use fewer rows or coefficients.",
    copyCount: MATRIX_COPY_COUNT,
    rowVectorCount,
  });
  return { rows, columns };
}

export async function runSimulation(options: SimulateOptions): Promise<Simulation> {
  validateOptions(options, SIMULATE_VALIDATORS, ["design"]);
  if (isRecord(options.cv) && options.cv.foldIds) {
    const message = "Simulated rows have no order, so simulate takes cv.folds, not cv.foldIds.";
    throw new RiataError("INVALID_OPTION", message);
  }
  const { design, sizeBase, significant, options: studyOptions } = toStudy(options.design);
  const dimensions = validateDesign(design, STUDY_ROW_VECTOR_COUNT);
  const givenEntries = Object.entries(options).filter(([, value]) => value !== undefined);
  const mergedOptions = { ...studyOptions, ...Object.fromEntries(givenEntries) };
  const { replicates = DEFAULT_REPLICATES } = options;
  const fbcInUnitsOfY =
    studyOptions.fbc !== undefined && options.fbc === undefined && design.family === undefined;
  const family = design.family ?? DEFAULT_FAMILY;
  const job = {
    request: {
      ...createCriteriaRequest(mergedOptions),
      ...{ design, sizeBase, significant, fbcInUnitsOfY, replicates },
    },
    matrix: { ...NO_MATRIX, cellsInCore: MATRIX_COPY_COUNT * dimensions.rows * dimensions.columns },
    translateDiagnostic: translateMatrixDiagnostic,
    milliseconds: replicates * estimateSelectTime(dimensions, family, mergedOptions),
    tasks: replicates,
  };
  const result = await runJob({ kind: "simulate", ...job }, new ProgressMonitor(options));
  return new Simulation(design, result);
}

/** One data set of a design. */
export class SimulatedData {
  /** The columns x1, x2, … and y, and `status` or `trials` if the response has them. */
  readonly data: Record<string, Float64Array>;
  readonly family: Family;
  readonly truth: { intercept: number; coefficients: Record<string, number>; variables: string[] };

  /** @internal */
  constructor(design: SimulationDesign, { x, ...response }: Results["simulateData"]) {
    const { rows, coefficients, family = DEFAULT_FAMILY, intercept = 0 } = design;
    const names = Array.from(coefficients, (_, j) => `x${j + 1}`);
    const columns = names.map((_, j) => x.subarray(j * rows, (j + 1) * rows));
    const responseColumns = Object.entries(response).filter(([, values]) => values.length > 0);
    this.data = { ...zipToRecord(names, columns), ...Object.fromEntries(responseColumns) };
    this.family = family;
    this.truth = {
      intercept,
      coefficients: zipToRecord(names, coefficients),
      variables: names.filter((_, j) => coefficients[j] !== 0),
    };
  }

  toJSON(): Record<string, unknown> {
    return toPlainFields(this);
  }
}

export async function drawSimulatedData(options: SimulateDataOptions): Promise<SimulatedData> {
  validateOptions(options, SIMULATE_DATA_VALIDATORS, ["design"]);
  const { design } = toStudy(options.design);
  const { rows, columns } = validateDesign(design);
  const job = {
    request: { design, seed: options.seed },
    matrix: NO_MATRIX,
    translateDiagnostic: translateMatrixDiagnostic,
    milliseconds: 5e-5 * rows * columns,
  };
  const result = await runJob({ kind: "simulateData", ...job }, new ProgressMonitor(options));
  return new SimulatedData(design, result);
}
