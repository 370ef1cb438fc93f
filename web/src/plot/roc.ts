// The receiver operating characteristic.
import { RiataError } from "../common/errors.ts";
import { FAMILIES } from "../family/families.ts";
import type { Series } from "../report/cases.ts";
import { createAucMetric, sumByScore } from "../report/ranking.ts";
import {
  AXIS_STYLE,
  createHorizontalScale,
  createVerticalScale,
  DASHED_STYLE,
  drawAxisTitle,
  drawBottomAxis,
  drawLeftAxis,
} from "./axes.ts";
import { addSeriesLegend, createCaseFrame, getCases, type PredictionResult } from "./cases.ts";
import type { FigureOptions } from "./frame.ts";
import { getStroke } from "./palette.ts";
import { addLine, type Point, thinPoints } from "./svg.ts";

const TICKS = [0, 0.25, 0.5, 0.75, 1];

/** The false and true positive rates from (0, 0) to (1, 1), after each distinct score. */
function traceRoc(series: Series, weights: Float64Array): Point[] {
  const order = Array.from(weights.keys()).sort((a, b) => series.scores[b] - series.scores[a]);
  const totals: Point[] = [[0, 0]];
  let [negatives, positives] = [0, 0];
  sumByScore(series, weights, order, (negative, positive) => {
    negatives += negative;
    positives += positive;
    totals.push([negatives, positives]);
  });
  return totals.map(([negative, positive]) => [negative / negatives, positive / positives]);
}

/** The true against the false positive rate, over all thresholds. */
export function plotRoc(result: PredictionResult, options: FigureOptions = {}): SVGSVGElement {
  const cases = getCases(result, options);
  const { model, series, weights } = cases;
  if (!FAMILIES[model.family].metrics.includes("accuracy")) {
    const message = `A ROC curve needs a response of classes, but the family is ${model.family}. Use plotCalibration or plotResiduals.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  const areas = series.map((item) => createAucMetric(cases, item)(weights).toFixed(3));
  const details = `The true positive rate${model.classes ? " of each class against the others" : `, with an AUC of ${areas[0]}`}.`;
  const frame = createCaseFrame(cases, "ROC curve", details, options);
  addSeriesLegend(
    frame,
    series.map(({ name }, k) => `${name} (AUC ${areas[k]})`),
  );
  const box = frame.allocateSquare(44, 14);
  const [x, y] = [createHorizontalScale([0, 1], box), createVerticalScale([0, 1], box)];
  drawLeftAxis(frame.svg, box, y, TICKS);
  addLine(
    frame.svg,
    [
      [x(0), y(0)],
      [x(1), y(1)],
    ],
    { ...AXIS_STYLE, ...DASHED_STYLE },
  );
  for (const [k, item] of series.entries()) {
    const points = traceRoc(item, weights).map(
      ([falseRate, trueRate]): Point => [x(falseRate), y(trueRate)],
    );
    addLine(frame.svg, thinPoints(points), {
      ...getStroke(k),
      "stroke-width": 2,
      "data-part": "curve",
    });
  }
  drawBottomAxis(frame.svg, box, x, TICKS);
  drawAxisTitle(frame.svg, box, "false positive rate");
  return frame.svg;
}
