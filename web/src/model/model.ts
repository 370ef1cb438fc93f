import { RiataError } from "../common/errors.ts";
import { attachState } from "../common/state.ts";
import {
  acceptAnyValue,
  createEnumValidator,
  createValidator,
  type Validators,
  validateMissingValues,
  validateOptions,
  validatePerRow,
} from "../common/validators.ts";
import { isList, toPlain, zipToRecord } from "../common/values.ts";
import { FAMILIES, type Family } from "../family/families.ts";
import type { Level } from "../family/family-spec.ts";
import { applySoftmax, type Link } from "../family/links.ts";
import type { Data } from "../table/objects.ts";
import type { Accumulator } from "../terms/term-encoder.ts";
import { createAccumulator, listSourceColumns, type ModelTerm } from "../terms/terms.ts";
import { type CellIssue, INVALID_POLICIES, type InvalidPolicy } from "./cell-issues.ts";
import { type NewRowOptions, NewRowReader } from "./new-rows.ts";
import type { Estimator, SavedModel } from "./saved-model.ts";
import { computeSurvival, findHazardCurves } from "./survival.ts";

export interface PredictOptions extends NewRowOptions {
  /** "response" gives means or probabilities, and "link" the linear predictor. */
  scale?: "response" | "link";
  /** For an unreadable number or an unseen level: throw (the default), use the fitted mean, or give NaN. */
  onInvalid?: InvalidPolicy;
}

export const PREDICT_VALIDATORS: Validators<PredictOptions> = {
  scale: createEnumValidator(["response", "link"]),
  onInvalid: createEnumValidator(INVALID_POLICIES),
  offset: validatePerRow,
  exposure: validatePerRow,
  missingValues: validateMissingValues,
  sparse: acceptAnyValue,
};

export type RowOptions = Omit<PredictOptions, "scale">;

export interface SurvivalOptions extends RowOptions {
  /** The times at which to give the probability of no event so far. */
  times: ArrayLike<number>;
}

const { scale: _, ...ROW_VALIDATORS } = PREDICT_VALIDATORS;
const SURVIVAL_VALIDATORS: Validators<SurvivalOptions> = {
  ...ROW_VALIDATORS,
  times: createValidator(
    "an array of numbers",
    (value) => isList(value) && Array.from(value).every(Number.isFinite),
  ),
};

interface ModelState {
  saved: SavedModel;
  /** Created by the first prediction. */
  predictor?: { reader: NewRowReader; accumulators: Accumulator[] };
}

/** The terms of each class's linear predictor, or of the only one. */
export function listTermsByPredictor({ terms, classes }: SavedModel): ModelTerm[][] {
  const getClassTerms = (_: string, index: number): ModelTerm[] =>
    terms.map((term) => ({ ...term, coefficient: term.classCoefficients?.[index] ?? 0 }));
  return classes?.map(getClassTerms) ?? [terms];
}

function getPredictor(state: ModelState): NonNullable<ModelState["predictor"]> {
  const { saved } = state;
  state.predictor ??= {
    reader: new NewRowReader(saved),
    accumulators: listTermsByPredictor(saved).map(createAccumulator),
  };
  return state.predictor;
}

export function createOverflowError(row: number): RiataError {
  const message = `The prediction for row ${row + 1} overflows: its numbers are far outside the range of the fitted rows. Correct them, or set the option onInvalid to "nan".`;
  return new RiataError("NON_FINITE", message, { rows: [row + 1] });
}

/** The linear predictor of each class, or the only one. It is NaN in a row that `onInvalid` skips. */
function computeLinearPredictors(
  state: ModelState,
  data: Data,
  options: RowOptions,
): Float64Array[] {
  const { intercept, classIntercepts = [intercept] } = state.saved;
  const { reader, accumulators } = getPredictor(state);
  const newRows = reader.read(data, options);
  const invalidRows = reader.applyInvalidPolicy(newRows, options.onInvalid);
  return accumulators.map((accumulate, index) => {
    const eta = new Float64Array(newRows.offsets.length).fill(classIntercepts[index]);
    accumulate(newRows.source, eta);
    for (let row = 0; row < eta.length; row++) {
      // An exposure of 0 gives the linear predictor −∞, which is no overflow.
      if (Number.isFinite(eta[row])) eta[row] += newRows.offsets[row];
      else eta[row] = handleOverflow(row, options);
    }
    for (const row of invalidRows) eta[row] = Number.NaN;
    return eta;
  });
}

function handleOverflow(row: number, { onInvalid }: RowOptions): number {
  if (onInvalid === "nan") return Number.NaN;
  throw createOverflowError(row);
}

function createFamilyError(method: string, expected: Family, { family }: SavedModel): RiataError {
  const message = `${method} needs a ${expected} model, but this one is ${family}. Use predict.`;
  return new RiataError("INVALID_OPTION", message);
}

