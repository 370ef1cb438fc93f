// How each variable of a model acts on the response, as the views state it.
import type { Model } from "../index.ts";
import type { ModelTerm } from "../terms/terms.ts";
import { listSourceColumns } from "../terms/terms.ts";

/** "mixed" for several levels or classes, a curve that turns, or an interaction. */
export type Direction = "positive" | "negative" | "mixed";

export interface Effect {
  direction: Direction;
  /** The terms that read the variable. */
  terms: ModelTerm[];
}

/** The effect of each variable of `model`. */
export function listEffects(model: Model): Map<string, Effect> {
  const effects = new Map<string, Effect>();
  for (const term of model.toJSON().terms) {
    const isMonotonic = !model.classes && (term.type === "numeric" || term.type === "categorical");
    for (const variable of listSourceColumns([term])) {
      const terms = [...(effects.get(variable)?.terms ?? []), term];
      const sign = term.coefficient > 0 ? "positive" : "negative";
      effects.set(variable, {
        direction: isMonotonic && terms.length === 1 ? sign : "mixed",
        terms,
      });
    }
  }
  return effects;
}

/** For each categorical variable of `model`, the levels that have no term, and so a coefficient of 0. */
export function listReferenceLevels(model: Model): Map<string, (string | null)[]> {
  const effects = listEffects(model);
  return new Map(
    model.toJSON().levels.map(({ variable, levels }) => {
      const termLevels = new Set(
        effects
          .get(variable)
          ?.terms.flatMap((term) => (term.type === "categorical" ? [term.level] : [])),
      );
      return [variable, levels.filter((level) => !termLevels.has(level))];
    }),
  );
}
