import { type ColumnSpec, computeMean, type TermEncoder } from "./term-encoder.ts";

/** The numbers of a source column. */
export interface NumericSpec extends ColumnSpec {
  type: "numeric";
}

export const numericEncoder: TermEncoder<NumericSpec, { column: string }> = {
  reads: "number",
  fit({ column }, sample) {
    const fill = computeMean(sample.getNumbers(column), sample.weights);
    return [{ type: "numeric", name: column, column, fill }];
  },
  encode: ({ column }, target, source) => target.set(source.getNumbers(column)),
  isValid: () => true,
};
