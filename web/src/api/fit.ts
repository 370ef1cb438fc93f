// What the results of all calls on a table have in common.
import type { Diagnostic } from "../common/errors.ts";
import { toPlainFields } from "../common/values.ts";
import { type BaselineEstimator, createBaselineEstimator } from "../design/baseline-hazard.ts";
import type { Coefficients } from "../design/coefficient-layout.ts";
import type { Design } from "../design/design.ts";
import { type DesignSpec, subsetDesignSpec } from "../design/design-spec.ts";
import { type CoreDiagnostic, createDiagnosticTranslator } from "../design/diagnostics.ts";
import type { Family } from "../family/families.ts";
import type { Level } from "../family/family-spec.ts";
import type { Link } from "../family/links.ts";
import { Model } from "../model/model.ts";
import { type Estimator, FORMAT } from "../model/saved-model.ts";
import type { ModelTerm, Term } from "../terms/terms.ts";

/** The terms whose slope is not 0, with their coefficients. */
export function listModelTerms(terms: Term[], { slopes, byClass }: Coefficients): ModelTerm[] {
  const modelTerms: ModelTerm[] = [];
  for (let j = 0; j < slopes.length; j++) {
    if (slopes[j] === 0) continue;
    const classFields = byClass && { classCoefficients: byClass.map((one) => one.slopes[j]) };
    modelTerms.push({ ...terms[j], coefficient: slopes[j], ...classFields });
  }
  return modelTerms;
}

export abstract class Fit {
  /** The name of `y`. */
  readonly response: string;
  readonly family: Family;
  readonly link: Link;
  /** The value of the response that counts as 1, for binomial, or that of the status, for cox. */
  readonly event: Level | undefined;
  readonly rowCount: number;
  /** For binomial with `trials`: their column, or null if they were an array. */
  declare readonly trials?: string | null;
  /** For negativeBinomial: θ, as given or estimated. */
  declare readonly theta?: number;
  /** For multinomial. */
  declare readonly classes?: string[];
  /** For cox: the status column, and the number of rows with an event. */
  declare readonly status?: string;
  declare readonly eventCount?: number;
  readonly diagnostics: readonly Diagnostic[];
  /** @internal */
  declare private readonly estimateBaseline: BaselineEstimator | undefined;

  /** @internal */
  constructor(design: Design, result: { diagnostics: CoreDiagnostic[]; theta?: number }) {
    this.response = design.response;
    this.family = design.family;
    this.link = design.link;
    this.event = design.event;
    this.rowCount = design.rows.length;
    const { trials, status } = design.options;
    if (trials !== undefined) this.trials = typeof trials === "string" ? trials : null;
    if (result.theta !== undefined) this.theta = result.theta;
    if (design.classes) this.classes = design.classes;
    if (design.status) {
      this.status = status;
      this.eventCount = design.status.reduce((sum, value) => sum + value);
    }
    Object.defineProperty(this, "estimateBaseline", { value: createBaselineEstimator(design) });
    this.diagnostics = [
      ...design.diagnostics,
      ...result.diagnostics.map(createDiagnosticTranslator(design)),
    ];
  }

  /** The model of the terms of `spec` whose slope is not 0, and of `derivedTerms`. @internal */
  protected createModel(
    spec: DesignSpec,
    coefficients: Coefficients,
    estimator: Estimator,
    lambda: number,
    derivedTerms: ModelTerm[] = [],
  ): Model {
    const { intercept, byClass } = coefficients;
    const terms = [...listModelTerms(spec.terms, coefficients), ...derivedTerms];
    const { response, family, link, event = null, rowCount, trials, theta, classes } = this;
    return new Model({
      format: FORMAT,
      ...{ response, family, link, event, rowCount, estimator, lambda, intercept },
      ...(trials !== undefined && { trials }),
      ...(theta !== undefined && { theta }),
      ...(classes && {
        classes: [...classes],
        classIntercepts: byClass?.map((one) => one.intercept),
      }),
      ...this.estimateBaseline?.(terms),
      ...subsetDesignSpec(spec, terms),
    });
  }

  /** The result as text. */
  abstract summary(): string;

  toJSON(): Record<string, unknown> {
    return toPlainFields(this);
  }
}
