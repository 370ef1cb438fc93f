import type { ColumnSpec, TermEncoder } from "./term-encoder.ts";

/** The indicator of a frequent missing-value code in a numeric column, such as 999 for "never". */
export interface MissingCodeSpec extends ColumnSpec {
  type: "missingCode";
  code: number;
}

export const missingCodeEncoder: TermEncoder<MissingCodeSpec, { column: string; code: number }> = {
  reads: "number",
  fit: ({ column, code }) => [{ type: "missingCode", name: `${column}=${code}`, column, code }],
  encode({ column, code }, target, source) {
    const values = source.getCodedNumbers(column);
    for (let row = 0; row < target.length; row++)
      target[row] = Number.isNaN(values[row]) ? Number.NaN : Number(values[row] === code);
  },
  isValid: ({ code }) => Number.isFinite(code),
};
