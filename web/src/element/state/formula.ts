// Reads and writes the formulas of the option `formula`.
import { RiataError } from "../../common/errors.ts";
import { type ParsedFormula, parseFormula } from "../../formula/parser.ts";
import type { Table } from "../../index.ts";

const BARE_NAME_PATTERN = /^\p{L}[\p{L}\p{N}_.]*$/u;

/** Returns undefined for an absent or invalid formula. The fit reports why it is invalid. */
export function tryParseFormula(
  formula: string | undefined,
  table: Table,
): ParsedFormula | undefined {
  try {
    return formula === undefined ? undefined : parseFormula(formula, table.columnNames);
  } catch (error) {
    if (error instanceof RiataError) return undefined;
    throw error;
  }
}

const quoteName = (name: string): string =>
  BARE_NAME_PATTERN.test(name) ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``;

/** The formula that is equivalent to `y`, `x` and `exclude`, with `transform` applied to `y`. */
export function formatFormula(
  { y, x, exclude = [] }: { y: string; x?: readonly string[]; exclude?: readonly string[] },
  transform?: string,
): string {
  const response = transform ? `${transform}(${quoteName(y)})` : quoteName(y);
  const predictors = x?.map(quoteName).join(" + ") ?? ".";
  return `${response} ~ ${[predictors, ...exclude.map(quoteName)].join(" - ")}`;
}
