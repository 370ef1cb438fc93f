import { formatCount, formatList, formatNumber } from "../common/format.ts";
import { formatEffects, formatPValue, getEffectName } from "./effect-table.ts";
import { type Effect, isReferenceRow } from "./effects.ts";
import { describeDispersion, type FitReport, formatFitSummary, joinLines } from "./summary.ts";

export interface ModelFitReport extends FitReport {
  standardError: Record<string, number>;
  errors: "classical" | "rows" | "clusters" | "time";
  degreesOfFreedom: number;
  deviance: number;
  dispersion: number;
}

function describeErrors({ errors, degreesOfFreedom, status }: ModelFitReport): string {
  const groupCount = degreesOfFreedom + 1;
  if (errors === "classical") return "Standard errors assume the model's own variance.";
  const method = status === undefined ? "jackknife" : "infinitesimal jackknife";
  if (errors === "rows")
    return `Standard errors are the ${method}'s over rows${status === undefined ? " (HC3)" : ""}.`;
  const units = formatCount(groupCount, errors === "time" ? "time block" : "cluster");
  return `Standard errors are the ${method}'s over ${units}.`;
}

/** The joint tests of the variables that have a curve or several rows. */
function describeJointTests(effects: Effect[]): string {
  const tested = effects.filter((row) => !isReferenceRow(row) && row.variablePValue !== undefined);
  const tests = Array.from(Map.groupBy(tested, ({ variable }) => variable).values())
    .filter((rows) => rows.length > 1 || rows[0].from !== undefined)
    .map(
      ([{ variable, variablePValue = 1 }]) =>
        `${variable} (p ${formatPValue(variablePValue).replace(/^\d/, "= $&").replace("<", "< ")})`,
    );
  return tests.length > 0
    ? `All terms of a variable together: ${formatList(tests, Infinity)}.`
    : "";
}

export function summarizeModelFit(
  fit: ModelFitReport,
  effects: Effect[],
  intercepts: Effect[],
): string {
  const addError = (row: Effect): Effect => ({
    ...row,
    standardError: fit.standardError[getEffectName(row)],
  });
  return formatFitSummary(fit, [
    formatEffects(effects, intercepts.map(addError)),
    joinLines([
      describeJointTests(effects),
      describeErrors(fit),
      `Deviance: ${formatNumber(fit.deviance)}.`,
      describeDispersion(fit, false),
    ]),
  ]);
}
