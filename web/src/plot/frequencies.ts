// How often the bootstrap chose each variable.
import type { Bootstrap } from "../api/bootstrap.ts";
import { formatCount } from "../common/format.ts";
import { type Criterion, getCriterionLabel } from "../report/criteria.ts";
import { DEFAULT_BAR_COUNT, describeBars, drawBars, rankProportions } from "./bars.ts";
import { Frame } from "./frame.ts";
import type { RankedFigureOptions } from "./inclusion.ts";
import { validateFigureOptions, validateName, validateResult } from "./validators.ts";

export interface FrequenciesFigureOptions extends RankedFigureOptions {
  /** By default that of `selection.model()`. */
  criterion?: Criterion;
}

/** The proportion of resamples in which a criterion chose each variable. */
export function plotFrequencies(
  boot: Bootstrap,
  options: FrequenciesFigureOptions = {},
): SVGSVGElement {
  validateResult(boot, ["frequency"], "bootstrap");
  validateFigureOptions(options, ["criterion", "most"]);
  const { criterion = boot.selection.criterion, most = DEFAULT_BAR_COUNT } = options;
  validateName("criterion", criterion, boot.criteria);
  const { bars, remainderNote } = rankProportions(boot.frequency[criterion] ?? {}, most);
  const title = `Chosen by ${getCriterionLabel(criterion)} in ${formatCount(boot.replicates, "resample")}`;
  const frame = new Frame(`${title}: ${describeBars(bars)}.`, options);
  frame.addCaption(title);
  if (remainderNote) frame.addCaption(remainderNote);
  drawBars(frame, bars, "proportion of resamples", true);
  return frame.svg;
}
