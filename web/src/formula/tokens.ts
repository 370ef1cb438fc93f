// The tokens of a formula, and errors that point into its text.
import { RiataError } from "../common/errors.ts";

export interface Token {
  /** A quoted name is never a function or the dot. */
  type: "name" | "quoted" | "number" | "symbol" | "end";
  text: string;
  /** The index of its first character in the formula. */
  start: number;
}

const TOKEN_PATTERN =
  /(?<number>\d+(?:\.\d*)?)|(?<name>[\p{L}_.][\p{L}\p{M}\p{N}_.]*)|`(?<quoted>(?:[^`\\]|\\[\s\S])*)`|(?<symbol>\S)/gu;
const EXCERPT_LENGTH = 24;

/** `problem` is one or more sentences. Positions count characters from 1. */
export function createFormulaError(
  formula: string,
  { start }: Pick<Token, "start">,
  problem: string,
  code = "INVALID_FORMULA",
  columns?: string[],
): RiataError {
  const preceding = [...formula.slice(0, start)];
  const following = [...formula.slice(start)];
  const excerpt = following.slice(0, EXCERPT_LENGTH).join("");
  const location = excerpt
    ? `"${excerpt}${following.length > EXCERPT_LENGTH ? "…" : ""}"`
    : "its end";
  const message = `The formula has an error at position ${preceding.length + 1} (${location}). ${problem}`;
  return new RiataError(code, message, { columns });
}

/** The last token has the type "end". */
export function tokenizeFormula(formula: string): Token[] {
  const tokens = Array.from(formula.matchAll(TOKEN_PATTERN), ({ groups = {}, index }): Token => {
    const [[type, text]] = Object.entries(groups).filter(([, match]) => match !== undefined);
    if (type === "symbol" && text === "`")
      throw createFormulaError(formula, { start: index }, "This backtick is never closed.");
    if (type === "quoted") return { type, text: text.replace(/\\([`\\])/g, "$1"), start: index };
    return { type: text === "." ? "symbol" : (type as Token["type"]), text, start: index };
  });
  return [...tokens, { type: "end", text: "", start: formula.length }];
}
