import type { BaseSpec, DerivedSpec, TermEncoder } from "./term-encoder.ts";

/** The interaction of two terms, (a − centers[0])(b − centers[1]). */
export interface ProductSpec extends DerivedSpec {
  type: "product";
  centers: number[];
}

export const productEncoder: TermEncoder<ProductSpec, { inputs: BaseSpec[]; centers?: number[] }> =
  {
    reads: 2,
    fit: ({ inputs, centers = [0, 0] }) => [
      { type: "product", name: inputs.map(({ name }) => name).join(":"), inputs, centers },
    ],
    encode({ centers: [leftCenter, rightCenter] }, target, _source, [left, right]) {
      for (let row = 0; row < target.length; row++)
        target[row] = (left[row] - leftCenter) * (right[row] - rightCenter);
    },
    isValid: ({ centers }) =>
      Array.isArray(centers) && centers.length === 2 && centers.every(Number.isFinite),
  };
