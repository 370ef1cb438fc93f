// The criteria against λ.
import { scaleSqrt } from "d3-scale";
import type { Selection } from "../api/selection.ts";
import { formatList } from "../common/format.ts";
import { type Criterion, getCriterionLabel } from "../report/criteria.ts";
import { computeDomain, drawLeftAxis } from "./axes.ts";
import { type FigureOptions, Frame } from "./frame.ts";
import { drawEndLabels, getLabelCapacity } from "./labels.ts";
import { drawLambdaAxis, lambdaAxis } from "./lambda-axis.ts";
import { getStroke } from "./palette.ts";
import { addElement, addLine, addTooltip, LINE_HEIGHT, type Point } from "./svg.ts";
import { validateFigureOptions, validateNames, validateResult } from "./validators.ts";

export interface ScoresFigureOptions extends FigureOptions {
  /** By default all but cvMin and cv1se, whose units differ. */
  criteria?: readonly Criterion[];
  /** A λ to draw a rule at. */
  cursor?: number;
}

const HEIGHT = 160;

/** A criterion's candidates, with each one's score minus the minimum. */
function computeExcessScores(
  fit: Selection,
  criterion: Criterion,
): { lambda: number; excess: number }[] {
  const scores = Array.from(fit.scores[criterion] ?? []);
  const [minScore] = computeDomain(scores);
  return scores.flatMap((score, k) =>
    Number.isFinite(score) ? { lambda: fit.path.lambda[k], excess: score - minScore } : [],
  );
}

/** Round values, from the top down, that stay a line apart on a square-root scale. */
function chooseSqrtTicks(maxValue: number, y: (value: number) => number): number[] {
  const ticks: number[] = [];
  for (
    let power = 10 ** Math.floor(Math.log10(maxValue));
    y(0) - y(power * 5) > LINE_HEIGHT;
    power /= 10
  ) {
    for (const tick of [5 * power, 2 * power, power]) {
      const above = ticks.length > 0 ? y(ticks[ticks.length - 1]) : -Infinity;
      if (tick <= maxValue && Math.min(y(tick) - above, y(0) - y(tick)) > 1.3 * LINE_HEIGHT)
        ticks.push(tick);
    }
  }
  return [...ticks, 0];
}

/** Each criterion's score above its minimum, on the axis of `plotPath`. */
export function plotScores(fit: Selection, options: ScoresFigureOptions = {}): SVGSVGElement {
  validateResult(fit, ["scores"], "select");
  validateFigureOptions(options, ["criteria", "cursor"]);
  const comparable = fit.criteria.filter((name) => !name.startsWith("cv"));
  const { criteria = comparable.length > 0 ? comparable : fit.criteria, cursor, width } = options;
  validateNames("criteria", criteria, fit.criteria);

  const axis = lambdaAxis(fit, { width });
  const curves = criteria
    .map((name) => ({
      name,
      style: getStroke(fit.criteria.indexOf(name)),
      points: computeExcessScores(fit, name),
    }))
    .filter(({ points }) => points.length > 0);
  const frame = new Frame(
    `The scores of ${formatList(criteria.map(getCriterionLabel))} along λ. Lower is better.`,
    options,
  );
  frame.addCaption("Score above the best (square-root scale)");
  const box = frame.allocateBox(HEIGHT, axis.toX(axis.first), axis.toX(axis.last));
  const domain = computeDomain(curves.flatMap(({ points }) => points.map(({ excess }) => excess)));
  const y = scaleSqrt(domain, [box.bottom, box.top]);
  drawLeftAxis(frame.svg, box, y, chooseSqrtTicks(domain[1], y));

  const ends = curves.map(({ name, style, points }) => {
    const positions = points.map(({ lambda, excess }): Point => [axis.toX(lambda), y(excess)]);
    const [lastX, lastY] = positions[positions.length - 1];
    addTooltip(
      addLine(frame.svg, positions, { ...style, "stroke-width": 1.6, "data-criterion": name }),
      getCriterionLabel(name),
    );
    // Where the candidates stop early, dots lead on to the label.
    addLine(
      frame.svg,
      [
        [lastX, lastY],
        [box.right, lastY],
      ],
      { stroke: style.stroke, "stroke-dasharray": "1 4" },
    );
    const [cx, cy] = positions[points.findIndex(({ excess }) => excess === 0)];
    addElement(frame.svg, "circle", { cx, cy, r: 3.5, fill: style.stroke });
    return { name: getCriterionLabel(name), style, y: lastY };
  });
  drawEndLabels(frame, box, ends.slice(0, getLabelCapacity(box)));
  drawLambdaAxis(frame.svg, box, axis, cursor);
  return frame.svg;
}
