// Names beside lines and above rules, placed without overlap.
import { AXIS_STYLE, DASHED_STYLE, drawVerticalRule } from "./axes.ts";
import type { Box, Frame } from "./frame.ts";
import type { Stroke } from "./palette.ts";
import { addElement, addLine, addName, addText, estimateTextWidth, LINE_HEIGHT } from "./svg.ts";

const LEADER_LENGTH = 14;
const MAX_NAMES_PER_MARK = 3;

export interface LineEnd {
  name: string;
  y: number;
  style: Stroke;
}

export const getLabelCapacity = (box: Box): number =>
  Math.floor((box.bottom - box.top) / LINE_HEIGHT) + 1;

/** Separates the increasing `targets` by LINE_HEIGHT, with least-squares displacement (pool adjacent violators). */
function separatePositions(targets: number[], { top, bottom }: Box): number[] {
  const pools: { mean: number; size: number }[] = [];
  for (const [i, y] of targets.entries()) {
    const pool = { mean: y - i * LINE_HEIGHT, size: 1 };
    for (let last = pools.at(-1); last && last.mean > pool.mean; last = pools.at(-1)) {
      pool.mean = (pool.mean * pool.size + last.mean * last.size) / (pool.size + last.size);
      pool.size += last.size;
      pools.pop();
    }
    pools.push(pool);
  }
  const maxStart = bottom - (targets.length - 1) * LINE_HEIGHT;
  return pools
    .flatMap(({ mean, size }) => Array<number>(size).fill(Math.max(top, Math.min(maxStart, mean))))
    .map((y, i) => y + i * LINE_HEIGHT);
}

/** The legend: each name in the right margin, joined to the end of its line. */
export function drawEndLabels({ svg, width }: Frame, box: Box, ends: LineEnd[]): void {
  const sorted = ends.toSorted((a, b) => a.y - b.y);
  const positions = separatePositions(
    sorted.map(({ y }) => y),
    box,
  );
  const legend = addElement(svg, "g", { "data-part": "labels" });
  const x = box.right + LEADER_LENGTH;
  for (const [i, { name, y, style }] of sorted.entries()) {
    addLine(
      legend,
      [
        [box.right + 1, y],
        [x - 4, positions[i]],
      ],
      { stroke: style.stroke, "stroke-opacity": 0.6 },
    );
    addElement(legend, "circle", { cx: x - 2, cy: positions[i], r: 2.5, fill: style.stroke });
    addName(legend, name, [x + 3, positions[i]], width - x - 3);
  }
}

interface Mark {
  text: string;
  x: number;
  left: number;
  right: number;
  /** Counted upwards from 0. */
  row: number;
}

/** Each label ends at its rule, and is stacked above the labels to its left that it would overlap. */
function stackMarks(choices: { name: string; x: number }[]): Mark[] {
  const groups: { names: string[]; x: number }[] = [];
  for (const { name, x } of choices.toSorted((a, b) => a.x - b.x)) {
    const last = groups.at(-1);
    if (last && x - last.x < 0.5 && last.names.length < MAX_NAMES_PER_MARK) last.names.push(name);
    else groups.push({ names: [name], x });
  }
  const marks: Mark[] = [];
  for (const { names, x } of groups) {
    const text = names.join(", ");
    const right = Math.max(x + 4, estimateTextWidth(text));
    const left = right - estimateTextWidth(text);
    const overlapped = marks.filter((other) => other.right + 6 > left);
    marks.push({
      text,
      x,
      left,
      right,
      row: Math.max(-1, ...overlapped.map(({ row }) => row)) + 1,
    });
  }
  return marks;
}

/** Labels the choices under the caption. Returns a function that draws their rules in a box. */
export function drawChoices(
  frame: Frame,
  choices: { name: string; x: number }[],
): (box: Box) => void {
  const marks = stackMarks(choices);
  const group = addElement(frame.svg, "g", { "data-part": "choices", "text-anchor": "end" });
  frame.top += Math.max(0, ...marks.map(({ row }) => (row + 1) * LINE_HEIGHT + 4));
  const getRowBottom = (row: number): number => frame.top - row * LINE_HEIGHT;
  for (const { text, right, row } of marks)
    addText(group, text, [right, getRowBottom(row) - LINE_HEIGHT / 2], { "font-weight": 500 });
  return ({ bottom }) => {
    for (const { x, row } of marks) {
      const crossed = marks.filter((other) => other.row < row && other.right > x);
      const top = getRowBottom(Math.min(row, ...crossed.map((other) => other.row)));
      drawVerticalRule(group, { top, bottom }, x, { ...AXIS_STYLE, ...DASHED_STYLE });
    }
  };
}
