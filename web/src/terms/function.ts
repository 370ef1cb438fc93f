import type { BaseSpec, DerivedSpec, TermEncoder } from "./term-encoder.ts";

/** Each is increasing, and defined above a lower limit. */
export const FUNCTIONS = {
  log: { evaluate: Math.log, differentiate: (x: number): number => 1 / x },
  log1p: { evaluate: Math.log1p, differentiate: (x: number): number => 1 / (1 + x) },
  sqrt: { evaluate: Math.sqrt, differentiate: (x: number): number => 0.5 / Math.sqrt(x) },
};
export type FunctionName = keyof typeof FUNCTIONS;

export interface FunctionSpec extends DerivedSpec {
  type: "function";
  function: FunctionName;
  /**
   * Below it, the tangent there replaces the function, so that every x has a value. If it is null,
   * an x outside the function's domain is invalid.
   */
  lower: number | null;
}

type Options = Pick<FunctionSpec, "function" | "lower"> & { inputs: BaseSpec[]; name?: string };

export const functionEncoder: TermEncoder<FunctionSpec, Options> = {
  reads: 1,
  fit: ({ inputs, function: functionName, lower, name = `curve(${inputs[0].name})` }) => [
    { type: "function", name, inputs, function: functionName, lower },
  ],
  encode({ function: functionName, lower }, target, _source, [x]) {
    const { evaluate, differentiate } = FUNCTIONS[functionName];
    const limit = lower ?? -Infinity;
    const limitValue = evaluate(limit);
    const limitSlope = differentiate(limit);
    for (let row = 0; row < target.length; row++)
      target[row] = x[row] < limit ? limitValue + limitSlope * (x[row] - limit) : evaluate(x[row]);
  },
  isValid({ function: functionName, lower }) {
    if (!Object.hasOwn(FUNCTIONS, functionName)) return false;
    const { evaluate, differentiate } = FUNCTIONS[functionName];
    return lower === null || [lower, evaluate(lower), differentiate(lower)].every(Number.isFinite);
  },
};

/** Applies the functions to `value`, the first one first. */
export function applyFunctions(functions: readonly FunctionName[], value: number): number {
  return functions.reduce((argument, name) => FUNCTIONS[name].evaluate(argument), value);
}
