// Coefficients against λ.
import type { Bridge } from "../api/bridge.ts";
import { formatCount, formatList } from "../common/format.ts";
import { createVerticalScale, drawLeftAxis } from "./axes.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { drawChoices, drawEndLabels, getLabelCapacity } from "./labels.ts";
import {
  drawLambdaAxis,
  getPath,
  type LambdaAxis,
  lambdaAxis,
  listChoices,
  type PathResult,
  validatePathResult,
} from "./lambda-axis.ts";
import { getStroke, MUTED_COLOR } from "./palette.ts";
import { addLine, addTooltip, type Point } from "./svg.ts";
import { validateFigureOptions, validateNames, validateResult } from "./validators.ts";

export interface PathFigureOptions extends FigureOptions {
  /** Coefficients per standard deviation of their term, so that lines compare. By default true. */
  standardized?: boolean;
  /** A λ to draw a rule at. */
  cursor?: number;
  /** Terms to label and bring forward. The others turn gray. */
  highlight?: readonly string[];
}

const HEIGHT = 260;
const MAX_LABEL_COUNT = 16;
/** The maximum horizontal distance between the points of a curve, in pixels. */
const MAX_POINT_SPACING = 4;

interface Curve {
  name: string;
  values: Float64Array;
  /** The area under the standardized curve, which ranks early and strong terms first. */
  strength: number;
}

/** Every stored λ on the axis, and enough between them: a straight piece bends on a log axis. */
function sampleLambdas(result: PathResult, axis: LambdaAxis): number[] {
  const stored = getPath(result).lambda.filter(
    (lambda) => lambda >= axis.last && lambda <= axis.first,
  );
  const lambdas = new Set([...stored, axis.last]);
  if ("events" in result)
    for (let x = axis.toX(axis.first); x < axis.toX(axis.last); x += MAX_POINT_SPACING)
      lambdas.add(axis.toLambda(x));
  return [...lambdas].sort((a, b) => b - a);
}

/** The curves of the terms that are ever active, the strongest first. */
function traceCurves(
  result: PathResult,
  names: string[],
  lambdas: number[],
  standardized: boolean,
): Curve[] {
  const path = getPath(result);
  const curves = new Map<number, Curve>();
  for (const [i, lambda] of lambdas.entries()) {
    const coefficients = path.interpolate(lambda).slopes;
    const logStep = Math.log(lambdas[Math.max(0, i - 1)] / lambda);
    for (let j = 0; j < names.length; j++) {
      if (coefficients[j] === 0) continue;
      const curve = curves.get(j) ?? {
        name: names[j],
        values: new Float64Array(lambdas.length),
        strength: 0,
      };
      curve.values[i] = coefficients[j] * (standardized ? path.scale[j] : 1);
      curve.strength += Math.abs(coefficients[j]) * path.scale[j] * logStep;
      curves.set(j, curve);
    }
  }
  return [...curves.values()].sort((a, b) => b.strength - a.strength);
}

/** Each term's coefficient along λ, with each criterion's choice marked. */
export function plotPath(result: PathResult, options: PathFigureOptions = {}): SVGSVGElement {
  validatePathResult(result);
  validateFigureOptions(options, ["standardized", "cursor", "highlight"]);
  const { standardized = true, cursor, highlight = [], width } = options;
  const names = "terms" in result ? result.terms : Array.from(result.scale, (_, j) => `x${j + 1}`);
  validateNames("highlight", highlight, names);

  const axis = lambdaAxis(result, { width });
  const lambdas = sampleLambdas(result, axis);
  const curves = traceCurves(result, names, lambdas, standardized);
  const title = `${standardized ? "Standardized coefficients" : "Coefficients"}${"exponent" in result ? `, bridge exponent ${result.exponent}` : ""}`;
  const strongest = formatList(curves.slice(0, 5).map(({ name }) => name)) || "none";
  const frame = new Frame(
    `${title} of ${formatCount(curves.length, "term")} as the penalty λ falls. The strongest: ${strongest}.`,
    options,
  );
  frame.addCaption(
    curves.length < names.length
      ? `${title} (${curves.length} of ${formatCount(names.length, "term")} enter)`
      : title,
  );
  const drawRules = drawChoices(
    frame,
    listChoices(result).map(({ name, lambda }) => ({ name, x: axis.toX(lambda) })),
  );
  const box = frame.allocateBox(HEIGHT, axis.toX(axis.first), axis.toX(axis.last));
  const y = createVerticalScale(
    [0, ...curves.flatMap(({ values }) => [Math.min(...values), Math.max(...values)])],
    box,
  ).nice();
  drawLeftAxis(frame.svg, box, y);
  drawRules(box);

  const isHighlighted = ({ name }: Curve): boolean =>
    highlight.length === 0 || highlight.includes(name);
  const labeled = curves
    .filter(isHighlighted)
    .slice(0, Math.min(MAX_LABEL_COUNT, getLabelCapacity(box)));
  // A term keeps its color whichever terms are highlighted.
  const getCurveStroke = (curve: Curve) => getStroke(curves.indexOf(curve));
  for (const curve of [
    ...curves.filter((other) => !labeled.includes(other)),
    ...labeled.toReversed(),
  ]) {
    const { name, values } = curve;
    const points = lambdas
      .map((lambda, i): Point => [axis.toX(lambda), y(values[i])])
      .slice(Math.max(0, values.findIndex(Boolean) - 1), values.findLastIndex(Boolean) + 2);
    const style = labeled.includes(curve)
      ? { ...getCurveStroke(curve), "stroke-width": 1.8 }
      : { stroke: MUTED_COLOR, "stroke-opacity": 0.5 };
    addTooltip(addLine(frame.svg, points, { ...style, "data-term": name }), name);
  }
  drawEndLabels(
    frame,
    box,
    labeled.map((curve) => ({
      name: curve.name,
      y: y(curve.values[lambdas.length - 1]),
      style: getCurveStroke(curve),
    })),
  );
  drawLambdaAxis(frame.svg, box, axis, cursor);
  return frame.svg;
}

/** The path of a bridge estimator. */
export function plotBridge(result: Bridge, options: PathFigureOptions = {}): SVGSVGElement {
  validateResult(result, ["exponent"], "bridge");
  return plotPath(result, options);
}
