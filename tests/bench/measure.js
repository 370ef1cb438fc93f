// Timing and tables.

/** The minimum duration of several runs, in milliseconds, and the last run's result. */
export async function measureMinTime(action) {
  const durations = [];
  let result;
  const getTotalDuration = () => durations.reduce((a, b) => a + b, 0);
  while (
    durations.length < 1 ||
    (getTotalDuration() < 1500 && durations.length < 30) ||
    (getTotalDuration() < 5000 && durations.length < 3)
  ) {
    const start = performance.now();
    result = await action();
    durations.push(performance.now() - start);
  }
  return { time: Math.min(...durations), result };
}

export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
export const geometricMean = (values) => Math.exp(mean(values.map(Math.log)));
export const formatNumber = (value) =>
  value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 10 ? 3 : 2);
export const formatRatio = (ratio) => `${formatNumber(ratio)}×`;

/** Prints a Markdown table's header, and returns a function that prints a row. */
export function startTable(title, ...columns) {
  const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n${title}\n`);
  printRow(...columns);
  printRow(...columns.map(() => "---"));
  return printRow;
}

export function printRatios(name, ratios) {
  console.log(
    `\n${name}: geometric mean ${formatRatio(geometricMean(ratios))}, worst ${formatRatio(Math.min(...ratios))}`,
  );
}
