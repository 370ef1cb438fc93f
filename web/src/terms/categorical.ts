import { MISSING_INDEX } from "../table/column.ts";
import { type ColumnSpec, type TermEncoder, UNKNOWN_INDEX } from "./term-encoder.ts";

/** The indicator of one level of a categorical column. */
export interface CategoricalSpec extends ColumnSpec {
  type: "categorical";
  /** Null for the level of missing cells. */
  level: string | null;
}

/** `indicatorCodes` lists the codes of the levels that get a term. */
type Options = { column: string; indicatorCodes: number[] };

export const formatLevel = (level: string | null): string => level ?? "(missing)";

export function formatLevelName(column: string, level: string | null): string {
  return `${column}=${formatLevel(level)}`;
}

export const categoricalEncoder: TermEncoder<CategoricalSpec, Options> = {
  reads: "text",
  fit({ column, indicatorCodes }, sample) {
    const { levels, codes } = sample.getLevelCodes(column);
    const proportions = new Float64Array(levels.length + 1);
    for (let row = 0; row < codes.length; row++)
      proportions[codes[row] - MISSING_INDEX] += sample.weights[row];
    return indicatorCodes.map((code) => {
      const level = levels[code] ?? null;
      const name = formatLevelName(column, level);
      return { type: "categorical", name, column, level, fill: proportions[code - MISSING_INDEX] };
    });
  },
  encode({ column, level }, target, source) {
    const { levels, codes } = source.getLevelCodes(column);
    const code = level === null ? MISSING_INDEX : levels.indexOf(level);
    for (let row = 0; row < target.length; row++)
      target[row] = codes[row] === UNKNOWN_INDEX ? Number.NaN : Number(codes[row] === code);
  },
  isValid: ({ level }, levels) => levels?.has(level) ?? false,
  // One lookup for each row, whatever the number of levels.
  createAccumulator(terms) {
    const coefficients = new Map(terms.map(({ level, coefficient }) => [level, coefficient]));
    const meanEffect = terms.reduce((sum, { fill, coefficient }) => sum + coefficient * fill, 0);
    return (source, eta) => {
      const { levels, codes } = source.getLevelCodes(terms[0].column);
      for (let row = 0; row < eta.length; row++) {
        const code = codes[row];
        if (code === UNKNOWN_INDEX) eta[row] += meanEffect;
        else eta[row] += coefficients.get(code === MISSING_INDEX ? null : levels[code]) ?? 0;
      }
    };
  },
};
