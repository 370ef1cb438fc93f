// What the figures of predictions against observations share.
import { sum } from "d3-array";
import type { ReportedFit } from "../api/reported-fit.ts";
import type { Validation } from "../api/validation.ts";
import { type Cases, createFittedCases } from "../report/cases.ts";
import { drawHorizontalRule } from "./axes.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { getStroke } from "./palette.ts";
import { addElement, addName, estimateTextWidth, LINE_HEIGHT } from "./svg.ts";
import { validateFigureOptions, validateResult } from "./validators.ts";

export type PredictionResult = Validation | ReportedFit;

export interface Bin {
  x: number;
  y: number;
  /** Of `y`, for independent cases. */
  standardError: number;
}

export function getCases(
  result: PredictionResult,
  options: FigureOptions,
  extraNames?: string[],
): Cases {
  validateResult(result, ["getCases", "effects"], "validate, select, posterior or fitModel");
  validateFigureOptions(options, extraNames);
  if ("metrics" in result) return result.getCases();
  const { model, sample, outcomes } = result.getReportContext();
  return createFittedCases(model, sample, outcomes);
}

/** A frame whose caption says which rows were predicted. `details` follow it. */
export function createCaseFrame(
  { isHeldOut }: Cases,
  subject: string,
  details: string,
  options: FigureOptions,
): Frame {
  const caption = `${subject} ${isHeldOut ? "of the held-out rows" : "of the fitted rows, and so optimistic"}. ${details}`;
  const frame = new Frame(caption, options);
  frame.addCaption(caption);
  return frame;
}

/** Splits the cases at `indices` into at most `groupCount` groups of about equal size. Equal keys share one. */
export function groupByQuantile(
  keys: Float64Array,
  indices: number[],
  counts: Float64Array,
  groupCount: number,
): number[][] {
  const order = indices.toSorted((a, b) => keys[a] - keys[b]);
  const totalCount = order.reduce((sum, i) => sum + counts[i], 0);
  let [precedingCount, group] = [0, 0];
  const groups = Map.groupBy(order, (i, rank) => {
    if (keys[i] !== keys[order[rank - 1]])
      group = Math.floor((groupCount * precedingCount) / totalCount);
    precedingCount += counts[i];
    return group;
  });
  return [...groups.values()];
}

/** The weighted means of `x` and `y` in groups by `x`. */
export function binByQuantile(
  x: Float64Array,
  y: Float64Array,
  { weights, counts }: Cases,
  binCount: number,
): Bin[] {
  const finite = Array.from(x.keys()).filter((i) => Number.isFinite(x[i] + y[i]));
  return groupByQuantile(x, finite, counts, binCount).map((indices) => {
    const total = sum(indices, (i) => weights[i]);
    const [meanX, meanY] = [x, y].map((values) =>
      sum(indices, (i) => (weights[i] / total) * values[i]),
    );
    const variance = sum(indices, (i) => ((weights[i] / total) * (y[i] - meanY)) ** 2 / counts[i]);
    return { x: meanX, y: meanY, standardError: Math.sqrt(variance) };
  });
}

/** About 25 observations in each bin, and from 2 to `maxCount` bins. */
export function chooseBinCount({ counts }: Cases, maxCount: number): number {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return Math.max(2, Math.min(maxCount, Math.round(total / 25)));
}

/** Names each series beside a line of its style, under the caption. A single series needs no legend. */
export function addSeriesLegend(frame: Frame, labels: string[]): void {
  const SAMPLE_WIDTH = 18;
  if (labels.length < 2) return;
  const legend = addElement(frame.svg, "g", { "data-part": "legend" });
  let left = 0;
  for (const [k, label] of labels.entries()) {
    const width = Math.min(estimateTextWidth(label), frame.width - SAMPLE_WIDTH - 4);
    if (left > 0 && left + SAMPLE_WIDTH + 4 + width > frame.width) {
      left = 0;
      frame.top += LINE_HEIGHT;
    }
    const y = frame.top + LINE_HEIGHT / 2;
    drawHorizontalRule(legend, { left, right: left + SAMPLE_WIDTH }, y, {
      ...getStroke(k),
      "stroke-width": 2,
    });
    addName(legend, label, [left + SAMPLE_WIDTH + 4, y], width);
    left += SAMPLE_WIDTH + width + 16;
  }
  frame.top += LINE_HEIGHT;
}
