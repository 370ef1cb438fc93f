import { formatCount, formatList, formatNumber } from "../common/format.ts";
import { formatEffects } from "./effect-table.ts";
import type { Effect } from "./effects.ts";
import {
  describeDispersion,
  type FitReport,
  formatFitSummary,
  joinLines,
  MAX_VARIABLE_ROWS,
} from "./summary.ts";
import { formatTextTable } from "./text-table.ts";

const MAX_MODEL_ROWS = 5;

/** The inclusion probability from which a variable is stated to matter. */
export const LIKELY_PROBABILITY = 0.75;

export interface CredibleSet {
  variables: string[];
  /** That at least one of them is in the model: 0.9 or more. */
  probability: number;
}

export interface PosteriorReport extends FitReport {
  method: "exact" | "gibbs";
  converged: boolean;
  sweeps: number;
  dispersion: number;
  variables: string[];
  regularInclusion: Record<string, number>;
  standardError: Record<string, number>;
  singularProbability: number;
  credibleSets: CredibleSet[];
  models: { variables: string[]; probability: number }[];
}

/** In decreasing order of inclusion probability. */
export function rankVariables({ variables, regularInclusion }: PosteriorReport): string[] {
  return variables.toSorted((a, b) => regularInclusion[b] - regularInclusion[a]);
}

/** Empty unless the singular models hold most of the probability. */
export function describeRowShortage({ singularProbability }: PosteriorReport): string {
  return singularProbability > 0.5 ? "Too few rows to tell which variables matter." : "";
}

/** Empty if no model is singular. */
export function describeSingularProbability({ singularProbability }: PosteriorReport): string {
  if (singularProbability === 0) return "";
  return `P^S = ${formatNumber(singularProbability, 3)} is the probability of the models too large for these rows to judge. The inclusion probabilities and the coefficients exclude those models.`;
}

export function describeMethod({ method, sweeps, converged }: PosteriorReport): string {
  if (method === "exact") return "Exact, from every model.";
  return `Sampled, with ${formatCount(sweeps, "sweep")} of each chain: ${converged ? "converged" : "NOT converged"}.`;
}

function describeFindings(posterior: PosteriorReport): string {
  const likely = rankVariables(posterior).filter(
    (name) => posterior.regularInclusion[name] >= LIKELY_PROBABILITY,
  );
  return joinLines([
    likely.length > 0
      ? `Likely to matter (probability ${LIKELY_PROBABILITY} or more): ${formatList(likely, MAX_VARIABLE_ROWS)}.`
      : `No single variable has a probability of ${LIKELY_PROBABILITY} or more.`,
    ...posterior.credibleSets.map(
      ({ variables, probability }) =>
        `At least one of ${formatList(variables)} matters (probability ${probability.toFixed(2)}); the data do not tell which.`,
    ),
  ]);
}

export function summarizePosterior(
  posterior: PosteriorReport,
  effects: Effect[],
  isDispersionGiven: boolean,
): string {
  const { regularInclusion, standardError } = posterior;
  const isSampled = posterior.method === "gibbs";
  const ranked = rankVariables(posterior);
  const omitted = ranked.slice(MAX_VARIABLE_ROWS);
  const inclusionTable = formatTextTable({
    head: ["", "inclusion", ...(isSampled ? ["±"] : [])],
    rows: ranked
      .slice(0, MAX_VARIABLE_ROWS)
      .map((name) => [
        name,
        regularInclusion[name].toFixed(3),
        ...(isSampled ? [standardError[name].toFixed(3)] : []),
      ]),
  });
  const remarks = joinLines([
    omitted.length > 0 &&
      `The other ${formatCount(omitted.length, "variable")}: at most ${regularInclusion[omitted[0]].toFixed(3)}.`,
    describeSingularProbability(posterior),
    describeMethod(posterior),
    describeDispersion(posterior, isDispersionGiven),
  ]);
  const modelLines = posterior.models
    .slice(0, MAX_MODEL_ROWS)
    .map(
      ({ probability, variables }) =>
        `${formatNumber(probability, 3).padStart(9)}  ${variables.join(", ") || "(no variable)"}`,
    );
  const models = joinLines(["Most probable models:", ...modelLines]);
  const summary = formatFitSummary(posterior, [
    describeFindings(posterior),
    inclusionTable,
    remarks,
    effects.length > 0
      ? `Effects of the likely and forced variables, averaged over models:\n${formatEffects(effects)}`
      : "",
    models,
  ]);
  return joinLines([describeRowShortage(posterior), summary], "\n\n");
}
