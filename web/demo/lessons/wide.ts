// The posterior as the number of rows falls.
import { simulateData } from "riata";
import { explorer } from "./explorer.ts";
import { onSliderChange, setVerdict } from "./lesson.ts";

const TRUE_EFFECTS = [3, -2, 1.5];
const TRUE_NAMES = TRUE_EFFECTS.map((_, j) => `x${j + 1}`);
const coefficients = Array.from({ length: 60 }, (_, j) => TRUE_EFFECTS[j] ?? 0);

explorer.addEventListener("riata-posterior", ({ detail }) => {
  const { rowCount, median, singularProbability } = detail;
  const trueCount = median.filter((name) => TRUE_NAMES.includes(name)).length;
  setVerdict(
    `With ${rowCount} rows, Pˢ is ${singularProbability.toFixed(2)}. More likely than not: ${trueCount} of the 3 true variables, and ${median.length - trueCount} of the 57 others.`,
  );
});

onSliderChange(["rows", "noise"], async ([rows, sigma], signal) => {
  explorer.data = (await simulateData({ design: { rows, coefficients, sigma }, signal })).data;
});
