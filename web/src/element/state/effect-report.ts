// The effects of one result's main variables, with their intervals where the result has any.
import type { Effect, PartialEffect, Posterior, RunOptions, Selection } from "../../index.ts";
import {
  completeEffects,
  type EffectContrast,
  listContrasts,
  listPredictors,
} from "../../report/effects.ts";
import { addIntervals, createPartialEffect } from "../../report/partial-effect.ts";
import { listSourceColumns } from "../../terms/terms.ts";

/** An average's effect is omitted below this inclusion probability, where it is nearly 0. */
const MIN_EFFECT_PROBABILITY = 0.1;
/** From this inclusion probability, a variable is more likely than not to matter. */
export const EVEN_PROBABILITY = 0.5;
/** The standard deviation of a balanced indicator, by which a level's effect compares with a step's. */
const INDICATOR_DEVIATION = 0.5;
const MAX_PARTIAL_EFFECT_COUNT = 24;

export type EffectSource = Selection | Posterior;

export interface EffectReport {
  source: EffectSource;
  effects: Effect[];
  partialEffects: PartialEffect[];
  /** The number of variables that `effects` omits for their low probability. */
  omittedCount: number;
}

const rankedContrasts = new WeakMap<EffectSource, EffectContrast[][]>();

/** Each variable's contrasts, by decreasing probability in whole percent and then size of effect. */
export function rankContrasts(source: EffectSource): EffectContrast[][] {
  const cached = rankedContrasts.get(source);
  if (cached) return cached;
  const groups = Map.groupBy(
    listContrasts(source.getReportContext()),
    ({ effect }) => effect.variable,
  );
  const ranked = Array.from(groups.values(), (contrasts) => ({
    contrasts,
    percent: Math.round(100 * (contrasts[0].effect.inclusion ?? 1)),
    size: contrasts.reduce(
      (max, { effect }) =>
        Math.max(max, Math.abs(effect.estimate * (effect.unit ?? INDICATOR_DEVIATION))),
      0,
    ),
  }))
    .sort((a, b) => b.percent - a.percent || b.size - a.size)
    .map(({ contrasts }) => contrasts);
  rankedContrasts.set(source, ranked);
  return ranked;
}

/** All intervals come from one job, because each job averages over the models again. */
export async function computeEffectReport(
  source: EffectSource,
  options: RunOptions,
): Promise<EffectReport> {
  const context = source.getReportContext();
  const ranked = rankContrasts(source);
  const filterByProbability = (min: number): EffectContrast[][] =>
    ranked.filter(([{ effect }]) => (effect.inclusion ?? 1) >= min);
  const shown = filterByProbability(MIN_EFFECT_PROBABILITY);
  const contrasts = shown.flat();
  const columns = new Set(listSourceColumns(context.terms));
  const partials = filterByProbability(EVEN_PROBABILITY)
    .map(([{ effect }]) => effect.variable)
    .filter((variable) => columns.has(variable))
    .flatMap((variable) =>
      listPredictors(context).map(({ classFields }) => [variable, classFields.class] as const),
    )
    .slice(0, MAX_PARTIAL_EFFECT_COUNT)
    .map(([variable, className]) => createPartialEffect(context, variable, className));
  const allContrasts = [...contrasts, ...partials.flatMap((partial) => partial.contrasts)];
  const uncertainties =
    allContrasts.length > 0
      ? await context.computeUncertainties?.(allContrasts, options)
      : undefined;
  return {
    source,
    effects: completeEffects(context, contrasts, uncertainties?.splice(0, contrasts.length)),
    partialEffects: partials.map(({ effect, contrasts: { length } }) =>
      addIntervals(effect, uncertainties?.splice(0, length)),
    ),
    omittedCount: ranked.length - shown.length,
  };
}
