// Cells of new rows that a model cannot use as they are, and the option `onInvalid`.
import { RiataError } from "../common/errors.ts";
import { formatCount, formatValue, quote } from "../common/format.ts";

export const INVALID_POLICIES = ["error", "mean", "nan"] as const;
export type InvalidPolicy = (typeof INVALID_POLICIES)[number];

/** The error's code, and the clause that follows "which" in its message. */
const INVALID_REASONS = {
  notNumeric: { code: "NOT_NUMERIC", problem: "is not a number" },
  ambiguousNumber: {
    code: "AMBIGUOUS_NUMBER",
    problem: "is ambiguous until readCSV is given the option decimal",
  },
  ambiguousDate: {
    code: "AMBIGUOUS_DATE",
    problem: "is ambiguous until readCSV is given the option dateOrder",
  },
  nonFinite: { code: "NON_FINITE", problem: "is not a finite number" },
  outOfDomain: {
    code: "OUT_OF_DOMAIN",
    problem: "is outside the domain of the formula's function",
  },
  negativeExposure: { code: "NON_FINITE", problem: "is a negative exposure" },
  missingOffset: { code: "NON_FINITE", problem: "the linear predictor needs" },
  unseenLevel: { code: "UNKNOWN_LEVEL", problem: "is not a level of the fitted data" },
  unseenStratum: { code: "UNKNOWN_LEVEL", problem: "puts the row in no fitted stratum" },
};
export type InvalidReason = keyof typeof INVALID_REASONS;

export interface CellIssue<Reason = InvalidReason | "missing" | "unfitted"> {
  /** Counted from 1. */
  row: number;
  /** For an offset or exposure that is given as an array, the option's name. */
  column: string;
  /** Null for a missing cell. */
  value: string | number | null;
  /** "missing" and "unfitted" are never errors. The option `onInvalid` applies to the others. */
  reason: Reason;
}

export function isInvalid(issue: CellIssue): issue is CellIssue<InvalidReason> {
  return Object.hasOwn(INVALID_REASONS, issue.reason);
}

/** Describes the first of `issues`, which are in order of row. */
export function createInvalidCellError(
  issues: CellIssue<InvalidReason>[],
  remedy: string,
): RiataError {
  const [{ row, column, value, reason }] = issues;
  const { code, problem } = INVALID_REASONS[reason];
  const others =
    issues.length > 1
      ? ` checkRows lists it and ${formatCount(issues.length - 1, "other invalid cell")}.`
      : "";
  const message = `Column ${quote(column)} has ${value === null ? "no value" : formatValue(value)} in row ${row}, which ${problem}.${others} ${remedy}`;
  return new RiataError(code, message, { columns: [column], rows: [row] });
}
