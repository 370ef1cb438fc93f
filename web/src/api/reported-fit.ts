// What the results that have one model of their own share: its effects, and its fitted rows.

import { loadChunk } from "../common/on-demand.ts";
import {
  createValidator,
  type Validators,
  validateOptions,
  validateString,
} from "../common/validators.ts";
import { getOwnProperty } from "../common/values.ts";
import type { Design } from "../design/design.ts";
import { ProgressMonitor, type RunOptions } from "../engine/progress-monitor.ts";
import { findLevelIndex } from "../family/levels.ts";
import type { Outcomes } from "../report/cases.ts";
import type { Contrast } from "../report/contrasts.ts";
import {
  completeEffects,
  type Effect,
  type EffectContext,
  listContrasts,
  listIntercepts,
  type Uncertainty,
} from "../report/effects.ts";
import type { PartialEffect } from "../report/partial-effect.ts";
import { toLevelColumn } from "../table/column.ts";
import type { Term } from "../terms/terms.ts";
import { Fit } from "./fit.ts";
import { RUN_VALIDATORS } from "./shared-options.ts";

export interface EffectOptions extends RunOptions {
  /** Of the intervals. By default 0.95. */
  level?: number;
}

export interface PartialEffectOptions extends EffectOptions {
  /** For multinomial: the class that is compared with the reference class. By default the first. */
  class?: string;
}

export interface ReportContext extends EffectContext {
  outcomes: Outcomes;
  /** Absent if the result has no valid intervals. */
  computeUncertainties?(contrasts: Contrast[], options: EffectOptions): Promise<Uncertainty[]>;
  /** The intervals at the default level, if they need no job. */
  getDefaultUncertainties?(contrasts: Contrast[]): Uncertainty[];
}

export const DEFAULT_LEVEL = 0.95;
export const validateConfidenceLevel = createValidator(
  "above 0 and at most 0.9999",
  (value) => typeof value === "number" && value > 0 && value <= 0.9999,
);
const VALIDATORS: Validators<EffectOptions> = { ...RUN_VALIDATORS, level: validateConfidenceLevel };

/** The option `reference` may name a class of the response. By default it is the first. */
function findReferenceClass({ classes, options, table }: Design): string | undefined {
  const given = getOwnProperty(options.reference, options.y);
  if (!classes || given === undefined) return classes?.[0];
  const column = { ...toLevelColumn(table.getColumn(options.y)), levels: classes };
  return classes[findLevelIndex(column, given, "reference")];
}

/** The parts of a context that come from the design. They share no array with the caller's data. */
export function describeDesign(
  design: Design,
): Pick<ReportContext, "levels" | "referenceLevels" | "referenceClass" | "outcomes"> {
  const { spec, variables, y, status, strata, classes, rowValues } = design;
  const categorical = variables.filter(({ referenceLevel }) => referenceLevel !== undefined);
  return {
    levels: spec.levels,
    referenceLevels: new Map(categorical.map(({ name, referenceLevel }) => [name, referenceLevel])),
    referenceClass: findReferenceClass(design),
    outcomes: { y: y.slice(), status, strata, classes, rowValues },
  };
}

function checkOptions<Options extends EffectOptions>(
  options: Options,
  validators: Validators<Options>,
): void {
  validateOptions(options, validators);
  new ProgressMonitor(options).throwIfAborted();
}

export abstract class ReportedFit extends Fit {
  /** @internal */
  getReportContext(): ReportContext {
    return (this as unknown as { getState(): { report: ReportContext } }).getState().report;
  }

  /** The rows of `effects()` without intervals. `isListed` filters the terms. @internal */
  listEffects(isListed: (term: Term) => boolean = () => true): Effect[] {
    const { terms, ...fields } = this.getReportContext();
    const context = { ...fields, terms: terms.filter(isListed) };
    return completeEffects(context, listContrasts(context));
  }

  /** @internal */
  listIntercepts(): Effect[] {
    return listIntercepts(this.getReportContext());
  }

  /** One row for each numeric variable, level and interaction term, for a table or a chart. */
  async effects(options: EffectOptions = {}): Promise<Effect[]> {
    checkOptions(options, VALIDATORS);
    const context = this.getReportContext();
    const contrasts = listContrasts(context);
    return completeEffects(
      context,
      contrasts,
      await context.computeUncertainties?.(contrasts, options),
    );
  }

  /** The effect of one source column along its values, with the column's distribution. */
  async partialEffect(
    variable: string,
    options: PartialEffectOptions = {},
  ): Promise<PartialEffect> {
    validateString(variable, "variable");
    checkOptions(options, { ...VALIDATORS, class: validateString });
    const { addIntervals, createPartialEffect } = await loadChunk(
      import("../report/partial-effect.ts"),
    );
    const context = this.getReportContext();
    const { effect, contrasts } = createPartialEffect(context, variable, options.class);
    return addIntervals(effect, await context.computeUncertainties?.(contrasts, options));
  }
}
