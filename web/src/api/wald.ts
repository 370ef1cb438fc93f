// Wald's intervals and tests for contrasts of maximum likelihood coefficients.
import type { CoefficientLayout } from "../design/coefficient-layout.ts";
import { translateMatrixDiagnostic } from "../design/diagnostics.ts";
import { NO_MATRIX } from "../design/matrix.ts";
import type { ModelFitResult, Results } from "../engine/jobs.ts";
import { ProgressMonitor } from "../engine/progress-monitor.ts";
import { runJob } from "../engine/run.ts";
import { type Contrast, toLayoutWeights, type Weights } from "../report/contrasts.ts";
import type { Uncertainty } from "../report/effects.ts";
import { DEFAULT_LEVEL, type EffectOptions } from "./reported-fit.ts";

export class WaldInference {
  readonly #result: ModelFitResult;
  readonly #layout: CoefficientLayout;
  /** By coefficient that adds rank, its position in the result. */
  readonly #positions: Map<number, number>;

  constructor(result: ModelFitResult, layout: CoefficientLayout) {
    this.#result = result;
    this.#layout = layout;
    this.#positions = new Map(Array.from(result.terms, (term, position) => [term, position]));
  }

  /** The contrast's weights by position in the result. An aliased coefficient is 0, and has none. */
  #locate(contrast: Contrast): Weights {
    return toLayoutWeights(this.#layout, contrast).flatMap(([index, weight]): Weights => {
      const position = this.#positions.get(index);
      return position === undefined ? [] : [[position, weight]];
    });
  }

  #computeQuadraticForm(matrix: Float64Array, weights: Weights): number {
    const size = this.#result.values.length;
    let sum = 0;
    for (const [row, left] of weights)
      for (const [column, right] of weights) sum += left * right * matrix[row * size + column];
    return sum;
  }

  /** Undefined for a contrast of aliased terms alone, and infinite for one that separation leaves unbounded. */
  adjustEstimate(estimate: number, contrast: Contrast): number | undefined {
    const weights = this.#locate(contrast);
    if (weights.length === 0 && contrast.weights.length > 0) return undefined;
    const { divergence } = this.#result;
    if (divergence.length === 0 || this.#computeQuadraticForm(divergence, weights) <= 0)
      return estimate;
    return estimate < 0 ? -Infinity : Infinity;
  }

  /** Undefined if the contrast is aliased, and with no standard error if it is unbounded. */
  estimateContrast(contrast: Contrast): { estimate: number; standardError?: number } | undefined {
    const { values, covariance } = this.#result;
    const weights = this.#locate(contrast);
    const estimate = weights.reduce(
      (sum, [position, weight]) => sum + weight * values[position],
      0,
    );
    const adjusted = this.adjustEstimate(estimate, contrast);
    if (adjusted !== estimate) return adjusted === undefined ? undefined : { estimate };
    return {
      estimate,
      standardError: Math.sqrt(Math.max(this.#computeQuadraticForm(covariance, weights), 0)),
    };
  }

  computeIntervals(
    contrasts: Contrast[],
    criticalValue: number,
    intervalLevel = DEFAULT_LEVEL,
  ): Uncertainty[] {
    return contrasts.map((contrast) => {
      const { estimate = 0, standardError } = this.estimateContrast(contrast) ?? {};
      if (standardError === undefined) return {};
      const margin = criticalValue * standardError;
      return { standardError, lower: estimate - margin, upper: estimate + margin, intervalLevel };
    });
  }

  runTests(contrasts: Contrast[], options: EffectOptions): Promise<Results["tTests"]> {
    const statistics = Float64Array.from(contrasts, (contrast) => {
      const { estimate = 0, standardError = 1 } = this.estimateContrast(contrast) ?? {};
      return estimate && estimate / standardError;
    });
    const { level = DEFAULT_LEVEL } = options;
    const request = { statistics, level, degreesOfFreedom: this.#result.degreesOfFreedom };
    const job = { request, matrix: NO_MATRIX, translateDiagnostic: translateMatrixDiagnostic };
    return runJob({ kind: "tTests", ...job, milliseconds: 0 }, new ProgressMonitor(options));
  }

  async computeUncertainties(
    contrasts: Contrast[],
    options: EffectOptions,
  ): Promise<Uncertainty[]> {
    const { pValues, criticalValue } = await this.runTests(contrasts, options);
    return this.computeIntervals(contrasts, criticalValue, options.level).map((uncertainty, i) =>
      uncertainty.lower === undefined ? uncertainty : { ...uncertainty, pValue: pValues[i] },
    );
  }
}
