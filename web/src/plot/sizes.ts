// The sizes of the models that each criterion chose in a simulation.

import type { Simulation } from "../api/simulate.ts";
import { formatCount, formatList } from "../common/format.ts";
import { type Criterion, getCriterionLabel } from "../report/criteria.ts";
import { DASHED_STYLE, drawVerticalRule } from "./axes.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { createIntegerBins, drawHistogram, drawPanels } from "./histogram.ts";
import { validateFigureOptions, validateResult } from "./validators.ts";

/** A histogram of model size for each criterion, all on the same scales. */
export function plotSizes(study: Simulation, options: FigureOptions = {}): SVGSVGElement {
  validateResult(study, ["results"], "simulate");
  validateFigureOptions(options);
  const getSizeCounts = (name: Criterion): number[] => Array.from(study.results[name]?.sizes ?? []);
  const sizeCounts = study.criteria.map(getSizeCounts);
  const trueSize = Math.round(study.results.oracle.size);
  const first = Math.min(trueSize, ...sizeCounts.map((sizes) => sizes.findIndex(Boolean)));
  const last = Math.max(trueSize, ...sizeCounts.map((sizes) => sizes.findLastIndex(Boolean)));
  const maxHeight = Math.max(...sizeCounts.flat()) / study.replicates;

  const title = `Proportions of ${formatCount(study.replicates, "data set")} by the size chosen`;
  const frame = new Frame(
    `${title}, for ${formatList(study.criteria.map(getCriterionLabel))}. The true size is ${trueSize}.`,
    options,
  );
  frame.addCaption(`${title}. Dashed: the true size, ${trueSize}.`);
  drawPanels(
    frame,
    study.criteria,
    "model size",
    (panel, box, name) => {
      const sizes = getSizeCounts(name);
      const proportions = Array.from(
        { length: last - first + 1 },
        (_, i) => (sizes[first + i] ?? 0) / study.replicates,
      );
      const bins = createIntegerBins(proportions, first);
      bins[trueSize - first].isMarked = true;
      const x = drawHistogram(panel, box, bins, { maxHeight, hasIntegerTicks: true });
      drawVerticalRule(panel, box, x(trueSize), DASHED_STYLE);
    },
    getCriterionLabel,
  );
  return frame.svg;
}
