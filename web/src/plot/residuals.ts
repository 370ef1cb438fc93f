// Residuals against predictions.
import { FAMILIES } from "../family/families.ts";
import { type Cases, computeExpectedEvents } from "../report/cases.ts";
import {
  createHorizontalScale,
  createVerticalScale,
  drawAxisTitle,
  drawBottomAxis,
  drawLeftAxis,
  getHorizontalTickCount,
} from "./axes.ts";
import {
  addSeriesLegend,
  binByQuantile,
  chooseBinCount,
  createCaseFrame,
  getCases,
  type PredictionResult,
} from "./cases.ts";
import type { FigureOptions } from "./frame.ts";
import { ACCENT_COLOR, getStroke } from "./palette.ts";
import { addElement, addLine, type Point } from "./svg.ts";

const HEIGHT = 240;
const MAX_BIN_COUNT = 15;
/** Of the points in one square of this many pixels, only the first is drawn. */
const POINT_SPACING = 2;

interface Residuals {
  subject: string;
  axisTitle: string;
  /** The horizontal position and the residual of each case, for each series. */
  series: { positions: Float64Array; residuals: Float64Array }[];
}

function computeResiduals(cases: Cases): Residuals {
  const { model, trials } = cases;
  if (cases.durations.length > 0) {
    const [{ observed, scores }] = cases.series;
    const residuals = computeExpectedEvents(cases).map((expected, i) => observed[i] - expected);
    return {
      subject: "Martingale residuals",
      axisTitle: "log hazard ratio",
      series: [{ positions: scores, residuals }],
    };
  }
  const { computeVariance, metrics } = FAMILIES[model.family];
  const series = cases.series.map(({ observed, predicted }) => ({
    positions: predicted,
    residuals: observed.map(
      (value, i) =>
        (value - predicted[i]) /
        Math.sqrt((computeVariance?.(predicted[i], model) ?? 1) / trials[i]),
    ),
  }));
  const axisTitle = `predicted ${metrics.includes("accuracy") ? "probability" : model.response}`;
  return { subject: computeVariance ? "Pearson residuals" : "Residuals", axisTitle, series };
}

/** One path of round dots, which keeps the figure small for any number of rows. */
function drawDots(parent: Element, points: Point[], color: string): void {
  const dots = new Map<string, string>();
  for (const [x, y] of points) {
    const key = `${Math.round(x / POINT_SPACING)} ${Math.round(y / POINT_SPACING)}`;
    if (Number.isFinite(x + y) && !dots.has(key))
      dots.set(key, `M${x.toFixed(1)},${y.toFixed(1)}h0`);
  }
  addElement(parent, "path", {
    d: [...dots.values()].join(""),
    stroke: color,
    "stroke-width": dots.size > 1000 ? 2.5 : 4,
    "stroke-opacity": 0.55,
    "stroke-linecap": "round",
    "data-part": "residuals",
  });
}

/** Each row's residual against its prediction, and the mean residual in bins of predictions. */
export function plotResiduals(
  result: PredictionResult,
  options: FigureOptions = {},
): SVGSVGElement {
  const cases = getCases(result, options);
  const { subject, axisTitle, series } = computeResiduals(cases);
  const frame = createCaseFrame(
    cases,
    subject,
    "The line joins their local means, which should stay near 0.",
    options,
  );
  addSeriesLegend(
    frame,
    cases.series.map(({ name = "" }) => name),
  );
  const box = frame.allocateBox(HEIGHT, 52, frame.width - 20);
  const x = createHorizontalScale(
    series.flatMap(({ positions }) => [...positions]),
    box,
  ).nice();
  const y = createVerticalScale(
    [0, ...series.flatMap(({ residuals }) => [...residuals])],
    box,
  ).nice();
  drawLeftAxis(frame.svg, box, y);
  for (const [k, { positions, residuals }] of series.entries()) {
    const points = Array.from(positions, (position, i): Point => [x(position), y(residuals[i])]);
    drawDots(frame.svg, points, getStroke(k).stroke);
  }
  for (const [k, { positions, residuals }] of series.entries()) {
    const means = binByQuantile(positions, residuals, cases, chooseBinCount(cases, MAX_BIN_COUNT));
    const style = series.length > 1 ? getStroke(k) : { stroke: ACCENT_COLOR };
    addLine(
      frame.svg,
      means.map((bin): Point => [x(bin.x), y(bin.y)]),
      { ...style, "stroke-width": 2, "data-part": "means" },
    );
  }
  drawBottomAxis(frame.svg, box, x, x.ticks(getHorizontalTickCount(box)));
  drawAxisTitle(frame.svg, box, axisTitle);
  return frame.svg;
}
