// Rows of effects as text, for summaries, figures and the explorer.
import { formatList, formatNumber } from "../common/format.ts";
import { formatClassTermName, INTERCEPT_NAME } from "./coefficients.ts";
import { formatValueOfColumn } from "./contrasts.ts";
import { type Effect, isReferenceRow } from "./effects.ts";
import { joinLines } from "./summary.ts";
import { formatTextTable, type TextTable } from "./text-table.ts";

/** "per 10", "31 to 55", "reference", or nothing for a row that needs no explanation. */
export function describeStep(effect: Effect): string {
  const { unit = 1, from, to } = effect;
  if (from !== undefined && to !== undefined)
    return `${formatValueOfColumn(from)} to ${formatValueOfColumn(to)}`;
  if (isReferenceRow(effect)) return "reference";
  return effect.unit === undefined ? "" : `per ${unit < 1000 ? unit : unit.toLocaleString("en")}`;
}

export const getEffectName = (effect: Effect): string =>
  formatClassTermName(effect.class, effect.term);

export const formatIntervalLevel = (level: number): string =>
  `${Number((100 * level).toPrecision(6))}%`;

export function formatPValue(pValue: number): string {
  return pValue < 0.001 ? "<0.001" : pValue.toFixed(3);
}

/** Sentences on the rows that do not mean what a plain coefficient does. */
export function listEffectRemarks(effects: readonly Effect[]): string[] {
  const curves = [
    ...new Set(effects.filter((row) => row.isMonotonic === false).map(({ term }) => term)),
  ];
  const conditions = effects.flatMap(({ variable, condition }) =>
    condition ? `The effect of ${variable} is that at ${condition}.` : [],
  );
  const curveRemark = `The effect of ${formatList(curves)} both rises and falls, so one row understates it.`;
  return [...(curves.length > 0 ? [curveRemark] : []), ...new Set(conditions)];
}

/** Leaves out the columns that apply to no row. */
export function createEffectTable(effects: readonly Effect[]): TextTable {
  const level = effects.find(({ intervalLevel }) => intervalLevel)?.intervalLevel ?? 0;
  const { ratioName, referenceClass } = effects.at(-1) ?? {};
  const scale = (value: number, { unit = 1 }: Effect): number =>
    ratioName ? Math.exp(value * unit) : value * unit;
  const formatOptional = (value: number | undefined, format: (value: number) => string): string =>
    value === undefined ? "" : format(value);
  const isIntercept = ({ variable }: Effect): boolean => variable === INTERCEPT_NAME;
  const hasStep = ratioName || effects.some(({ unit = 1 }) => unit !== 1);
  const columns: [head: string, format: (effect: Effect) => string][] = [
    [
      "coefficient",
      ({ estimate, from }) => (from === undefined || !hasStep ? formatNumber(estimate) : "curve"),
    ],
    [
      "s.e.",
      (row) =>
        row.from === undefined || !hasStep ? formatOptional(row.standardError, formatNumber) : "",
    ],
    ["", describeStep],
    [
      ratioName ?? "effect",
      (row) => (hasStep && !isIntercept(row) ? formatNumber(scale(row.estimate, row), 3) : ""),
    ],
    [
      `${formatIntervalLevel(level)} interval`,
      (row) =>
        [row.lower, row.upper]
          .flatMap((limit) => (limit === undefined ? [] : formatNumber(scale(limit, row), 3)))
          .join(" to "),
    ],
    ["p", ({ pValue }) => formatOptional(pValue, formatPValue)],
    ["rows", ({ rowCount }) => formatOptional(rowCount, String)],
  ];
  const cells = columns.map(([, format]) => effects.map(format));
  const shown = [...columns.keys()].filter((j) => j === 0 || cells[j].some(Boolean));
  return {
    head: [
      referenceClass === undefined ? "" : `against ${referenceClass}`,
      ...shown.map((j) => columns[j][0]),
    ],
    rows: effects.map((effect, i) => [getEffectName(effect), ...shown.map((j) => cells[j][i])]),
  };
}

/** The table and its remarks. Each class's rows follow its intercept. */
export function formatEffects(
  effects: readonly Effect[],
  intercepts: readonly Effect[] = [],
): string {
  const rows = [...Map.groupBy([...intercepts, ...effects], (row) => row.class).values()].flat();
  if (rows.length === 0) return "(no variable)";
  return joinLines([formatTextTable(createEffectTable(rows)), ...listEffectRemarks(effects)]);
}
