// The criteria's performance on simulated data.
import { type Criterion, simulate, simulateData } from "riata";
import { plotComparison, plotSizes } from "riata/plot";
import { getElement } from "../page.ts";
import { explorer } from "./explorer.ts";
import { createFigure, onSliderChange, setVerdict } from "./lesson.ts";

const coefficients = [3, 1.5, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0];
const comparisonFigure = createFigure(getElement("#comparison"));
const sizeFigure = createFigure(getElement("#sizes"));

onSliderChange(["rows", "noise"], async ([rows, sigma], signal) => {
  comparisonFigure.setBusy();
  sizeFigure.setBusy();
  const design = { rows, coefficients, sigma, correlation: 0.3 };
  explorer.data = (await simulateData({ design, signal })).data;
  const study = await simulate({ design, replicates: 100, signal });
  comparisonFigure.show((options) => plotComparison(study, options));
  sizeFigure.show((options) => plotSizes(study, options));
  const formatRate = (name: Criterion): string =>
    `${Math.round(100 * (study.results[name]?.correct ?? 0))}%`;
  setVerdict(
    `With ${rows} rows, the Bayes factor names exactly the true variables in ${formatRate("bayesFactor")} of the data sets, BIC in ${formatRate("bic")} and AIC in ${formatRate("aic")}.`,
  );
});
