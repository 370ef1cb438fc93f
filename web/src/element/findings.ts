// What a result says about each variable, as the answer lists it.
import { greatest, least } from "d3-array";
import type { Effect, Posterior, Selection } from "../index.ts";
import { formatValueOfColumn } from "../report/contrasts.ts";
import { describeStep } from "../report/effect-table.ts";
import { type EffectContrast, isReferenceRow } from "../report/effects.ts";
import { createPartialEffect } from "../report/partial-effect.ts";
import { describeRowShortage, LIKELY_PROBABILITY } from "../report/posterior.ts";
import type { Direction } from "./effects.ts";
import { type EffectSource, EVEN_PROBABILITY, rankContrasts } from "./state/effect-report.ts";

/** A rarer level is not named as the highest or the lowest, because its estimate is mostly noise. */
const MIN_LEVEL_ROW_COUNT = 10;

export interface EffectSummary {
  /** The variable, or the term that the direction refers to. */
  subject: string;
  direction: Direction;
  /** On the scale of the link. */
  change: number;
  /** What `change` compares, such as "per 10". */
  comparison: string;
}

export interface Finding {
  /** Only "likely" and "set" are stated as facts. */
  status: "likely" | "set" | "uncertain" | "forced";
  /** One variable, or a set of substitutes of which at least one matters. */
  variables: string[];
  /** Undefined until the posterior is known. */
  probability?: number;
  /** Of a set, it is "mixed" unless all its members share one. */
  direction?: Direction;
  /** Undefined for a set, and for an uncertain variable, whose average is shrunk towards 0. */
  effect?: EffectSummary;
}

const toDirection = (change: number): Direction => (change < 0 ? "negative" : "positive");

function summarizeLevels(rows: Effect[]): EffectSummary {
  const common = rows.filter(({ rowCount = 0 }) => rowCount >= MIN_LEVEL_ROW_COUNT);
  const compared = common.length >= 2 ? common : rows;
  const isBinary = rows.length === 2;
  const [from, to] = (
    isBinary ? rows : [least, greatest].map((pick) => pick(compared, (row: Effect) => row.estimate))
  ) as Effect[];
  const change = to.estimate - from.estimate;
  return {
    subject: isBinary ? to.term : to.variable,
    direction: isBinary ? toDirection(change) : "mixed",
    change,
    comparison: isBinary
      ? `${to.level} against ${from.level}`
      : `${to.level} (highest) against ${from.level} (lowest)`,
  };
}

/** A curve that turns is summarized by its range, since its quartiles can have equal heights. */
function summarizeTurningCurve(
  source: EffectSource,
  { variable, class: className }: Effect,
): EffectSummary {
  const { points } = createPartialEffect(source.getReportContext(), variable, className).effect;
  const [lowest, highest] = [least, greatest].map(
    (pick) => pick(points, (point: (typeof points)[number]) => point.estimate) ?? points[0],
  );
  const isPeak = highest !== points[0] && highest !== points.at(-1);
  const [turn, end] = isPeak ? [highest, lowest] : [lowest, highest];
  const [turnValue, endValue] = [turn, end].map(({ value }) =>
    formatValueOfColumn(Number(Number(value).toPrecision(3))),
  );
  return {
    subject: variable,
    direction: "mixed",
    change: end.estimate - turn.estimate,
    comparison: `at ${endValue} against its ${isPeak ? "peak" : "minimum"} near ${turnValue}`,
  };
}

function summarizeRows(source: EffectSource, rows: Effect[]): EffectSummary {
  const [row] = rows;
  const { term, estimate, unit = 1, condition } = row;
  if (isReferenceRow(row) && rows.length > 1) return summarizeLevels(rows);
  if (row.isMonotonic === false) return summarizeTurningCurve(source, row);
  const isInteraction = source
    .getReportContext()
    .terms.some(({ type, name }) => type === "product" && name === term);
  const step = row.from === undefined ? describeStep(row) : `from ${describeStep(row)}, on a curve`;
  return {
    subject: term,
    direction: condition || isInteraction ? "mixed" : toDirection(estimate),
    change: estimate * unit,
    comparison: [step, isInteraction && "interaction", condition && `at ${condition}`]
      .filter(Boolean)
      .join(", "),
  };
}

/** Of several classes, the one on which the variable has the largest effect stands for all. */
function summarizeEffect(source: EffectSource, contrasts: EffectContrast[]): EffectSummary {
  const rows = contrasts.map(({ effect }) => effect);
  const [{ variable, referenceClass }] = rows;
  if (referenceClass === undefined) return summarizeRows(source, rows);
  const summaries = Array.from(
    Map.groupBy(rows, (row) => row.class),
    ([className, classRows]) => ({
      className,
      ...summarizeRows(source, classRows),
    }),
  );
  const { className, change, comparison } =
    greatest(summaries, (summary) => Math.abs(summary.change)) ?? summaries[0];
  return {
    subject: variable,
    direction: "mixed",
    change,
    comparison: `${comparison}, for ${className} to ${referenceClass}`,
  };
}

/** The most probable first, and the forced last. Without `posterior` they are those of the fit's model. */
export function listFindings(
  fit: Selection,
  posterior: Posterior | undefined,
  forcedVariables: readonly string[],
): Finding[] {
  const source = posterior ?? fit;
  const isReliable = posterior !== undefined && !describeRowShortage(posterior);
  const sets = isReliable ? posterior.credibleSets : [];
  const setMembers = new Set(sets.flatMap(({ variables }) => variables));
  const ranked = rankContrasts(source);
  const summarize = (contrasts: EffectContrast[]): EffectSummary =>
    summarizeEffect(source, contrasts);
  const findings = ranked.flatMap((contrasts): Finding[] => {
    const { variable, inclusion: probability } = contrasts[0].effect;
    const isForced = forcedVariables.includes(variable);
    if (setMembers.has(variable) || (probability ?? 1) < EVEN_PROBABILITY) return [];
    const isLikely = isReliable && (probability ?? 0) >= LIKELY_PROBABILITY;
    const effect = isForced || isLikely || !posterior ? summarize(contrasts) : undefined;
    const status = isForced ? "forced" : isLikely ? "likely" : "uncertain";
    return [{ status, variables: [variable], probability, direction: effect?.direction, effect }];
  });
  const setFindings = sets.map((set): Finding => {
    const members = ranked.filter(([{ effect }]) => set.variables.includes(effect.variable));
    const directions = new Set(
      members
        .map(summarize)
        .map(({ subject, direction }) => (set.variables.includes(subject) ? direction : "mixed")),
    );
    return {
      status: "set",
      ...set,
      direction: directions.size === 1 ? [...directions][0] : "mixed",
    };
  });
  const getRank = ({ status, probability = 0 }: Finding): number =>
    status === "forced" ? -1 : Math.round(100 * probability);
  return [...findings, ...setFindings].sort((a, b) => getRank(b) - getRank(a));
}
