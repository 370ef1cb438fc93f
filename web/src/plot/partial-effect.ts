// One column's effect along its values, above the column's distribution.
import { area } from "d3-shape";
import type { ReportedFit } from "../api/reported-fit.ts";
import { formatList, formatNumber } from "../common/format.ts";
import { isRecord } from "../common/values.ts";
import { formatValueOfColumn } from "../report/contrasts.ts";
import { formatIntervalLevel } from "../report/effect-table.ts";
import {
  addIntervals,
  createPartialEffect,
  type PartialEffect,
  type PartialEffectPoint,
} from "../report/partial-effect.ts";
import { listSourceColumns } from "../terms/terms.ts";
import {
  AXIS_STYLE,
  createHorizontalScale,
  drawAxisTitle,
  drawBottomAxis,
  drawHorizontalRule,
  drawLeftAxis,
  getHorizontalTickCount,
  getVerticalTickCount,
} from "./axes.ts";
import { createEffectScale } from "./effect-scale.ts";
import { describeRows, drawForest, validateReportedFit } from "./effects.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { MUTED_COLOR, PRIMARY_COLOR } from "./palette.ts";
import { addElement, addLine, type Point } from "./svg.ts";
import { validateFigureOptions, validateName } from "./validators.ts";

export interface PartialEffectFigureOptions extends FigureOptions {
  /** The source column, if the figure is given a result. By default the model's first. */
  variable?: string;
  /** For a multinomial result, as in `partialEffect`. */
  class?: string;
}

const HEIGHT = 220;
const HISTOGRAM_FRACTION = 0.16;

function toPartialEffect(
  source: PartialEffect | ReportedFit,
  options: PartialEffectFigureOptions,
): PartialEffect {
  const isPartialEffect =
    isRecord(source) && Array.isArray(source.points) && Array.isArray(source.histogram);
  if (!isPartialEffect) validateReportedFit(source, "partialEffect(), ");
  validateFigureOptions(options, isPartialEffect ? [] : ["variable", "class"]);
  if (isPartialEffect) return source as PartialEffect;
  const context = (source as ReportedFit).getReportContext();
  const columns = listSourceColumns(context.terms);
  const { variable = columns[0] } = options;
  validateName("variable", variable, columns);
  const { effect, contrasts } = createPartialEffect(context, variable, options.class);
  return addIntervals(effect, context.getDefaultUncertainties?.(contrasts));
}

function drawCurve(frame: Frame, { variable, points, histogram, ratioName }: PartialEffect): void {
  const box = frame.allocateBox(HEIGHT, 52, frame.width - 20);
  const histogramHeight = HISTOGRAM_FRACTION * (box.bottom - box.top);
  const curveBox = { ...box, bottom: box.bottom - histogramHeight - 8 };
  const x = createHorizontalScale(
    [
      ...points.map(({ value }) => Number(value)),
      ...histogram.flatMap(({ from, to }) => [from, to]),
    ],
    box,
  );
  const limits = points.flatMap(({ estimate, lower = estimate, upper = estimate }) => [
    lower,
    estimate,
    upper,
  ]);
  const y = createEffectScale(
    limits,
    [curveBox.bottom, curveBox.top],
    ratioName !== undefined,
    getVerticalTickCount(curveBox),
  );
  drawLeftAxis(
    frame.svg,
    curveBox,
    Object.assign((tick: number) => y.locateTick(tick), { ticks: () => y.ticks }),
  );
  if (ratioName) drawHorizontalRule(frame.svg, box, y.locate(0), AXIS_STYLE);

  const getX = ({ value }: PartialEffectPoint): number => x(Number(value));
  const bounded = points.filter(({ lower }) => lower !== undefined);
  if (bounded.length > 0) {
    const band = area<PartialEffectPoint>(
      getX,
      ({ lower = 0 }) => y.locate(lower),
      ({ upper = 0 }) => y.locate(upper),
    );
    const style = { fill: PRIMARY_COLOR, "fill-opacity": 0.2, "data-part": "band" };
    addElement(frame.svg, "path", { d: band.digits(1)(bounded) ?? "", ...style });
  }
  const curve = points
    .filter(({ estimate }) => Number.isFinite(estimate))
    .map((point): Point => [getX(point), y.locate(point.estimate)]);
  addLine(frame.svg, curve, { stroke: PRIMARY_COLOR, "stroke-width": 2, "data-part": "curve" });

  const bars = addElement(frame.svg, "g", {
    fill: MUTED_COLOR,
    "fill-opacity": 0.6,
    "data-part": "distribution",
  });
  const maxCount = Math.max(...histogram.map(({ rowCount }) => rowCount));
  for (const { from, to, rowCount } of histogram.filter((bin) => bin.rowCount > 0)) {
    const height = Math.max(1, (histogramHeight * rowCount) / maxCount);
    const width = Math.max(1, x(to) - x(from) - 1);
    addElement(bars, "rect", { x: x(from) + 0.5, y: box.bottom - height, width, height });
  }
  drawBottomAxis(frame.svg, box, x, x.ticks(getHorizontalTickCount(box)));
  drawAxisTitle(frame.svg, box, variable);
}

/** A curve with its band above a histogram or, for a categorical column, a row for each level. */
export function plotPartialEffect(
  source: PartialEffect | ReportedFit,
  options: PartialEffectFigureOptions = {},
): SVGSVGElement {
  const effect = toPartialEffect(source, options);
  const { variable, response, reference, ratioName, averagedOver, points } = effect;
  const isNumeric = typeof reference === "number";
  const outcome =
    effect.class === undefined ? response : `${effect.class} to ${effect.referenceClass}`;
  const measure = ratioName ? `${ratioName} for ${outcome}` : `effect on ${response}`;
  const title = [
    `The ${measure}, against ${variable} = ${isNumeric ? formatValueOfColumn(reference) : reference}`,
    averagedOver.length > 0 ? `, at the mean of ${formatList(averagedOver)}.` : ".",
    effect.intervalLevel ? ` With ${formatIntervalLevel(effect.intervalLevel)} intervals.` : "",
    points.some(({ estimate }) => !Number.isFinite(estimate)) ? " The estimate is not finite." : "",
  ].join("");
  if (isNumeric) {
    const ends = [points[0], points[points.length - 1]].map(
      ({ value, estimate }) =>
        `${formatNumber(ratioName ? Math.exp(estimate) : estimate, 3)} at ${formatValueOfColumn(Number(value))}`,
    );
    const frame = new Frame(`${title} It is ${formatList(ends)}.`, options);
    frame.addCaption(`${title} Gray bars: the rows.`);
    drawCurve(frame, effect);
    return frame.svg;
  }
  const rows = points.map(({ value, estimate, lower, upper, rowCount }) => ({
    name: String(value),
    label: `${value}, n = ${rowCount}`,
    estimate,
    isReference: value === reference,
    ...(value !== reference && { lower, upper }),
  }));
  const frame = new Frame(`${title} ${describeRows(rows, ratioName !== undefined)}.`, options);
  frame.addCaption(title);
  drawForest(frame, rows, ratioName, ratioName ? `${ratioName} (log scale)` : "effect");
  return frame.svg;
}
