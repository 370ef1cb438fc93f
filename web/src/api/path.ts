import { type Diagnostic, RiataError } from "../common/errors.ts";
import { formatValue } from "../common/format.ts";
import { attachState } from "../common/state.ts";
import { toPlainFields } from "../common/values.ts";
import { CoefficientLayout, type Coefficients } from "../design/coefficient-layout.ts";
import type { PathArrays } from "../engine/jobs.ts";
import type { Family } from "../family/families.ts";

/** What every result reports of its fit. */
export interface Fitted {
  family: Family;
  /** The number of rows that were fitted. */
  rowCount: number;
  theta?: number;
  classes?: readonly unknown[];
  diagnostics: readonly Diagnostic[];
}

interface PathState {
  arrays: PathArrays;
  layout: CoefficientLayout;
}

/** Σ factor × entries at point k, over the summands [k, entries, factor]. */
function combinePoints(
  { arrays: { starts, terms }, layout }: PathState,
  summands: [k: number, entries: Float64Array, factor: number][],
): Coefficients {
  const vector = layout.createVector();
  for (const [k, entries, factor] of summands)
    for (let i = starts[k]; i < starts[k + 1]; i++) vector[terms[i]] += factor * entries[i];
  return layout.split(vector);
}

/** Evaluates the polynomial through `arrays.tail` at `t`, by the barycentric formula. */
function interpolateTail({ arrays: { tail }, layout }: PathState, t: number): Coefficients {
  const degree = tail.length - 1;
  const distances = tail.map((_, i) => t - (1 - Math.cos((Math.PI * i) / degree)) / 2);
  // The weights are scaled by the smallest distance, so that they are finite at a node.
  const minDistance = Math.min(...distances.map(Math.abs));
  const weights = distances.map((distance, i) =>
    distance === 0 ? 1 : ((-1) ** i * (i % degree === 0 ? 0.5 : 1) * minDistance) / distance,
  );
  const totalWeight = weights.reduce((sum, weight) => sum + weight);
  const vector = layout.createVector();
  for (const [i, node] of tail.entries()) {
    for (let j = 0; j < vector.length; j++) vector[j] += (weights[i] / totalWeight) * node[j];
  }
  return layout.split(vector);
}

/** The solutions along a decreasing list of λ. */
export class Path implements Fitted {
  readonly family: Family;
  readonly rowCount: number;
  readonly diagnostics: readonly Diagnostic[];
  readonly lambda: Float64Array;
  /** For negativeBinomial: θ, as given or estimated. */
  declare readonly theta?: number;
  /** For multinomial: K. */
  declare readonly classCount?: number;
  /** One for each λ; for multinomial, the K of the first λ, then those of the second, and so on. */
  readonly intercept: Float64Array;
  /** The number of terms with a nonzero coefficient. */
  readonly size: Int32Array;
  readonly deviance: Float64Array;
  /** The largest residual of the optimality (KKT) conditions, relative to λ. */
  readonly kktError: Float64Array;
  /** Each term's standard deviation. */
  readonly scale: Float64Array;
  /** @internal */
  declare private readonly getState: () => PathState;

  /** @internal */
  constructor(arrays: PathArrays, fitted: Fitted) {
    const { lambda, starts, terms, values, scale } = arrays;
    const layout = new CoefficientLayout(scale.length, fitted.classes?.length);
    this.family = fitted.family;
    this.rowCount = fitted.rowCount;
    this.diagnostics = fitted.diagnostics;
    this.lambda = lambda;
    if (fitted.theta !== undefined) this.theta = fitted.theta;
    if (layout.classCount) this.classCount = layout.classCount;
    const interceptCount = layout.classCount ?? 1;
    this.intercept = new Float64Array(lambda.length * interceptCount);
    this.size = new Int32Array(lambda.length);
    this.deviance = arrays.deviance;
    this.kktError = arrays.kktError;
    this.scale = scale;
    attachState<PathState>(this, { arrays, layout });
    const interceptLayout = new CoefficientLayout(0, layout.classCount);
    const intercepts = interceptLayout.createVector();
    // For each term, 1 plus the last point at which it was counted.
    const countedPoints = new Int32Array(scale.length);
    for (let k = 0; k < lambda.length; k++) {
      for (let i = starts[k]; i < starts[k + 1]; i++) {
        const j = layout.getTerm(terms[i]);
        if (layout.isIntercept(terms[i])) {
          intercepts[terms[i] % layout.predictorCount] = values[i];
        } else if (values[i] !== 0 && countedPoints[j] <= k) {
          countedPoints[j] = k + 1;
          this.size[k]++;
        }
      }
      const point = interceptLayout.split(intercepts);
      for (const [c, { intercept }] of (point.byClass ?? [point]).entries())
        this.intercept[k * interceptCount + c] = intercept;
    }
  }

