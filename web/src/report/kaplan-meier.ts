import type { Cases } from "./cases.ts";

export interface SurvivalStep {
  time: number;
  /** Of no event up to and including `time`. */
  probability: number;
  /** By Greenwood's formula. */
  standardError: number;
}

/** 0, or the first time if that is negative. */
function findTimeOrigin({ durations }: Cases): number {
  return durations.reduce((min, { time }) => Math.min(min, time), 0);
}

/** The Kaplan–Meier estimate for the cases at `indices`, at the origin and at each of their times. */
export function estimateSurvival(cases: Cases, indices: number[]): SurvivalStep[] {
  const {
    durations,
    weights,
    counts,
    series: [{ observed }],
  } = cases;
  const origin = findTimeOrigin(cases);
  const getEntry = (i: number): number => Math.max(durations[i].start, -Number.MAX_VALUE);
  const entries = indices.toSorted((a, b) => getEntry(a) - getEntry(b));
  const exits = indices.toSorted((a, b) => durations[a].time - durations[b].time);
  const steps: SurvivalStep[] = [{ time: origin, probability: 1, standardError: 0 }];
  let [entryCount, weightAtRisk, countAtRisk, probability, logVariance] = [0, 0, 0, 1, 0];
  for (const [time, leaving] of Map.groupBy(exits, (i) => durations[i].time)) {
    for (; entryCount < entries.length && getEntry(entries[entryCount]) < time; entryCount++) {
      weightAtRisk += weights[entries[entryCount]];
      countAtRisk += counts[entries[entryCount]];
    }
    const eventWeight = leaving.reduce((sum, i) => sum + weights[i] * observed[i], 0);
    const hazard = eventWeight > 0 ? Math.min(eventWeight / weightAtRisk, 1) : 0;
    probability *= 1 - hazard;
    if (hazard < 1) logVariance += hazard / (1 - hazard) / countAtRisk;
    steps.push({ time, probability, standardError: probability * Math.sqrt(logVariance) });
    for (const i of leaving) {
      weightAtRisk -= weights[i];
      countAtRisk -= counts[i];
    }
  }
  return steps;
}
