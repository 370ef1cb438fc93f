/** Linear combinations of coefficients, built row by row as a sparse matrix in CSR form. */
export class LinearCombinations {
  readonly #rowPointers = [0];
  readonly #terms: number[] = [];
  readonly #values: number[] = [];

  get rowCount(): number {
    return this.#rowPointers.length - 1;
  }

  /** Adds `value` times the coefficient at `index` of the CoefficientLayout to the current row. */
  add(index: number, value: number): void {
    if (value === 0) return;
    this.#terms.push(index);
    this.#values.push(value);
  }

  endRow(): void {
    this.#rowPointers.push(this.#terms.length);
  }

  toRequest(): { rowPointers: Int32Array; terms: Int32Array; values: Float64Array } {
    return {
      rowPointers: new Int32Array(this.#rowPointers),
      terms: new Int32Array(this.#terms),
      values: new Float64Array(this.#values),
    };
  }
}
