// How probable it is that each variable belongs.

import type { Posterior } from "../api/posterior-result.ts";
import { formatNumber } from "../common/format.ts";
import { describeRowShortage } from "../report/posterior.ts";
import { DEFAULT_BAR_COUNT, describeBars, drawBars, rankProportions } from "./bars.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { validateFigureOptions, validateResult } from "./validators.ts";

export interface RankedFigureOptions extends FigureOptions {
  /** How many variables to show. By default 20. */
  most?: number;
}

/** A frame whose captions give P^S and any convergence warning. */
export function createPosteriorFrame(
  post: Posterior,
  description: string,
  options: FigureOptions,
): Frame {
  const { singularProbability } = post;
  const warning = describeRowShortage(post);
  const singular =
    singularProbability > 0
      ? `Pˢ = ${formatNumber(singularProbability, 3)}: the probability of models too large for these rows to judge.`
      : "";
  const frame = new Frame([warning, description, singular].filter(Boolean).join(" "), options);
  if (warning) frame.addCaption(warning, { bold: true });
  if (!post.converged) frame.addCaption("The sampler has not converged.");
  if (singular) frame.addCaption(singular);
  return frame;
}

/** `regularInclusion` by variable, with whiskers of two Monte Carlo errors if it was sampled. */
export function plotInclusion(post: Posterior, options: RankedFigureOptions = {}): SVGSVGElement {
  validateResult(post, ["regularInclusion"], "posterior");
  validateFigureOptions(options, ["most"]);
  const { bars, remainderNote } = rankProportions(
    post.regularInclusion,
    options.most ?? DEFAULT_BAR_COUNT,
  );
  const frame = createPosteriorFrame(
    post,
    `Inclusion probabilities: ${describeBars(bars)}.`,
    options,
  );
  if (post.singularProbability > 0) frame.addCaption("The bars leave out those models.");
  if (remainderNote) frame.addCaption(remainderNote);
  const withErrors = bars.map((bar) => ({ ...bar, error: 2 * post.standardError[bar.name] }));
  drawBars(frame, withErrors, "inclusion probability", true);
  return frame.svg;
}
