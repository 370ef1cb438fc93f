// Survival curves of a Cox model: of given rows, or of its own rows in groups by risk.
import { RiataError } from "../common/errors.ts";
import { formatCount } from "../common/format.ts";
import { createArrayValidator, validateString } from "../common/validators.ts";
import type { Model } from "../model/model.ts";
import { computeSurvival } from "../model/survival.ts";
import type { Cases } from "../report/cases.ts";
import { spaceEvenly } from "../report/contrasts.ts";
import { estimateSurvival } from "../report/kaplan-meier.ts";
import type { Data } from "../table/objects.ts";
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
  createCaseFrame,
  getCases,
  groupByQuantile,
  type PredictionResult,
} from "./cases.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { getStroke } from "./palette.ts";
import { addLine, type Point, thinPoints } from "./svg.ts";
import { validateFigureOptions, validateResult } from "./validators.ts";

export interface SurvivalFigureOptions extends FigureOptions {
  /** The rows to draw a predicted curve for. Without it, the result's own rows are drawn in groups. */
  data?: Data;
  /** A name for each row of `data`. */
  labels?: readonly string[];
}

/** The survival probability from each time until the next. */
type Steps = [time: number, probability: number][];

const HEIGHT = 240;
const MAX_CURVE_COUNT = 21;
const MAX_TIME_COUNT = 400;
const MEAN_CURVE_TIME_COUNT = 60;
const GROUP_NAMES = [
  ["all rows"],
  ["lower risk", "higher risk"],
  ["low risk", "middle risk", "high risk"],
];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

function drawCurves(frame: Frame, model: Model, curves: Steps[], meanCurves: Steps[] = []): void {
  const box = frame.allocateBox(HEIGHT, 44, frame.width - 20);
  const x = createHorizontalScale(
    curves.flatMap((steps) => [steps[0][0], steps[steps.length - 1][0]]),
    box,
  );
  const y = createVerticalScale([0, 1], box);
  drawLeftAxis(frame.svg, box, y, TICKS);
  for (const [k, steps] of meanCurves.entries()) {
    const points = steps.map(([time, probability]): Point => [x(time), y(probability)]);
    addLine(frame.svg, points, {
      ...getStroke(k),
      "stroke-dasharray": "2 3",
      "stroke-width": 1.5,
      "data-part": "mean",
    });
  }
  for (const [k, steps] of curves.entries()) {
    const points = steps.flatMap(([time, probability], i): Point[] => [
      [x(time), y(steps[i - 1]?.[1] ?? probability)],
      [x(time), y(probability)],
    ]);
    addLine(frame.svg, thinPoints(points), {
      ...getStroke(k),
      "stroke-width": 2,
      "data-part": "curve",
    });
  }
  drawBottomAxis(frame.svg, box, x, x.ticks(getHorizontalTickCount(box)));
  drawAxisTitle(frame.svg, box, model.response);
}

/** The weighted mean of the cases' predicted curves, over the times of `observed`. */
function averageSurvival({ durations, weights }: Cases, indices: number[], observed: Steps): Steps {
  const predictable = indices.filter((i) => durations[i].curve);
  const total = predictable.reduce((sum, i) => sum + weights[i], 0);
  if (total === 0) return [];
  return spaceEvenly([observed[0][0], observed[observed.length - 1][0]], MEAN_CURVE_TIME_COUNT).map(
    (time) => [
      time,
      predictable.reduce(
        (sum, i) => sum + weights[i] * computeSurvival(durations[i].curve, durations[i].eta, time),
        0,
      ) / total,
    ],
  );
}

function plotRiskGroups(cases: Cases, options: FigureOptions): SVGSVGElement {
  const [{ scores }] = cases.series;
  const groups = groupByQuantile(
    scores,
    Array.from(scores.keys()),
    cases.counts,
    GROUP_NAMES.length,
  );
  const curves = groups.map(
    (indices): Steps =>
      estimateSurvival(cases, indices).map(({ time, probability }) => [time, probability]),
  );
  const details = "Kaplan–Meier curves, in groups by predicted risk. Dotted: the mean prediction.";
  const frame = createCaseFrame(cases, "Survival", details, options);
  addSeriesLegend(frame, GROUP_NAMES[groups.length - 1]);
  const meanCurves = groups.map((indices, k) => averageSurvival(cases, indices, curves[k]));
  drawCurves(frame, cases.model, curves, meanCurves);
  return frame.svg;
}

function plotPredictedCurves(
  model: Model,
  data: Data,
  options: SurvivalFigureOptions,
): SVGSVGElement {
  const eventTimes = Float64Array.from(
    new Set(model.toJSON().baseline?.curves.flatMap(({ times }) => times)),
  ).sort();
  const range: [number, number] = [Math.min(eventTimes[0], 0), eventTimes[eventTimes.length - 1]];
  const times =
    eventTimes.length > MAX_TIME_COUNT
      ? spaceEvenly(range, MAX_TIME_COUNT)
      : [range[0], ...eventTimes];
  const rowCount = model.predict(data).length;
  const { labels = Array.from({ length: rowCount }, (_, row) => `row ${row + 1}`) } = options;
  createArrayValidator("an array of names", validateString)(labels, "labels");
  if (rowCount < 1 || rowCount > MAX_CURVE_COUNT || labels.length !== rowCount) {
    const message = `The option data must have 1 to ${MAX_CURVE_COUNT} rows, and labels a name for each, but there are ${formatCount(rowCount, "row")} and ${formatCount(labels.length, "label")}.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  const probabilities = model.predictSurvival(data, { times });
  const title = "The predicted probability of no event so far";
  const frame = new Frame(`${title}, for ${formatCount(rowCount, "row")}.`, options);
  frame.addCaption(title);
  addSeriesLegend(frame, [...labels]);
  drawCurves(
    frame,
    model,
    labels.map((_, row) => times.map((time, i) => [time, probabilities[i][row]])),
  );
  return frame.svg;
}

/** The predicted curve of each row of `data`, or else the observed curves of up to three risk groups. */
export function plotSurvival(
  result: PredictionResult | Model,
  options: SurvivalFigureOptions = {},
): SVGSVGElement {
  validateResult(
    result,
    ["getCases", "effects", "predictSurvival"],
    "validate, select, posterior or fitModel, or a model",
  );
  validateFigureOptions(options, ["data", "labels"]);
  const { data, labels, ...figureOptions } = options;
  if (result.family !== "cox") {
    const message = `Survival curves need the cox family, but the family is ${result.family}.`;
    throw new RiataError("INVALID_OPTION", message);
  }
  const isModel = "predictSurvival" in result;
  if (data === undefined && !isModel)
    return plotRiskGroups(getCases(result, figureOptions), figureOptions);
  if (data === undefined || "metrics" in result) {
    const message = isModel
      ? "A model has no rows of its own. Give the option data."
      : "The result of validate has no single model. Omit the option data.";
    throw new RiataError("INVALID_OPTION", message);
  }
  return plotPredictedCurves(isModel ? result : result.getReportContext().model, data, options);
}
