// Parses R's formula notation by recursive descent, and expands its operators.
//
//   formula = factor "~" sum
//   sum     = ["+" | "-"] crossing {("+" | "-") crossing}
//   crossing = interaction {"*" interaction}
//   interaction = power {":" power}
//   power   = ("(" sum ")" | ".") ["^" integer] | factor | "1"
//   factor  = name | function "(" factor ["," [name "="] integer] ")"
import { quote, suggestName } from "../common/format.ts";
import { getOwnProperty } from "../common/values.ts";
import { FUNCTIONS, type FunctionName } from "../terms/function.ts";
import { createFormulaError, type Token, tokenizeFormula } from "./tokens.ts";

/** A source column, perhaps transformed. */
export interface Factor {
  column: string;
  /** In order of application. */
  functions: FunctionName[];
  /** What is applied last. `size` is the degree or the degrees of freedom. */
  basis?: { type: "poly" | "spline"; size: number } | { type: "factor"; size?: undefined };
  label: string;
  /** Its first occurrence by name. Undefined if only the dot stands for it. */
  token?: Token;
}

/** The increasing indices of one factor, or of those that interact. */
export type FormulaTerm = number[];

export interface ParsedFormula {
  response: Factor;
  /** In order of first occurrence. */
  factors: Factor[];
  terms: FormulaTerm[];
  hasDot: boolean;
}

const MAX_PARENTHESIS_DEPTH = 32;
const MAX_FUNCTION_DEPTH = 4;
const MAX_INTERACTION_ORDER = 8;
const MAX_PRODUCT_COUNT = 250_000;
const BASES = {
  poly: { parameter: "degree", maxSize: 20 },
  spline: { parameter: "df", maxSize: 50 },
};
const FUNCTION_NAMES = [...Object.keys(FUNCTIONS), ...Object.keys(BASES), "factor"];
/** For functions of R that have another form here. */
const FUNCTION_REMEDIES: Record<string, string> = {
  I: "For a power write poly(x, 2), and for a product a:b. Make any other value a column.",
  ns: "Write spline(x, df).",
  bs: "Write spline(x, df).",
  s: "Write spline(x, df).",
  "as.factor": "Write factor(x).",
  offset: "Give the option offset or exposure.",
  Surv: "Write the duration as the response, and give the option status.",
  strata: "Give the option strata.",
  cluster: "Give the option cluster.",
  cbind: "Write the successes as the response, and give the option trials.",
};

export function removeRepeatedTerms(terms: FormulaTerm[]): FormulaTerm[] {
  return [...new Map(terms.map((term) => [term.join(), term])).values()];
}

export const sortFactors = (indices: number[]): FormulaTerm =>
  [...new Set(indices)].sort((a, b) => a - b);

class Parser {
  readonly factors: Factor[] = [];
  hasDot = false;
  readonly #factorIndices = new Map<string, number>();
  readonly #formula: string;
  readonly #tokens: Token[];
  #position = 0;
  #dotColumns: readonly string[] = [];

  constructor(formula: string) {
    this.#formula = formula;
    this.#tokens = tokenizeFormula(formula);
  }

  #fail(problem: string, token = this.#tokens[this.#position], code?: string): never {
    throw createFormulaError(this.#formula, token, problem, code);
  }

