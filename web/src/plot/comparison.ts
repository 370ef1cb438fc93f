// The criteria side by side, on one measure of a simulation.

import type { Performance, Simulation } from "../api/simulate.ts";
import { formatCount, formatNumber } from "../common/format.ts";
import { FAMILIES } from "../family/families.ts";
import { type Criterion, getCriterionLabel } from "../report/criteria.ts";
import { describeBars, drawBars } from "./bars.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { validateFigureOptions, validateName, validateResult } from "./validators.ts";

export interface ComparisonFigureOptions extends FigureOptions {
  /** By default correct. */
  measure?: keyof Performance["standardError"];
}

const PROPORTION_TITLES = {
  correct: "proportion exactly right",
  contained: "proportion with all true variables",
  significant: "proportion with just the strong ones",
};

/** A bar for each criterion and for the oracle, with whiskers of one standard error. */
export function plotComparison(
  study: Simulation,
  options: ComparisonFigureOptions = {},
): SVGSVGElement {
  validateResult(study, ["results"], "simulate");
  validateFigureOptions(options, ["measure"]);
  const { measure = "correct" } = options;
  const titles = {
    ...PROPORTION_TITLES,
    size: "mean model size",
    error: FAMILIES[study.family].labels.simulationError,
  };
  validateName("measure", measure, Object.keys(titles));
  const isProportion = measure in PROPORTION_TITLES;
  const bars = Object.entries(study.results).map(([name, result]) => ({
    name,
    label: name === "oracle" ? name : getCriterionLabel(name as Criterion),
    value: result[measure],
    text: isProportion ? result[measure].toFixed(2) : formatNumber(result[measure], 3),
    error: result.standardError[measure],
    isMuted: name === "oracle",
  }));
  const heading = formatCount(study.replicates, "simulated data set");
  const frame = new Frame(`${heading}, ${titles[measure]}: ${describeBars(bars)}.`, options);
  frame.addCaption(`${heading}, ± one standard error`);
  drawBars(frame, bars, titles[measure], isProportion);
  return frame.svg;
}