/** One fitted regression. It needs no WebAssembly. */
export class Model {
  readonly response: string;
  readonly family: Family;
  readonly link: Link;
  /** The value whose probability a binomial model gives, or that marks the events of a cox model. */
  readonly event: Level | undefined;
  readonly rowCount: number;
  readonly estimator: Estimator;
  readonly lambda: number;
  readonly intercept: number;
  /**
   * The nonzero coefficients, by term, on the data's own scale. For multinomial, the norm of each
   * term's `classCoefficients`.
   */
  readonly coefficients: Record<string, number>;
  /** For negativeBinomial: θ, in the variance μ + μ²/θ. */
  declare readonly theta?: number;
  /** For multinomial. The intercepts, and the coefficients of each term, sum to 0 over the classes. */
  declare readonly classes?: string[];
  declare readonly classIntercepts?: Record<string, number>;
  declare readonly classCoefficients?: Record<string, Record<string, number>>;
  /** The source columns that those terms read. */
  readonly variables: string[];
  /** @internal */
  declare private readonly getState: () => ModelState;

  /** @internal */
  constructor(saved: SavedModel) {
    this.response = saved.response;
    this.family = saved.family;
    this.link = saved.link;
    this.event = saved.event ?? undefined;
    this.rowCount = saved.rowCount;
    this.estimator = saved.estimator;
    this.lambda = saved.lambda;
    this.intercept = saved.intercept;
    const toRecord = (terms: ModelTerm[]): Record<string, number> =>
      Object.fromEntries(terms.map((term) => [term.name, term.coefficient]));
    this.coefficients = toRecord(saved.terms);
    if (saved.theta !== undefined) this.theta = saved.theta;
    if (saved.classes) {
      this.classes = [...saved.classes];
      this.classIntercepts = zipToRecord(saved.classes, saved.classIntercepts ?? []);
      this.classCoefficients = zipToRecord(
        saved.classes,
        listTermsByPredictor(saved).map(toRecord),
      );
    }
    this.variables = listSourceColumns(saved.terms);
    attachState<ModelState>(this, { saved });
  }

  /** One prediction for each row. Columns are matched by name, and no row affects another. */
  predict(data: Data, options: PredictOptions = {}): Float64Array {
    validateOptions(options, PREDICT_VALIDATORS);
    const { family, link, classes } = this.getState().saved;
    const [eta] = computeLinearPredictors(this.getState(), data, options);
    const predictions =
      options.scale === "link" && !classes ? eta : FAMILIES[family].predict(eta, link);
    for (let row = 0; row < predictions.length; row++)
      if (!(predictions[row] < Infinity)) predictions[row] = handleOverflow(row, options);
    return predictions;
  }

  /** For multinomial: by class, its probability in each row. */
  predictProbabilities(data: Data, options: RowOptions = {}): Record<string, Float64Array> {
    validateOptions(options, ROW_VALIDATORS);
    const { saved } = this.getState();
    if (!saved.classes) throw createFamilyError("Predicting classes", "multinomial", saved);
    const columns = computeLinearPredictors(this.getState(), data, options);
    return zipToRecord(saved.classes, applySoftmax(columns));
  }

  /** For multinomial: each row's most probable class; null where `onInvalid` gives NaN. */
  predictClass(data: Data, options: RowOptions = {}): (string | null)[] {
    const probabilities = this.predictProbabilities(data, options);
    const { classes = [] } = this.getState().saved;
    const columns = classes.map((name) => probabilities[name]);
    return Array.from(columns[0], (first, row) => {
      let best = 0;
      for (let k = 1; k < columns.length; k++) if (columns[k][row] > columns[best][row]) best = k;
      return Number.isNaN(first) ? null : classes[best];
    });
  }

  /** For cox: for each of `times`, each row's probability of no event up to and including it. */
  predictSurvival(data: Data, options: SurvivalOptions): Float64Array[] {
    validateOptions(options, SURVIVAL_VALIDATORS, ["times"]);
    const { saved } = this.getState();
    if (!saved.baseline) throw createFamilyError("predictSurvival", "cox", saved);
    const [eta] = computeLinearPredictors(this.getState(), data, options);
    const curves = findHazardCurves(saved.baseline, data, options);
    return Array.from(options.times, (time) =>
      eta.map((value, row) => computeSurvival(curves[row], value, time)),
    );
  }

  /** Lists every missing or invalid cell that `predict` would read, in order of row. */
  checkRows(data: Data, options: PredictOptions = {}): CellIssue[] {
    validateOptions(options, PREDICT_VALIDATORS);
    return getPredictor(this.getState()).reader.read(data, options, true).issues;
  }

  /** What `loadModel` restores. */
  toJSON(): SavedModel {
    return toPlain(this.getState().saved) as SavedModel;
  }
}
