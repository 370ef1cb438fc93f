// A forest plot of effects.
import type { ReportedFit } from "../api/reported-fit.ts";
import { formatCount, formatNumber } from "../common/format.ts";
import { isRecord } from "../common/values.ts";
import {
  describeStep,
  formatIntervalLevel,
  getEffectName,
  listEffectRemarks,
} from "../report/effect-table.ts";
import { completeEffects, type Effect, isReferenceRow, listContrasts } from "../report/effects.ts";
import {
  AXIS_STYLE,
  DASHED_STYLE,
  drawAxisTitle,
  drawBottomAxis,
  drawHorizontalRule,
  drawVerticalRule,
  getHorizontalTickCount,
} from "./axes.ts";
import { createEffectScale } from "./effect-scale.ts";
import { Frame } from "./frame.ts";
import type { RankedFigureOptions } from "./inclusion.ts";
import { MUTED_COLOR, PRIMARY_COLOR } from "./palette.ts";
import {
  addElement,
  addLine,
  addName,
  addText,
  estimateTextWidth,
  LINE_HEIGHT,
  type Point,
} from "./svg.ts";
import { validateFigureOptions, validateResult } from "./validators.ts";

const ROW_HEIGHT = 21;
const DEFAULT_ROW_COUNT = 40;
/** Below this width for the marks, each row's texts stand above its marks. */
const MIN_PLOT_WIDTH = 170;

export interface IntervalRow {
  name: string;
  label: string;
  /** On the scale of the link. */
  estimate: number;
  lower?: number;
  upper?: number;
  isReference: boolean;
  isMuted?: boolean;
}

function formatRow({ estimate, lower, upper, isReference }: IntervalRow, isRatio: boolean): string {
  const format = (value: number): string =>
    formatNumber(isRatio ? Math.exp(value) : value, 3).replace("-", "−");
  if (isReference) return "reference";
  if (!Number.isFinite(estimate)) return "not finite";
  const hasInterval = lower !== undefined && upper !== undefined;
  return `${format(estimate)}${hasInterval ? ` (${format(lower)}, ${format(upper)})` : ""}`;
}

export const describeRows = (rows: IntervalRow[], isRatio: boolean): string =>
  rows.map((row) => `${row.label} ${formatRow(row, isRatio)}`).join("; ");

/** Draws a point and an interval for each row. With `ratioName` the axis shows ratios. */
export function drawForest(
  frame: Frame,
  rows: IntervalRow[],
  ratioName: string | undefined,
  title: string,
): void {
  const texts = rows.map((row) => formatRow(row, ratioName !== undefined));
  const textWidth = Math.max(0, ...texts.map(estimateTextWidth));
  const labelWidth = Math.min(
    0.4 * frame.width,
    Math.max(0, ...rows.map(({ label }) => estimateTextWidth(label))),
  );
  const isStacked = frame.width - labelWidth - textWidth - 36 < MIN_PLOT_WIDTH;
  const [left, right] = isStacked
    ? [18, frame.width - 18]
    : [labelWidth + 18, frame.width - textWidth - 18];
  const box = frame.allocateBox(
    rows.length * (ROW_HEIGHT + (isStacked ? LINE_HEIGHT + 2 : 0)),
    left,
    right,
  );
  const limits = rows.flatMap(({ estimate, lower = estimate, upper = estimate }) => [
    lower,
    estimate,
    upper,
  ]);
  const x = createEffectScale(
    limits,
    [left, right],
    ratioName !== undefined,
    getHorizontalTickCount(box),
  );
  const rowHeight = (box.bottom - box.top) / rows.length;
  const zeroStyle = { ...AXIS_STYLE, ...DASHED_STYLE };
  if (!isStacked) drawVerticalRule(frame.svg, box, x.locate(0), zeroStyle);

  for (const [i, { name, label, estimate, lower, upper, isReference, isMuted }] of rows.entries()) {
    const group = addElement(frame.svg, "g", { "data-name": name });
    const top = box.top + i * rowHeight;
    const textY = top + (isStacked ? LINE_HEIGHT / 2 : rowHeight / 2);
    const y = isStacked ? top + Math.min(LINE_HEIGHT + 7, rowHeight) : textY;
    const color = isMuted || isReference ? MUTED_COLOR : PRIMARY_COLOR;
    addName(
      group,
      label,
      [0, textY],
      isStacked ? frame.width - estimateTextWidth(texts[i]) - 8 : labelWidth,
    );
    addText(group, texts[i], [frame.width - 1, textY], { "text-anchor": "end" });
    drawHorizontalRule(group, box, y, { "stroke-opacity": 0.08 });
    if (isStacked) drawVerticalRule(group, { top: y - 6, bottom: y + 6 }, x.locate(0), AXIS_STYLE);
    if (lower !== undefined && upper !== undefined) {
      const style = { stroke: color, "stroke-width": 2, "data-part": "interval" };
      drawHorizontalRule(group, { left: x.locate(lower), right: x.locate(upper) }, y, style);
    }
    if (Number.isFinite(estimate)) {
      const fill = isReference ? "none" : color;
      addElement(group, "circle", { cx: x.locate(estimate), cy: y, r: 3.5, fill, stroke: color });
    } else {
      const [tip, tail] = estimate > 0 ? [right, right - 7] : [left, left + 7];
      const arrow: Point[] = [
        [tail, y - 4],
        [tip, y],
        [tail, y + 4],
      ];
      addLine(group, arrow, { stroke: color, "stroke-width": 2 });
    }
  }
  drawBottomAxis(frame.svg, box, x.locateTick, x.ticks);
  drawAxisTitle(frame.svg, box, title);
}

