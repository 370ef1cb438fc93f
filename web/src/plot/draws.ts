// The bootstrap's coefficients, term by term.
import type { Bootstrap } from "../api/bootstrap.ts";
import { formatCount, formatList } from "../common/format.ts";
import { getOwnProperty } from "../common/values.ts";
import { type Criterion, getCriterionLabel } from "../report/criteria.ts";
import { computeDomain, DASHED_STYLE, drawVerticalRule } from "./axes.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { type Bin, drawHistogram, drawPanels } from "./histogram.ts";
import {
  validateFigureOptions,
  validateName,
  validateNames,
  validateResult,
} from "./validators.ts";

export interface DrawsFigureOptions extends FigureOptions {
  /** By default that of `selection.model()`. */
  criterion?: Criterion;
  /** By default the 12 that were chosen most often. */
  terms?: readonly string[];
}

const DEFAULT_TERM_COUNT = 12;
const BIN_COUNT = 20;

/** Proportions of the draws. The exact zeros have a bar of their own, with the others on either side. */
function binDraws(draws: Float64Array, estimate: number): Bin[] {
  const [min, max] = computeDomain([0, estimate, ...draws]);
  const width = (max - min) / BIN_COUNT;
  const getBinIndex = (value: number): number =>
    Math.sign(value) * Math.ceil(Math.abs(value) / width);
  const firstIndex = getBinIndex(min);
  const bins = Array.from({ length: getBinIndex(max) - firstIndex + 1 }, (_, i): Bin => {
    const binIndex = firstIndex + i;
    if (binIndex === 0) return { from: -width / 3, to: width / 3, height: 0, isMarked: true };
    const from = (binIndex > 0 ? binIndex - 1 : binIndex) * width;
    return { from, to: from + width, height: 0 };
  });
  for (const draw of draws) bins[getBinIndex(draw) - firstIndex].height += 1 / draws.length;
  return bins.sort((a, b) => Number(a.isMarked ?? false) - Number(b.isMarked ?? false));
}

function listMostFrequentTerms(draws: Record<string, Float64Array>): string[] {
  return Object.entries(draws)
    .map(([name, values]) => ({ name, nonzeroCount: values.filter(Boolean).length }))
    .sort((a, b) => b.nonzeroCount - a.nonzeroCount)
    .slice(0, DEFAULT_TERM_COUNT)
    .map(({ name }) => name);
}

/** A histogram of each term's coefficient over the resamples, with the estimate from all the rows. */
export function plotDraws(boot: Bootstrap, options: DrawsFigureOptions = {}): SVGSVGElement {
  validateResult(boot, ["frequency"], "bootstrap");
  validateFigureOptions(options, ["criterion", "terms"]);
  const { criterion = boot.selection.criterion } = options;
  validateName("criterion", criterion, boot.criteria);
  const draws = boot.draws[criterion] ?? {};
  const { terms = listMostFrequentTerms(draws) } = options;
  validateNames("terms", terms, Object.keys(draws));

  const { coefficients } = boot.selection.model(criterion);
  const title = `Proportions of ${formatCount(boot.replicates, "resample")} under ${getCriterionLabel(criterion)}`;
  const frame = new Frame(`${title}, by the coefficient of ${formatList(terms)}.`, options);
  frame.addCaption(
    `${title}. The orange bar at 0: left out. The dashed line: the estimate from all rows.`,
  );
  drawPanels(frame, terms, "coefficient", (panel, box, term) => {
    const estimate = getOwnProperty(coefficients, term) ?? 0;
    const x = drawHistogram(panel, box, binDraws(draws[term], estimate));
    drawVerticalRule(panel, box, x(estimate), DASHED_STYLE);
  });
  return frame.svg;
}
