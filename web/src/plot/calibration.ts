// Mean observations against mean predictions.

import { median, sum } from "d3-array";
import { FAMILIES } from "../family/families.ts";
import { computeSurvival } from "../model/survival.ts";
import type { Cases } from "../report/cases.ts";
import { formatValueOfColumn } from "../report/contrasts.ts";
import { estimateSurvival } from "../report/kaplan-meier.ts";
import {
  AXIS_STYLE,
  createHorizontalScale,
  createVerticalScale,
  DASHED_STYLE,
  drawAxisTitle,
  drawBottomAxis,
  drawLeftAxis,
  drawVerticalRule,
  getHorizontalTickCount,
} from "./axes.ts";
import {
  addSeriesLegend,
  type Bin,
  binByQuantile,
  chooseBinCount,
  createCaseFrame,
  getCases,
  groupByQuantile,
  type PredictionResult,
} from "./cases.ts";
import type { FigureOptions } from "./frame.ts";
import { getStroke } from "./palette.ts";
import { addElement, addLine, type Point } from "./svg.ts";

export interface CalibrationFigureOptions extends FigureOptions {
  /** For cox: the time by which an event is predicted. By default the median of the rows' times. */
  time?: number;
}

const MAX_BIN_COUNT = 10;

/** The predicted risk of an event by `time`, against its Kaplan–Meier estimate in each group. */
function binRisks(cases: Cases, time: number, binCount: number): Bin[] {
  const { durations, weights, counts } = cases;
  const risks = Float64Array.from(
    durations,
    ({ curve, eta }) => 1 - computeSurvival(curve, eta, time),
  );
  const predictable = Array.from(risks.keys()).filter((i) => !Number.isNaN(risks[i]));
  return groupByQuantile(risks, predictable, counts, binCount).map((indices) => {
    const steps = estimateSurvival(cases, indices);
    const { probability, standardError } = steps.findLast((step) => step.time <= time) ?? steps[0];
    const x = sum(indices, (i) => weights[i] * risks[i]) / sum(indices, (i) => weights[i]);
    return { x, y: 1 - probability, standardError };
  });
}

/** The mean response against the mean prediction, in up to ten groups of about equal size. */
export function plotCalibration(
  result: PredictionResult,
  options: CalibrationFigureOptions = {},
): SVGSVGElement {
  const cases = getCases(result, options, result?.family === "cox" ? ["time"] : []);
  const { model, series, durations } = cases;
  const binCount = chooseBinCount(cases, MAX_BIN_COUNT);
  const { time = median(durations, (duration) => duration.time) } = options;
  const curves =
    time === undefined
      ? series.map(({ observed, predicted }) => binByQuantile(predicted, observed, cases, binCount))
      : [binRisks(cases, time, binCount)];
  const details = `The observed ${time === undefined ? "mean" : "risk"} ± two standard errors, in groups by prediction. Dashed: perfect calibration.`;
  const frame = createCaseFrame(cases, "Calibration", details, options);
  addSeriesLegend(
    frame,
    series.map(({ name = "" }) => name),
  );
  const box = frame.allocateSquare(52, 20);
  const isProbability = time !== undefined || FAMILIES[model.family].metrics.includes("accuracy");
  const limits = curves
    .flat()
    .flatMap(({ x, y, standardError }) => [x, y - 2 * standardError, y + 2 * standardError]);
  const domain = isProbability ? limits.map((limit) => Math.max(0, Math.min(limit, 1))) : limits;
  const x = createHorizontalScale(domain, box).nice();
  const y = createVerticalScale(domain, box).nice().clamp(true);
  drawLeftAxis(frame.svg, box, y);
  addLine(
    frame.svg,
    [
      [box.left, box.bottom],
      [box.right, box.top],
    ],
    { ...AXIS_STYLE, ...DASHED_STYLE },
  );
  for (const [k, bins] of curves.entries()) {
    const style = getStroke(k);
    const group = addElement(frame.svg, "g", { fill: style.stroke, "data-part": "groups" });
    addLine(
      group,
      bins.map((bin): Point => [x(bin.x), y(bin.y)]),
      { ...style, "stroke-opacity": 0.5 },
    );
    for (const bin of bins) {
      const whisker = {
        top: y(bin.y + 2 * bin.standardError),
        bottom: y(bin.y - 2 * bin.standardError),
      };
      drawVerticalRule(group, whisker, x(bin.x), { stroke: style.stroke });
      addElement(group, "circle", { cx: x(bin.x), cy: y(bin.y), r: 3.5 });
    }
  }
  drawBottomAxis(frame.svg, box, x, x.ticks(getHorizontalTickCount(box)));
  const meanName = isProbability ? "probability" : model.response;
  const quantity = time === undefined ? meanName : `risk by ${formatValueOfColumn(time)}`;
  drawAxisTitle(frame.svg, box, `predicted ${quantity}`);
  return frame.svg;
}
