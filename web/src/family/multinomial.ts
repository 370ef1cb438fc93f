import { RiataError } from "../common/errors.ts";
import { quote } from "../common/format.ts";
import { toLevelColumn } from "../table/column.ts";
import { scaleIterativeCost } from "./cost.ts";
import { findFirstOccurrences } from "./events.ts";
import type { EncodedResponse, FamilySpec, ResponseInput } from "./family-spec.ts";

const MAX_DEFAULT_CLASSES = 20;
export const MAX_CLASSES = 100;

function encodeClasses({ column, rows }: ResponseInput): EncodedResponse {
  const firstRows = findFirstOccurrences(column, rows, MAX_CLASSES + 1);
  if (firstRows.length > MAX_CLASSES) {
    const row = firstRows[MAX_CLASSES] + 1;
    const message = `The response ${quote(column.name)} has more than ${MAX_CLASSES} values by row ${row}, and a multinomial model takes at most that many classes. Merge classes, or choose another family.`;
    throw new RiataError("INVALID_RESPONSE", message, { columns: [column.name], rows: [row] });
  }
  const { levels, codes } = toLevelColumn(column);
  const observedCodes = firstRows.map((row) => codes[row]).sort((a, b) => a - b);
  const classIndices = new Map(observedCodes.map((code, index) => [code, index]));
  const y = Float64Array.from(rows, (row) => classIndices.get(codes[row]) as number);
  return { y, event: undefined, classes: observedCodes.map((code) => levels[code]) };
}

export function createClassPredictionError(subject: string): RiataError {
  const message = `A multinomial model has a probability for each class, so ${subject}. Use the model's predictProbabilities or predictClass.`;
  return new RiataError("INVALID_OPTION", message);
}

export const multinomial: FamilySpec<"deviance" | "class"> = {
  links: ["logit"],
  hasEvent: false,
  options: [],
  hasIntercept: true,
  hasObservationIntervals: false,
  estimatesDispersion: false,
  measures: ["deviance", "class"],
  labels: {
    regression: "Multinomial",
    response: "one of several classes",
    simulationError: "% classified correctly",
    ratios: { logit: "odds ratio" },
  },
  cost: scaleIterativeCost(8),
  isDefaultFor({ column, rows, options }) {
    if (column.kind !== "text" || options.event !== undefined) return false;
    const { length } = findFirstOccurrences(column, rows, MAX_DEFAULT_CLASSES + 1);
    return length >= 3 && length <= MAX_DEFAULT_CLASSES && options.trials === undefined;
  },
  encodeResponse: encodeClasses,
  metrics: ["brier", "logLoss", "accuracy"],
  computeVariance: (mean) => mean * (1 - mean),
  predict() {
    throw createClassPredictionError("predict has no single number to return");
  },
};
