// Named horizontal bars.
import { formatCount } from "../common/format.ts";
import {
  AXIS_STYLE,
  createHorizontalScale,
  DASHED_STYLE,
  drawAxisTitle,
  drawBottomAxis,
  drawHorizontalRule,
  drawVerticalRule,
  getHorizontalTickCount,
} from "./axes.ts";
import type { Frame } from "./frame.ts";
import { MUTED_COLOR, PRIMARY_COLOR } from "./palette.ts";
import { addElement, addName, addText, estimateTextWidth } from "./svg.ts";

const ROW_HEIGHT = 21;
export const DEFAULT_BAR_COUNT = 20;

export interface Bar {
  name: string;
  /** By default `name`. */
  label?: string;
  value: number;
  /** The value as it is printed. */
  text: string;
  /** Half the length of a whisker. */
  error?: number;
  isMuted?: boolean;
}

/** `isProportion` fixes the axis to run from 0 to 1. */
export function drawBars(frame: Frame, bars: Bar[], title: string, isProportion: boolean): void {
  const measureMaxWidth = (texts: string[]): number => Math.max(0, ...texts.map(estimateTextWidth));
  const nameWidth = Math.min(
    0.4 * frame.width,
    measureMaxWidth(bars.map(({ name, label = name }) => label)),
  );
  const valueWidth = measureMaxWidth(bars.map(({ text }) => text)) + 10;
  const box = frame.allocateBox(bars.length * ROW_HEIGHT, nameWidth + 8, frame.width - valueWidth);
  const upperEnds = isProportion ? [1] : bars.map(({ value, error }) => value + (error || 0));
  const x = createHorizontalScale([0, ...upperEnds], box)
    .nice()
    .clamp(true);
  const rowHeight = (box.bottom - box.top) / bars.length;
  for (const [i, { name, label = name, value, text, error, isMuted }] of bars.entries()) {
    const row = addElement(frame.svg, "g", { "data-name": name, "text-anchor": "end" });
    const middle = box.top + (i + 0.5) * rowHeight;
    const geometry = { x: box.left, y: middle - 0.33 * rowHeight, height: 0.66 * rowHeight, rx: 2 };
    addElement(row, "rect", { ...geometry, width: box.right - box.left, "fill-opacity": 0.06 });
    addElement(row, "rect", {
      ...geometry,
      width: (x(value) ?? box.left) - box.left,
      fill: isMuted ? MUTED_COLOR : PRIMARY_COLOR,
    });
    if (error) drawHorizontalRule(row, { left: x(value - error), right: x(value + error) }, middle);
    addName(row, label, [nameWidth + 2, middle], nameWidth);
    addText(row, text, [frame.width - 1, middle]);
  }
  if (isProportion) drawVerticalRule(frame.svg, box, x(0.5), { ...AXIS_STYLE, ...DASHED_STYLE });
  drawBottomAxis(
    frame.svg,
    box,
    x,
    isProportion ? [0, 0.5, 1] : x.ticks(getHorizontalTickCount(box)),
  );
  drawAxisTitle(frame.svg, box, title);
}

/** Bars for the `maxCount` largest proportions, and a sentence about the others. */
export function rankProportions(
  proportions: Record<string, number>,
  maxCount: number,
): { bars: Bar[]; remainderNote: string } {
  const ranked = Object.entries(proportions).sort(([, a], [, b]) => b - a);
  const bars = ranked
    .slice(0, maxCount)
    .map(([name, value]) => ({ name, value, text: value.toFixed(2), isMuted: value <= 0.5 }));
  const hidden = ranked.slice(bars.length);
  const remainderNote =
    hidden.length > 0
      ? `The other ${formatCount(hidden.length, "variable")}: at most ${hidden[0][1].toFixed(2)}.`
      : "";
  return { bars, remainderNote };
}

export const describeBars = (bars: Bar[]): string =>
  bars.map(({ name, label = name, text }) => `${label} ${text}`).join(", ");
