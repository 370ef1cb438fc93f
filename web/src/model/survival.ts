// Survival probabilities from a saved baseline hazard: S(t) = exp(−H₀(t) · exp η).
import { type Baseline, countAtMost, type HazardCurve } from "../design/baseline-hazard.ts";
import { CellReader } from "../table/cell-reader.ts";
import { MISSING_INDEX } from "../table/column.ts";
import type { Data } from "../table/objects.ts";
import { type CellIssue, createInvalidCellError, type InvalidPolicy } from "./cell-issues.ts";
import type { NewRowOptions } from "./new-rows.ts";

/** Each row's curve; undefined if its stratum was not fitted and `onInvalid` is "nan". */
export function findHazardCurves(
  { strataColumns, curves }: Baseline,
  data: Data,
  { missingValues, onInvalid }: NewRowOptions & { onInvalid?: InvalidPolicy },
): (HazardCurve | undefined)[] {
  const cells = new CellReader(data, { missingValues });
  if (strataColumns.length === 0 || cells.rowCount === 0)
    return new Array(cells.rowCount).fill(curves[0]);
  const columns = strataColumns.map(({ name, format }, j) => {
    const levels = [...new Set(curves.map(({ stratum }) => stratum[j]))];
    const { codes, unreadable } = cells.readLevels(
      name,
      format,
      levels,
      ", which holds the strata",
    );
    return { name, levels, codes, unreadable };
  });
  const curveByKey = new Map(curves.map((curve) => [JSON.stringify(curve.stratum), curve]));
  return Array.from({ length: cells.rowCount }, (_, row) => {
    const stratum = columns.map(({ levels, codes }) => levels[codes[row]] ?? null);
    const curve = curveByKey.get(JSON.stringify(stratum));
    if (curve || onInvalid === "nan") return curve;
    const j = Math.max(
      columns.findIndex(({ codes }) => codes[row] === MISSING_INDEX),
      0,
    );
    const value =
      stratum[j] ?? columns[j].unreadable.find((cell) => cell.row === row)?.text ?? null;
    const issue: CellIssue<"unseenStratum"> = {
      row: row + 1,
      column: columns[j].name,
      value,
      reason: "unseenStratum",
    };
    const remedy = 'Correct the cell, or set the option onInvalid to "nan".';
    throw createInvalidCellError([issue], remedy);
  });
}

export function computeCumulativeHazard(
  curve: HazardCurve | undefined,
  eta: number,
  time: number,
): number {
  if (!curve || Number.isNaN(eta)) return Number.NaN;
  const hazard = curve.cumulativeHazard[countAtMost(curve.times, time) - 1] ?? 0;
  return Math.exp(Math.log(hazard) + eta);
}

export function computeSurvival(curve: HazardCurve | undefined, eta: number, time: number): number {
  return Math.exp(-computeCumulativeHazard(curve, eta, time));
}
