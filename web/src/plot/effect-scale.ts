// An axis of effects, which shows their exponentials if those are ratios.
import { scaleLinear } from "d3-scale";
import { computeDomain } from "./axes.ts";

export interface EffectScale {
  /** The position of a value on the scale of the link. It clamps to the axis's ends. */
  locate(value: number): number;
  /** In the units that the axis shows. */
  ticks: number[];
  locateTick(tick: number): number;
}

/** A ratio beyond e^±30 is drawn at the axis's end. */
const MAX_LOG_RATIO = 30;

/** Round ratios that are at least `minSpacing` apart in their logarithms, outward from 1. */
function chooseRatioTicks([min, max]: number[], minSpacing: number): number[] {
  const exponents = Array.from({ length: 27 }, (_, i) => i - 13);
  const isShown = (tick: number): boolean =>
    tick > 0 && Math.log(tick) >= min && Math.log(tick) <= max;
  const multiply = (mantissas: number[], stride = 1): number[] =>
    exponents.flatMap((exponent) =>
      mantissas.map((mantissa) => Number(`${mantissa}e${stride * exponent}`)),
    );
  const series = [
    ...[7, 4, 2]
      .map((count) => scaleLinear([Math.exp(min), Math.exp(max)], [0, 1]).ticks(count))
      .filter(() => max - min < 1),
    multiply([1, 1.5, 2, 3, 5, 7]),
    multiply([1, 2, 5]),
    multiply([1, 3]),
    ...[1, 2, 3, 5, 10].map((stride) => multiply([1], stride)),
  ].map((ticks) => ticks.filter(isShown));
  const isSpaced = (ticks: number[]): boolean =>
    ticks.every((tick, i) => i === 0 || Math.log(tick / ticks[i - 1]) >= minSpacing);
  return series.find(isSpaced) ?? [1];
}

/** The axis covers 0 and the finite `values`, with about `tickCount` ticks. */
export function createEffectScale(
  values: number[],
  range: [number, number],
  isRatio: boolean,
  tickCount: number,
): EffectScale {
  const limit = isRatio ? MAX_LOG_RATIO : Infinity;
  const [min, max] = computeDomain([0, ...values]).map((end) =>
    Math.max(-limit, Math.min(end, limit)),
  );
  const margin = 0.04 * (max - min);
  const scale = scaleLinear([min - margin, max + margin], range).clamp(true);
  if (!isRatio) return { locate: scale, ticks: scale.ticks(tickCount), locateTick: scale };
  const ticks = chooseRatioTicks(scale.domain(), (max - min) / (2.2 * tickCount));
  return { locate: scale, ticks, locateTick: (tick) => scale(Math.log(tick)) };
}
