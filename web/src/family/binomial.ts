import { RiataError } from "../common/errors.ts";
import { quote } from "../common/format.ts";
import type { TextColumn } from "../table/column.ts";
import { ITERATIVE_COST } from "./cost.ts";
import { encodeEvents, findFirstOccurrences } from "./events.ts";
import type { EncodedResponse, FamilySpec, ResponseInput } from "./family-spec.ts";
import { applyInverseLink } from "./links.ts";
import { encodeNumericResponse } from "./numeric-response.ts";

/** The index of the class that sorts last. */
function findDefaultEvent(column: TextColumn, rows: Int32Array): number {
  const firstRows = findFirstOccurrences(column, rows, 3);
  if (firstRows.length <= 2) return Math.max(...firstRows.map((row) => column.codes[row]));
  const row = firstRows[2];
  throw new RiataError(
    "INVALID_RESPONSE",
    `The response ${quote(column.name)} has a third value, ${quote(column.levels[column.codes[row]])}, in row ${row + 1}, and a binomial model has two classes. Use the option event to name the value that counts as 1, or choose another response or family.`,
    { columns: [column.name], rows: [row + 1] },
  );
}

function encodeBinomialResponse(input: ResponseInput): EncodedResponse {
  const { column, rows, options } = input;
  if (options.trials === undefined) {
    const { indicators, event } = encodeEvents(column, rows, options.event, findDefaultEvent);
    return { y: indicators, event };
  }
  if (options.event === undefined) return encodeNumericResponse(input);
  const message = "With the option trials the response counts successes. Omit the option event.";
  throw new RiataError("INVALID_OPTION", message);
}

export const binomial: FamilySpec<"deviance" | "class" | "auc"> = {
  links: ["logit", "probit", "cloglog"],
  hasEvent: true,
  options: ["trials"],
  hasIntercept: true,
  hasObservationIntervals: false,
  estimatesDispersion: false,
  measures: ["deviance", "class", "auc"],
  labels: {
    regression: "Binary",
    response: "yes or no, or successes",
    simulationError: "% classified correctly",
    ratios: { logit: "odds ratio" },
  },
  cost: ITERATIVE_COST,
  isDefaultFor: ({ column, rows, options }) =>
    column.kind === "text" ||
    options.event !== undefined ||
    options.trials !== undefined ||
    findFirstOccurrences(column, rows, 3).length === 2,
  encodeResponse: encodeBinomialResponse,
  predict: applyInverseLink,
  metrics: ["auc", "brier", "logLoss", "calibrationSlope", "accuracy"],
  computeVariance: (mean) => mean * (1 - mean),
};
