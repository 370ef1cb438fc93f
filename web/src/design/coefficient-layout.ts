// The core's layout of a coefficient vector: one entry for each term, and then the intercept. For K
// classes each of those is K − 1 adjacent entries, its Helmert contrasts. No other module depends
// on these indices.

export interface Coefficients {
  /** One for each term. For classes, the norm of the term's coefficients. */
  slopes: Float64Array;
  /** 0 for classes. */
  intercept: number;
  /** Those of each class. They sum to 0 over the classes. */
  byClass?: Coefficients[];
}

/** Entry i is `values[i]`, at the index `terms[i]` of the layout. */
export interface SparseCoefficients {
  terms: Int32Array;
  values: Float64Array;
}

export class CoefficientLayout {
  /** The number of entries for each term. */
  readonly predictorCount: number;

  constructor(
    readonly termCount: number,
    readonly classCount?: number,
  ) {
    this.predictorCount = classCount === undefined ? 1 : classCount - 1;
  }

  /** The term of an entry; `termCount` for the intercept. */
  getTerm(index: number): number {
    return Math.floor(index / this.predictorCount);
  }

  isIntercept(index: number): boolean {
    return this.getTerm(index) === this.termCount;
  }

  /**
   * The entries and weights whose sum of products is a term's coefficient in a class. The term
   * `termCount` is the intercept.
   */
  listEntries(term: number, classIndex = 0): [index: number, weight: number][] {
    if (this.classCount === undefined) return [[term, 1]];
    const entries: [number, number][] = [];
    for (let k = Math.max(classIndex - 1, 0); k < this.predictorCount; k++) {
      const weight = (classIndex > k ? k + 1 : -1) / Math.sqrt((k + 1) * (k + 2));
      entries.push([term * this.predictorCount + k, weight]);
    }
    return entries;
  }

  createVector(): Float64Array {
    return new Float64Array((this.termCount + 1) * this.predictorCount);
  }

  split(vector: Float64Array): Coefficients {
    const { termCount, classCount, predictorCount } = this;
    if (classCount === undefined)
      return { slopes: vector.subarray(0, termCount), intercept: vector[termCount] };
    const classLayout = new CoefficientLayout(termCount);
    const byClass = Array.from({ length: classCount }, (_, classIndex) => {
      const values = classLayout.createVector();
      for (const [k, weight] of this.listEntries(0, classIndex))
        for (let j = 0; j <= termCount; j++) values[j] += weight * vector[j * predictorCount + k];
      return classLayout.split(values);
    });
    const slopes = new Float64Array(termCount);
    for (let index = 0; index < termCount * predictorCount; index++) {
      const j = this.getTerm(index);
      if (vector[index] !== 0) slopes[j] = Math.hypot(slopes[j], vector[index]);
    }
    return { slopes, intercept: 0, byClass };
  }

  toDense({ terms, values }: SparseCoefficients): Coefficients {
    const vector = this.createVector();
    for (let i = 0; i < terms.length; i++) vector[terms[i]] = values[i];
    return this.split(vector);
  }

  /** The vector of a layout with further terms, whose entries are `added`. */
  appendTerms(vector: Float64Array, added: readonly Float64Array[]): Float64Array {
    const { termCount, predictorCount } = this;
    const extended = new Float64Array(vector.length + added.length * predictorCount);
    extended.set(vector);
    for (const [i, entries] of [...added, vector.subarray(-predictorCount)].entries())
      extended.set(entries, (termCount + i) * predictorCount);
    return extended;
  }

  /** Maps each index of this layout to its index in a layout of only the terms `keptTerms`. */
  createIndexMap(keptTerms: readonly number[]): Int32Array {
    const { termCount, predictorCount } = this;
    const newTerms = new Int32Array(termCount + 1).fill(keptTerms.length);
    for (const [newTerm, j] of keptTerms.entries()) newTerms[j] = newTerm;
    return new Int32Array((termCount + 1) * predictorCount).map(
      (_, index) => newTerms[this.getTerm(index)] * predictorCount + (index % predictorCount),
    );
  }
}