export function validateReportedFit(result: unknown, alternative: string): void {
  validateResult(result, ["effects"], `${alternative}select, posterior or fitModel`);
}

function toEffects(source: readonly Effect[] | ReportedFit): readonly Effect[] {
  const isEffect = (row: unknown): boolean =>
    isRecord(row) && typeof row.term === "string" && typeof row.estimate === "number";
  if (Array.isArray(source) && source.every(isEffect)) return source;
  validateReportedFit(source, "effects(), ");
  const context = (source as ReportedFit).getReportContext();
  const contrasts = listContrasts(context);
  const uncertainties = context.getDefaultUncertainties?.(contrasts);
  return completeEffects(context, contrasts, uncertainties);
}

/** Keeps the order of the rows. The most probable variables stay, and of those the first. */
function limitRows(effects: readonly Effect[], maxCount: number): Effect[] {
  const kept = new Set(
    effects.toSorted((a, b) => (b.inclusion ?? 1) - (a.inclusion ?? 1)).slice(0, maxCount),
  );
  return effects.filter((effect) => kept.has(effect));
}

function toIntervalRow(effect: Effect): IntervalRow {
  const term = getEffectName(effect);
  const { unit = 1, estimate, lower, upper, inclusion = 1 } = effect;
  const isReference = isReferenceRow(effect);
  const step = isReference ? "" : describeStep(effect);
  return {
    name: term,
    label: step ? `${term} (${step})` : term,
    estimate: estimate * unit,
    lower: lower && lower * unit,
    upper: upper && upper * unit,
    isReference,
    isMuted: inclusion <= 0.5,
  };
}

/** A point and an interval for each row of `effects()`, or of a result. */
export function plotEffects(
  source: readonly Effect[] | ReportedFit,
  options: RankedFigureOptions = {},
): SVGSVGElement {
  const effects = toEffects(source);
  validateFigureOptions(options, ["most"]);
  const shown = limitRows(effects, options.most ?? DEFAULT_ROW_COUNT);
  const rows = shown.map(toIntervalRow);
  const ratioName = effects[0]?.ratioName;
  const level = shown.find(({ intervalLevel }) => intervalLevel)?.intervalLevel;
  const title =
    rows.length > 0
      ? `Effects, ${level ? `with ${formatIntervalLevel(level)}` : "without"} intervals`
      : "The model has no variable";
  const frame = new Frame(
    `${title}, as a forest plot. ${describeRows(rows, ratioName !== undefined)}`,
    options,
  );
  const remarks = [
    `${title}.`,
    effects[0]?.referenceClass !== undefined &&
      `Each class is compared with ${effects[0].referenceClass}.`,
    rows.some(({ isMuted }) => isMuted) && "Gray: an inclusion probability of at most ½.",
    shown.length < effects.length &&
      `Not shown: ${formatCount(effects.length - shown.length, "row")}.`,
    ...listEffectRemarks(shown),
  ];
  frame.addCaption(remarks.filter(Boolean).join(" "));
  drawForest(frame, rows, ratioName, ratioName ? `${ratioName} (log scale)` : "effect");
  return frame.svg;
}
