// The parts that every summary has.
import type { Diagnostic } from "../common/errors.ts";
import { formatCount, formatNumber } from "../common/format.ts";
import { FAMILIES, type Family } from "../family/families.ts";
import type { Level } from "../family/family-spec.ts";
import type { Link } from "../family/links.ts";

/** Above this number of variables, a table omits the least important. */
export const MAX_VARIABLE_ROWS = 30;

export interface FitReport {
  response: string;
  family: Family;
  link: Link;
  event: Level | undefined;
  rowCount: number;
  trials?: string | null;
  theta?: number;
  classes?: string[];
  status?: string;
  eventCount?: number;
  diagnostics: readonly Diagnostic[];
}

/** Joins the lines that are not empty. */
export function joinLines(lines: (string | false)[], separator = "\n"): string {
  return lines.filter(Boolean).join(separator);
}

/** The blocks, and then a note for each diagnostic. */
export function formatSummary(blocks: string[], diagnostics: readonly Diagnostic[]): string {
  const notes = joinLines(diagnostics.map(({ message }) => `Note: ${message}`));
  return joinLines([...blocks, notes], "\n\n");
}

function describeResponse({ response, event, trials, status }: FitReport): string {
  if (status !== undefined) return `${response} until ${status} = ${event}`;
  if (trials !== undefined) return `${response} out of ${trials ?? "the trials"}`;
  return event === undefined ? response : `${response} = ${event}`;
}

export function formatFitSummary(fit: FitReport, blocks: string[]): string {
  const { family, link, theta, classes, eventCount } = fit;
  const model = joinLines(
    [
      family,
      link !== FAMILIES[family].links[0] && `${link} link`,
      theta !== undefined && `θ = ${formatNumber(theta)}`,
      classes !== undefined && `${classes.length} classes`,
    ],
    ", ",
  );
  const events = eventCount === undefined ? "" : `, ${formatCount(eventCount, "event")}`;
  const heading = `${describeResponse(fit)} (${model}), ${formatCount(fit.rowCount, "row")}${events}`;
  return formatSummary([heading, ...blocks], fit.diagnostics);
}

/** Empty if the dispersion was given, or is fixed by the family. */
export function describeDispersion(
  { family, trials, dispersion }: Pick<FitReport, "family" | "trials"> & { dispersion: number },
  isGiven: boolean,
): string {
  const isEstimable = FAMILIES[family].estimatesDispersion || trials !== undefined;
  const isEstimated = !isGiven && isEstimable && dispersion > 0;
  return isEstimated ? `Estimated dispersion: ${formatNumber(dispersion)}.` : "";
}
