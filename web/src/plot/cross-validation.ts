// The held-out error against λ.
import { area } from "d3-shape";
import type { CrossValidation, Selection } from "../api/selection.ts";
import { RiataError } from "../common/errors.ts";
import { formatList, formatNumber } from "../common/format.ts";
import { createVerticalScale, drawLeftAxis, drawVerticalRule } from "./axes.ts";
import { AXIS_WIDTH, DEFAULT_WIDTH, type FigureOptions, Frame } from "./frame.ts";
import { drawChoices } from "./labels.ts";
import { createLambdaAxis, drawLambdaAxis, lambdaAxis, listChoices } from "./lambda-axis.ts";
import { ACCENT_COLOR, PRIMARY_COLOR } from "./palette.ts";
import { addElement, addLine, type Point } from "./svg.ts";
import { validateFigureOptions, validateResult } from "./validators.ts";

const HEIGHT = 220;
const MEASURE_TITLES: Record<CrossValidation["measure"], string> = {
  deviance: "mean deviance",
  class: "misclassification rate",
  auc: "area under the ROC curve",
  concordance: "concordance",
};

/** The cross-validated measure with a band of one standard error, and the λ that each repeat chose. */
export function plotCrossValidation(fit: Selection, options: FigureOptions = {}): SVGSVGElement {
  validateResult(fit, ["scores"], "select");
  validateFigureOptions(options);
  if (!fit.cv) {
    throw new RiataError(
      "INVALID_OPTION",
      "This fit was not cross-validated. Give select the option cv: true.",
    );
  }
  const { lambda, mean, standardError, measure, repeats } = fit.cv;
  const { width = DEFAULT_WIDTH } = options;
  // Where the path is flat, so is this curve.
  const minRequiredLambda = Math.min(lambdaAxis(fit).last, ...repeats.map(({ cvMin }) => cvMin));
  const last = lambda.find((value) => value < minRequiredLambda) ?? lambda[lambda.length - 1];
  const axis = createLambdaAxis(lambda[0], last, AXIS_WIDTH, width - 20);
  const indices = [...lambda.keys()].filter(
    (k) => lambda[k] >= last && Number.isFinite(mean[k] + standardError[k]),
  );
  const choices = listChoices(fit).filter(({ criterion }) => criterion.startsWith("cv"));
  const chosen = formatList(
    choices.map(({ name, lambda }) => `${name} at ${formatNumber(lambda, 3)}`),
  );
  const title = `Held-out ${MEASURE_TITLES[measure]} ± one standard error`;
  const frame = new Frame(`${title}, along λ. ${chosen}`, options);
  frame.addCaption(repeats.length > 1 ? `${title}. Ticks: CV min of each repeat` : title);
  const drawRules = drawChoices(
    frame,
    choices.map(({ name, lambda }) => ({ name, x: axis.toX(lambda) })),
  );
  const box = frame.allocateBox(HEIGHT, axis.toX(axis.first), axis.toX(axis.last));

  const getLower = (k: number): number => mean[k] - standardError[k];
  const getUpper = (k: number): number => mean[k] + standardError[k];
  const y = createVerticalScale([...indices.map(getLower), ...indices.map(getUpper)], box).nice();
  drawLeftAxis(frame.svg, box, y);
  drawRules(box);
  const band = area<number>(
    (k) => axis.toX(lambda[k]),
    (k) => y(getLower(k)),
    (k) => y(getUpper(k)),
  ).digits(1);
  addElement(frame.svg, "path", {
    d: band(indices) ?? "",
    fill: PRIMARY_COLOR,
    "fill-opacity": 0.2,
  });
  const curve = indices.map((k): Point => [axis.toX(lambda[k]), y(mean[k])]);
  addLine(frame.svg, curve, { stroke: PRIMARY_COLOR, "stroke-width": 2, "data-part": "mean" });
  if (repeats.length > 1) {
    const rug = addElement(frame.svg, "g", {
      "data-part": "repeats",
      "stroke-opacity": 0.4,
      "stroke-width": 2,
    });
    for (const { cvMin } of repeats)
      drawVerticalRule(rug, { top: box.bottom - 9, bottom: box.bottom }, axis.toX(cvMin), {
        stroke: ACCENT_COLOR,
      });
  }
  drawLambdaAxis(frame.svg, box, axis);
  return frame.svg;
}
