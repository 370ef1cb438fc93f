// The axis of log λ, which the figures of one result share.

import { scaleLog } from "d3-scale";
import type { Bridge } from "../api/bridge.ts";
import type { Path } from "../api/path.ts";
import type { Selection } from "../api/selection.ts";
import { RiataError } from "../common/errors.ts";
import { type Criterion, getCriterionLabel } from "../report/criteria.ts";
import { drawAxisTitle, drawBottomAxis, drawVerticalRule, getHorizontalTickCount } from "./axes.ts";
import { AXIS_WIDTH, type Box, DEFAULT_WIDTH, type FigureOptions } from "./frame.ts";
import { validateFigureOptions, validateResult } from "./validators.ts";

export type PathResult = Selection | Bridge | Path;

/** In the units of the viewBox. Both functions clamp to the axis's ends. */
export interface LambdaAxis {
  toX(lambda: number): number;
  toLambda(x: number): number;
  /** The λ at the left end, which is the greatest. */
  first: number;
  /** The λ at the right end. */
  last: number;
}

/** The tail is flat once the coefficients are within this relative distance of their last values. */
const FLAT_TAIL_TOLERANCE = 0.03;
/** The axis extends to this multiple of the smallest λ that it must show. */
const END_MARGIN_FACTOR = 0.7;

export const getPath = (result: PathResult): Path => ("path" in result ? result.path : result);

export function validatePathResult(result: unknown): void {
  validateResult(result, ["path", "kktError"], "select, bridge or lassoPath");
}

/** The λ that each criterion chose. `name` is the criterion's label. */
export function listChoices(
  result: PathResult,
): { criterion: Criterion; name: string; lambda: number }[] {
  if (!("criteria" in result)) return [];
  return result.criteria.map((criterion) => ({
    criterion,
    name: getCriterionLabel(criterion),
    lambda: result.model(criterion).lambda,
  }));
}

/** The first λ from which no coefficient enters, leaves or moves much. */
function findFlatTailStart(path: Path): number {
  const last = path.lambda.length - 1;
  const end = path.interpolate(path.lambda[last]).slopes;
  const computeNorm = (values: Float64Array): number =>
    values.reduce((sum, value, j) => sum + Math.abs(value) * path.scale[j], 0);
  const computeDistance = (k: number): number =>
    computeNorm(path.interpolate(path.lambda[k]).slopes.map((value, j) => value - end[j]));
  const tolerance = FLAT_TAIL_TOLERANCE * computeNorm(end);
  let k = last;
  while (k > 0 && path.size[k - 1] === path.size[last] && computeDistance(k - 1) <= tolerance) k--;
  // The step to point k can be long. The distance is about linear in λ, so interpolate within it.
  const distance = k > 0 ? computeDistance(k - 1) : 0;
  const interpolated = distance > 0 ? path.lambda[k - 1] * Math.min(1, tolerance / distance) : 0;
  return Math.max(path.lambda[k], interpolated);
}

export function createLambdaAxis(
  first: number,
  last: number,
  left: number,
  right: number,
): LambdaAxis {
  const scale = scaleLog([first, last], [left, right]);
  const clamp = (lambda: number): number => Math.min(first, Math.max(last, lambda));
  return {
    first,
    last,
    toX: (lambda) => scale(clamp(lambda)),
    toLambda: (x) => clamp(scale.invert(x)),
  };
}

/** The axis of `plotPath` and `plotScores` at this width. It leaves out the path's flat tail. */
export function lambdaAxis(result: PathResult, options: FigureOptions = {}): LambdaAxis {
  validatePathResult(result);
  validateFigureOptions(options);
  const { width = DEFAULT_WIDTH } = options;
  const path = getPath(result);
  const drawable = path.lambda.filter((lambda) => lambda > 0 && lambda < Infinity);
  if (drawable.length < 2) {
    throw new RiataError(
      "INVALID_OPTION",
      "A path needs at least two λ above 0 to be drawn, and this one has fewer.",
    );
  }
  const end = drawable[drawable.length - 1];
  const chosen = listChoices(result).flatMap(({ lambda }) => (lambda > end ? lambda : []));
  const last = Math.max(
    end,
    END_MARGIN_FACTOR * Math.min(drawable[0], findFlatTailStart(path), ...chosen),
  );
  const labelWidth = Math.min(150, Math.max(96, width / 5));
  return createLambdaAxis(drawable[0], last, AXIS_WIDTH, width - labelWidth);
}

/** Round values of λ: the finest of these series that fits. */
function chooseLambdaTicks({ first, last }: LambdaAxis, maxCount: number): number[] {
  const [low, high] = [Math.floor(Math.log10(last)), Math.ceil(Math.log10(first))];
  const powers = Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i));
  const series = [[1, 2, 5], [1, 3], [1]].map((steps) =>
    powers
      .flatMap((power) => steps.map((step) => step * power))
      .filter((tick) => tick >= last && tick <= first),
  );
  const stride = Math.ceil(series[2].length / maxCount);
  const ticks =
    series.find(({ length }) => length <= maxCount) ?? series[2].filter((_, i) => i % stride === 0);
  return ticks.length > 1 ? ticks : [first, last].map((end) => Number(end.toPrecision(2)));
}

export function drawLambdaAxis(parent: Element, box: Box, axis: LambdaAxis, cursor?: number): void {
  drawBottomAxis(
    parent,
    box,
    axis.toX,
    chooseLambdaTicks(axis, Math.ceil(1.5 * getHorizontalTickCount(box))),
  );
  drawAxisTitle(parent, box, "penalty λ (log scale)");
  if (cursor !== undefined)
    drawVerticalRule(parent, box, axis.toX(cursor), { "data-part": "cursor", "stroke-width": 1.5 });
}
