// Vertical bars, alone or in a grid of small panels.
import {
  createHorizontalScale,
  createVerticalScale,
  drawAxisTitle,
  drawBottomAxis,
  drawLeftAxis,
  getHorizontalTickCount,
  type Scale,
} from "./axes.ts";
import { AXIS_WIDTH, type Box, type Frame } from "./frame.ts";
import { ACCENT_COLOR, PRIMARY_COLOR } from "./palette.ts";
import { addElement, addName, LINE_HEIGHT } from "./svg.ts";

const PANEL = { width: 160, height: 120, spacing: 14, axisHeight: 26 };
const FINE_TICK_COUNT = 4;

export interface Bin {
  from: number;
  to: number;
  height: number;
  isMarked?: boolean;
}

/** About `tickCount` ticks. One tick gives no scale, so then the two ends of a finer series are used. */
function chooseTicks(x: { ticks(count: number): number[] }, tickCount: number): number[] {
  const ticks = x.ticks(tickCount);
  if (ticks.length >= 2) return ticks;
  const fineTicks = x.ticks(FINE_TICK_COUNT);
  return fineTicks.filter((_, i) => i === 0 || i === fineTicks.length - 1);
}

/** Draws the bins with both axes. `maxHeight` lets panels share their vertical scale. */
export function drawHistogram(
  parent: Element,
  box: Box,
  bins: Bin[],
  { maxHeight = 0, hasIntegerTicks = false } = {},
): Scale {
  const x = createHorizontalScale(
    bins.flatMap(({ from, to }) => [from, to]),
    box,
  );
  const y = createVerticalScale([0, maxHeight, ...bins.map(({ height }) => height)], box);
  drawLeftAxis(parent, box, y);
  for (const { from, to, height, isMarked } of bins) {
    if (!(height > 0)) continue;
    const width = x(to) - x(from);
    const inset = width > 4 ? 0.5 : 0;
    addElement(parent, "rect", {
      x: x(from) + inset,
      y: y(height),
      width: Math.max(1, width - 2 * inset),
      height: box.bottom - y(height),
      fill: isMarked ? ACCENT_COLOR : PRIMARY_COLOR,
    });
  }
  const ticks = hasIntegerTicks
    ? x.ticks(2 * getHorizontalTickCount(box)).filter(Number.isInteger)
    : chooseTicks(x, getHorizontalTickCount(box));
  drawBottomAxis(parent, box, x, ticks);
  return x;
}

/** A bin for each integer from `first`. */
export function createIntegerBins(heights: ArrayLike<number>, first = 0): Bin[] {
  return Array.from(heights, (height, i) => ({
    from: first + i - 0.5,
    to: first + i + 0.5,
    height,
  }));
}

/** Fills the frame with a named panel for each name, in as many columns as fit. */
export function drawPanels<Name extends string>(
  frame: Frame,
  names: readonly Name[],
  title: string,
  draw: (panel: Element, box: Box, name: Name) => void,
  getLabel: (name: Name) => string = String,
): void {
  const maxColumnCount = Math.max(1, Math.floor(frame.width / PANEL.width));
  const rowCount = Math.max(1, Math.ceil(names.length / maxColumnCount));
  const columnCount = Math.ceil(names.length / rowCount);
  const outerBox = frame.allocateBox(rowCount * PANEL.height - PANEL.axisHeight);
  const width = frame.width / columnCount;
  const height = (outerBox.bottom - outerBox.top + PANEL.axisHeight) / rowCount;
  for (const [i, name] of names.entries()) {
    const [left, top] = [
      (i % columnCount) * width,
      outerBox.top + Math.floor(i / columnCount) * height,
    ];
    const box = {
      left: left + AXIS_WIDTH - 10,
      right: left + width - PANEL.spacing,
      top: top + LINE_HEIGHT + 4,
      bottom: top + Math.max(height - PANEL.axisHeight, 2 * LINE_HEIGHT),
    };
    const panel = addElement(frame.svg, "g", { "data-name": name });
    addName(panel, getLabel(name), [box.left, top + LINE_HEIGHT / 2], box.right - box.left, {
      "font-weight": 600,
    });
    draw(panel, box, name);
  }
  drawAxisTitle(frame.svg, outerBox, title);
}
