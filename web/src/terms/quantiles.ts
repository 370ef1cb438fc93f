/**
 * Quantiles by linear interpolation between order statistics, as R's default. A value counts as
 * many times as its frequency, and NaN is ignored.
 */
export function computeQuantiles(
  values: Float64Array,
  probabilities: readonly number[],
  frequencies?: Float64Array,
): number[] {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const counts = new Map<number, number>();
  for (let row = 0; frequencies && row < values.length; row++) {
    const value = values[row];
    if (!Number.isNaN(value)) counts.set(value, (counts.get(value) ?? 0) + frequencies[row]);
  }
  const distinct = frequencies && Float64Array.from(counts.keys()).sort();
  let total = 0;
  const cumulativeCounts = distinct?.map((value) => (total += counts.get(value) as number));
  const getOrderStatistic = (rank: number): number =>
    distinct && cumulativeCounts
      ? distinct[cumulativeCounts.findIndex((count) => count > rank)]
      : sorted[rank];
  return probabilities.map((probability) => {
    const position = probability * ((frequencies ? total : sorted.length) - 1);
    const lower = getOrderStatistic(Math.floor(position));
    return lower + (position % 1) * (getOrderStatistic(Math.ceil(position)) - lower);
  });
}
