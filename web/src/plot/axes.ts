// Linear scales, and ticks with their grid lines.
import { extent } from "d3-array";
import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { Box } from "./frame.ts";
import { addElement, addLine, addName, addText } from "./svg.ts";

export type Scale = (value: number) => number;

const GRID_STYLE = { "stroke-opacity": 0.1 };
export const AXIS_STYLE = { "stroke-opacity": 0.45 };
export const DASHED_STYLE = { "stroke-dasharray": "3 3" };

/** Rounds to 6 significant digits, with an exponent for very large or small values. */
export function formatTick(value: number): string {
  const magnitude = Math.abs(value);
  const isExtreme = value !== 0 && (magnitude < 1e-3 || magnitude >= 1e5);
  const rounded = Number(value.toPrecision(6));
  return (isExtreme ? rounded.toExponential().replace("+", "") : String(rounded)).replaceAll(
    "-",
    "−",
  );
}

/** The extent of the finite values, widened if it has zero length. */
export function computeDomain(values: Iterable<number>): [number, number] {
  const [min, max] = extent(values, (value) => (Number.isFinite(value) ? value : undefined));
  if (min === undefined) return [0, 1];
  return [min, min < max ? max : max + (Math.abs(max) || 1)];
}

export function createHorizontalScale(
  values: Iterable<number>,
  box: Box,
): ScaleLinear<number, number> {
  return scaleLinear(computeDomain(values), [box.left, box.right]);
}

export function createVerticalScale(
  values: Iterable<number>,
  box: Box,
): ScaleLinear<number, number> {
  return scaleLinear(computeDomain(values), [box.bottom, box.top]);
}

export const getHorizontalTickCount = (box: Box): number =>
  Math.max(2, (box.right - box.left) / 80);
export const getVerticalTickCount = (box: Box): number => Math.max(2, (box.bottom - box.top) / 45);

export function drawLeftAxis(
  parent: Element,
  box: Box,
  y: Scale & { ticks(count: number): number[] },
  ticks = y.ticks(getVerticalTickCount(box)),
): void {
  const axis = addElement(parent, "g", { "text-anchor": "end", "font-size": 11 });
  for (const tick of ticks) {
    drawHorizontalRule(axis, box, y(tick), tick === 0 ? AXIS_STYLE : GRID_STYLE);
    addText(axis, formatTick(tick), [box.left - 5, y(tick)]);
  }
}

export function drawBottomAxis(parent: Element, box: Box, x: Scale, ticks: number[]): void {
  const axis = addElement(parent, "g", { "text-anchor": "middle", "font-size": 11 });
  drawHorizontalRule(axis, box, box.bottom, AXIS_STYLE);
  for (const tick of ticks) {
    drawVerticalRule(axis, { top: box.bottom, bottom: box.bottom + 4 }, x(tick), AXIS_STYLE);
    addText(axis, formatTick(tick), [x(tick), box.bottom + 12]);
  }
}

export function drawAxisTitle(parent: Element, box: Box, title: string): void {
  const center = (box.left + box.right) / 2;
  const width = Number(parent.getAttribute("width")) || Infinity;
  addName(parent, title, [center, box.bottom + 30], 2 * Math.min(center, width - center), {
    "text-anchor": "middle",
  });
}

export function drawHorizontalRule(
  parent: Element,
  { left, right }: Pick<Box, "left" | "right">,
  y: number,
  attributes = {},
): SVGElement {
  return addLine(
    parent,
    [
      [left, y],
      [right, y],
    ],
    attributes,
  );
}

export function drawVerticalRule(
  parent: Element,
  { top, bottom }: Pick<Box, "top" | "bottom">,
  x: number,
  attributes = {},
): SVGElement {
  return addLine(
    parent,
    [
      [x, top],
      [x, bottom],
    ],
    attributes,
  );
}
