// The posterior of the model's size.
import type { Posterior } from "../api/posterior-result.ts";
import { drawAxisTitle } from "./axes.ts";
import type { FigureOptions } from "./frame.ts";
import { createIntegerBins, drawHistogram } from "./histogram.ts";
import { createPosteriorFrame } from "./inclusion.ts";
import { validateFigureOptions, validateResult } from "./validators.ts";

const HEIGHT = 160;
/** Sizes up to this are always shown, and none that exceeds the row count by more. */
const MIN_SIZE_COUNT = 20;
/** Trailing bars below this fraction of the maximum are omitted. */
const MIN_RELATIVE_HEIGHT = 1e-3;

/** The probability of each number of variables. */
export function plotDimension(post: Posterior, options: FigureOptions = {}): SVGSVGElement {
  validateResult(post, ["regularInclusion"], "posterior");
  validateFigureOptions(options);
  const probabilities = post.dimension.slice(0, post.rowCount + MIN_SIZE_COUNT);
  const maxHeight = Math.max(...probabilities);
  const lastSize = Math.max(
    MIN_SIZE_COUNT,
    probabilities.findLastIndex((probability) => probability > MIN_RELATIVE_HEIGHT * maxHeight),
  );
  const shown = probabilities.slice(0, lastSize + 1);
  const tailProbability = post.dimension
    .slice(shown.length)
    .reduce((sum, probability) => sum + probability, 0);

  const title = "Probability of each model size";
  const frame = createPosteriorFrame(
    post,
    `${title}. The mode is ${probabilities.indexOf(maxHeight)}.`,
    options,
  );
  frame.addCaption(
    tailProbability < MIN_RELATIVE_HEIGHT
      ? title
      : `${title}. Sizes above ${shown.length - 1} hold ${tailProbability.toFixed(3)}.`,
  );
  const box = frame.allocateBox(HEIGHT);
  drawHistogram(frame.svg, box, createIntegerBins(shown), { hasIntegerTicks: true });
  drawAxisTitle(frame.svg, box, "number of variables");
  return frame.svg;
}
