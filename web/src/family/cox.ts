import { RiataError } from "../common/errors.ts";
import { formatList, quote } from "../common/format.ts";
import type { Column, TextColumn } from "../table/column.ts";
import { scaleIterativeCost } from "./cost.ts";
import { encodeEvents, findFirstOccurrences } from "./events.ts";
import type { EncodedResponse, FamilySpec, ResponseInput } from "./family-spec.ts";
import { applyInverseLink } from "./links.ts";
import { encodeNumericResponse } from "./numeric-response.ts";

export const TIES = ["efron", "breslow"] as const;

const CENSORED_PATTERN = /^(0|false|no?|censored|alive|living|survived)$/i;
const EVENT_PATTERN = /^(1|true|y(es)?|event|dead|death|died|deceased|failed|failure)$/i;
const MAX_LISTED_VALUES = 6;

/** A wrong guess would reverse every effect, so only the conventional codings have a default. */
function findDefaultEvent(status: TextColumn, rows: Int32Array): number {
  const codes = findFirstOccurrences(status, rows, MAX_LISTED_VALUES + 1)
    .map((row) => status.codes[row])
    .sort((a, b) => a - b);
  const values = codes.map((code) => status.levels[code]);
  if (values.join() === "1,2") return codes[1];
  const others = codes.filter((code) => !CENSORED_PATTERN.test(status.levels[code]));
  const columns = [status.name];
  if (others.length === 0) {
    const message = `The status column ${quote(status.name)} marks no event in the rows used: it has only ${formatList(values.map(quote))}. A cox model needs events.`;
    throw new RiataError("NO_EVENTS", message, { columns });
  }
  if (others.length === 1) {
    const level = status.levels[others[0]];
    if (EVENT_PATTERN.test(level) || (codes.length === 2 && Number.isNaN(Number(level))))
      return others[0];
  }
  const row = (rows.find((index) => status.codes[index] === others.at(-1)) ?? 0) + 1;
  const message = `The status column ${quote(status.name)} has the values ${formatList(values.map(quote), MAX_LISTED_VALUES)}, such as ${quote(status.levels[status.codes[row - 1]])} in row ${row}. Use the option event to name the one that marks an event; all others count as censored.`;
  throw new RiataError("INVALID_RESPONSE", message, { columns, rows: [row] });
}

function encodeDurations(input: ResponseInput): EncodedResponse {
  const { status, rows, options } = input;
  const { indicators, event } = encodeEvents(
    status as Column,
    rows,
    options.event,
    findDefaultEvent,
  );
  return { y: encodeNumericResponse(input).y, event, status: indicators };
}

export const cox: FamilySpec<"deviance" | "concordance"> = {
  links: ["log"],
  hasEvent: true,
  options: ["status", "start", "strata", "ties"],
  requiredOptions: ["status"],
  hasIntercept: false,
  hasObservationIntervals: false,
  estimatesDispersion: false,
  measures: ["deviance", "concordance"],
  labels: {
    regression: "Cox",
    response: "a time to an event",
    simulationError: "mean model error",
    ratios: { log: "hazard ratio" },
  },
  cost: scaleIterativeCost(2),
  isDefaultFor: ({ options }) => options.status !== undefined,
  encodeResponse: encodeDurations,
  predict: applyInverseLink,
  metrics: ["concordance"],
};