  /** Every term's coefficient at the k-th λ, counted from 0. For multinomial, p × K by column. */
  coefficients(k: number): Float64Array {
    const { slopes, byClass } = this.getPoint(k);
    if (!byClass) return slopes.slice();
    const matrix = new Float64Array(slopes.length * byClass.length);
    for (const [c, column] of byClass.entries()) matrix.set(column.slopes, c * slopes.length);
    return matrix;
  }

  /** The size of every term's coefficient at the k-th λ; for multinomial, its norm over the classes. */
  magnitudes(k: number): Float64Array {
    return this.getPoint(k).slopes.map(Math.abs);
  }

  /** @internal */
  private getPoint(k: number): Coefficients {
    if (!Number.isInteger(k) || k < 0 || k >= this.lambda.length) {
      const message = `The path has the points 0 to ${this.lambda.length - 1}, not ${formatValue(k)}.`;
      throw new RiataError("INVALID_OPTION", message);
    }
    const state = this.getState();
    return combinePoints(state, [[k, state.arrays.values, 1]]);
  }

  /** The solution at a λ that is at least the last one. @internal */
  interpolate(lambda: number): Coefficients {
    const state = this.getState();
    const { values, slopesAbove, slopesBelow } = state.arrays;
    if (lambda > this.lambda[0] && state.arrays.tail.length > 0)
      return interpolateTail(state, this.lambda[0] / lambda);
    const below = this.lambda.findIndex((other) => other <= lambda);
    if (below === 0 || this.lambda[below] === lambda)
      return combinePoints(state, [[below, values, 1]]);
    const above = below - 1;
    const width = this.lambda[above] - this.lambda[below];
    const t = (lambda - this.lambda[below]) / width;
    if (slopesAbove.length === 0) {
      return combinePoints(state, [
        [below, values, 1 - t],
        [above, values, t],
      ]);
    }
    // The cubic Hermite basis.
    const aboveWeight = t * t * (3 - 2 * t);
    return combinePoints(state, [
      [below, values, 1 - aboveWeight],
      [above, values, aboveWeight],
      [below, slopesAbove, width * t * (1 - t) ** 2],
      [above, slopesBelow, -width * t * t * (1 - t)],
    ]);
  }

  /** The fields, and for each λ the indices and values of the nonzero coefficients. */
  toJSON(): Record<string, unknown> {
    const { arrays, layout } = this.getState();
    const { starts, terms, values } = arrays;
    const coefficients = Array.from(this.lambda, (_, k) => {
      if (layout.classCount) {
        const matrix = this.coefficients(k);
        const indices = [...matrix.keys()].filter((index) => matrix[index] !== 0);
        return { terms: indices, values: indices.map((index) => matrix[index]) };
      }
      const entries = Array.from({ length: starts[k + 1] - starts[k] }, (_, i) => starts[k] + i)
        .filter((i) => values[i] !== 0 && !layout.isIntercept(terms[i]))
        .sort((a, b) => terms[a] - terms[b]);
      return { terms: entries.map((i) => terms[i]), values: entries.map((i) => values[i]) };
    });
    return { ...toPlainFields(this), coefficients };
  }
}