  #accept(symbol: string): boolean {
    const { type, text } = this.#tokens[this.#position];
    if (type !== "symbol" || text !== symbol) return false;
    this.#position++;
    return true;
  }

  /** Fails at a token that cannot continue the formula. */
  #failExpecting(expected: string): never {
    const { type, text } = this.#tokens[this.#position];
    const mayContinueName = type !== "end" && !(type === "symbol" && "~+-*:^,)".includes(text));
    const remedy = mayContinueName
      ? " Put backticks around a name that has spaces or symbols, or starts with a digit."
      : "";
    return this.#fail(`Expected ${expected}.${remedy}`);
  }

  #expect(symbol: string): void {
    if (!this.#accept(symbol)) this.#failExpecting(quote(symbol));
  }

  #parseInteger(description: string, max: number): number {
    const { type, text } = this.#tokens[this.#position];
    const value = type === "number" ? Number(text) : Number.NaN;
    if (!(Number.isInteger(value) && value >= 1 && value <= max))
      this.#fail(`Expected ${description}, an integer from 1 to ${max}.`);
    this.#position++;
    return value;
  }

  #parseBasisSize(type: keyof typeof BASES): number {
    const { parameter, maxSize } = BASES[type];
    if (!this.#accept(",")) this.#failExpecting(`",", as in ${type}(x, ${parameter})`);
    if (this.#tokens[this.#position].text === parameter) {
      this.#position++;
      this.#expect("=");
    }
    return this.#parseInteger(`the ${parameter} of ${type}`, maxSize);
  }

  #parseFactor(depth = 0): Factor {
    const token = this.#tokens[this.#position];
    const { type, text } = token;
    if (type !== "name" && type !== "quoted") this.#failExpecting("a column's name");
    this.#position++;
    if (type === "quoted" || !this.#accept("("))
      return { column: text, functions: [], label: text, token };

    if (!FUNCTION_NAMES.includes(text)) {
      const remedy = getOwnProperty(FUNCTION_REMEDIES, text) ?? suggestName(text, FUNCTION_NAMES);
      this.#fail(`There is no function ${quote(text)}. ${remedy}`, token);
    }
    if (depth === MAX_FUNCTION_DEPTH)
      this.#fail(`Functions nest at most ${MAX_FUNCTION_DEPTH} deep.`, token);
    const argument = this.#parseFactor(depth + 1);
    if (argument.basis || (text === "factor" && argument.functions.length > 0))
      this.#fail(`${text} cannot take ${argument.label} as its argument.`, token);
    let factor: Factor = { ...argument, label: `${text}(${argument.label})` };
    if (text === "poly" || text === "spline") {
      const size = this.#parseBasisSize(text);
      factor = {
        ...argument,
        basis: { type: text, size },
        label: `${text}(${argument.label}, ${size})`,
      };
    } else if (text === "factor") factor.basis = { type: text };
    else factor.functions = [...argument.functions, text as FunctionName];
    this.#expect(")");
    return factor;
  }

  #register(factor: Factor): FormulaTerm {
    const key = JSON.stringify([factor.column, factor.functions, factor.basis]);
    const index = this.#factorIndices.get(key) ?? this.factors.push(factor) - 1;
    this.#factorIndices.set(key, index);
    this.factors[index].token ??= factor.token;
    return [index];
  }

  #interact(left: FormulaTerm[], right: FormulaTerm[]): FormulaTerm[] {
    const token = this.#tokens[this.#position - 1];
    if (left.length * right.length > MAX_PRODUCT_COUNT) {
      const problem = `This makes over ${MAX_PRODUCT_COUNT} interactions. Name fewer, or set the option interactions to true, which searches for them.`;
      this.#fail(problem, token, "TOO_LARGE");
    }
    const terms = left.flatMap((a) => right.map((b) => sortFactors([...a, ...b])));
    if (terms.some(({ length }) => length > MAX_INTERACTION_ORDER))
      this.#fail(`An interaction has at most ${MAX_INTERACTION_ORDER} factors.`, token);
    return removeRepeatedTerms(terms);
  }

  #parsePower(depth: number): FormulaTerm[] {
    let base: FormulaTerm[];
    if (this.#accept(".")) {
      this.hasDot = true;
      base = this.#dotColumns.map((column) =>
        this.#register({ column, functions: [], label: column }),
      );
    } else if (this.#accept("(")) {
      if (depth === MAX_PARENTHESIS_DEPTH)
        this.#fail(`Parentheses nest at most ${MAX_PARENTHESIS_DEPTH} deep.`);
      base = this.#parseSum(depth + 1);
      this.#expect(")");
    } else base = [this.#register(this.#parseFactor())];

    const token = this.#tokens[this.#position];
    if (!this.#accept("^")) return base;
    if (base.length === 1)
      this.#fail("In a formula, ^ crosses a sum with itself. For a power write poly(x, 2).", token);
    let terms = base;
    for (let order = this.#parseInteger("an order", MAX_INTERACTION_ORDER); order > 1; order--)
      terms = this.#interact(terms, base);
    return terms;
  }

  #parseInteraction(depth: number): FormulaTerm[] {
    let terms = this.#parsePower(depth);
    while (this.#accept(":")) terms = this.#interact(terms, this.#parsePower(depth));
    return terms;
  }

  #parseCrossing(depth: number): FormulaTerm[] {
    let terms = this.#parseInteraction(depth);
    while (this.#accept("*")) {
      const right = this.#parseInteraction(depth);
      terms = removeRepeatedTerms([...terms, ...right, ...this.#interact(terms, right)]);
    }
    return terms;
  }

  /** Skips "+ 1", which every model has. Returns whether it did. */
  #acceptIntercept(isRemoved: boolean): boolean {
    const { type, text } = this.#tokens[this.#position];
    const isWhole = type === "number" && this.#tokens[this.#position + 1].type !== "name";
    if (!isWhole || (text !== "0" && text !== "1")) return false;
    if ((text === "1") === isRemoved)
      this.#fail("A formula cannot remove the intercept. Only posterior has the option intercept.");
    this.#position++;
    return true;
  }

  #parseSum(depth: number): FormulaTerm[] {
    const terms = new Map<string, FormulaTerm>();
    for (let isFirst = true; ; isFirst = false) {
      const isRemoved = this.#accept("-");
      if (!isRemoved && !this.#accept("+") && !isFirst) return [...terms.values()];
      if (this.#acceptIntercept(isRemoved)) continue;
      for (const term of this.#parseCrossing(depth)) {
        if (isRemoved) terms.delete(term.join());
        else terms.set(term.join(), term);
      }
    }
  }

  parse(columnNames: readonly string[]): ParsedFormula {
    const response = this.#parseFactor();
    if (response.basis?.size)
      this.#fail(`${response.label} cannot be the response.`, this.#tokens[0]);
    this.#expect("~");
    this.#dotColumns = columnNames.filter((name) => name !== response.column);
    const terms = this.#parseSum(0);
    if (this.#tokens[this.#position].type !== "end") this.#failExpecting('"+", "-", "*" or ":"');
    return { response, factors: this.factors, terms, hasDot: this.hasDot };
  }
}

/** The dot stands for each of `columnNames` but the response's. */
export function parseFormula(formula: string, columnNames: readonly string[]): ParsedFormula {
  const parsed = new Parser(formula).parse(columnNames);
  const knownNames = new Set(columnNames);
  for (const { column, token } of [parsed.response, ...parsed.factors]) {
    if (!token || knownNames.has(column)) continue;
    const problem = `The data have no column ${quote(column)}. ${suggestName(column, columnNames)}`;
    throw createFormulaError(formula, token, problem, "UNKNOWN_COLUMN", [column]);
  }
  return parsed;
}
