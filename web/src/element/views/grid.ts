// Which variables each criterion keeps.
import { getOwnProperty } from "../../common/values.ts";
import { CRITERION_SPECS, getCriterionLabel } from "../../report/criteria.ts";
import { createCriteriaGrid } from "../../report/selection.ts";
import { formatLevel } from "../../terms/categorical.ts";
import { type Child, h, renderHint, renderSection } from "../dom.ts";
import { type Effect, listEffects } from "../effects.ts";
import { renderTable, renderTag } from "../tables.ts";
import { renderDirection, renderProbability } from "./marks.ts";
import type { View } from "./view.ts";

/** The level that a direction refers to, for a categorical variable that has a single term. */
function getLevel(effect: Effect | undefined): string | undefined {
  const term = effect?.direction === "mixed" ? undefined : effect?.terms[0];
  return term?.type === "categorical" ? formatLevel(term.level) : undefined;
}

export const renderGrid: View = ({ fit, posterior, state }) => {
  const { selections, shownVariables, omissionNote } = createCriteriaGrid(fit);
  const effectsByCriterion = fit.criteria.map((criterion) => listEffects(fit.model(criterion)));
  const countSelections = (name: string): number =>
    selections.filter((set) => set.has(name)).length;
  const renderRow = (name: string): Child[] => {
    const effects = effectsByCriterion.map((byVariable) => byVariable.get(name));
    const levels = new Set(effects.flatMap((effect) => getLevel(effect) ?? []));
    // A level that all the marks share is named once, in the row's header.
    const commonLevel =
      levels.size === 1 &&
      !effects.some((effect) => effect?.direction === "mixed") &&
      [...levels][0];
    const renderLevel = (level?: string | false): Child => level && h("small", {}, level);
    const probability = getOwnProperty(posterior?.regularInclusion, name);
    return [
      [
        name,
        state.roles.force?.includes(name) && [" ", renderTag("forced")],
        renderLevel(commonLevel),
      ],
      ...effects.map((effect) => [
        renderDirection(effect?.direction),
        !commonLevel && renderLevel(getLevel(effect)),
      ]),
      ...(posterior ? [probability !== undefined && renderProbability(probability)] : []),
    ];
  };
  const titles = fit.criteria.map((criterion, i) => [
    h("span", {}, getCriterionLabel(criterion)),
    h("small", {}, h("span", { class: "wide-only" }, "keeps "), String(selections[i].size)),
  ]);
  const glossary = fit.criteria.map((criterion) => {
    const { label, description } = CRITERION_SPECS[criterion];
    return h("li", {}, h("b", {}, label), ` ${description}`);
  });
  return renderSection(
    "Which variables each criterion keeps",
    renderHint(
      "Each criterion picks one model, so it can differ from the answer, which averages over all models.",
      !state.options.classical &&
        " Only the Bayes factor and the probabilities look for curves and discount unreliable evidence.",
    ),
    renderTable({
      label: "Variables by criteria",
      className: "grid",
      head: ["Variable", ...titles, ...(posterior ? [h("span", {}, "Probability")] : [])],
      items: shownVariables.toSorted((a, b) => countSelections(b) - countSelections(a)),
      renderRow,
    }),
    renderHint(
      "▲ raises the response, ▼ lowers it, ● has no single direction. A named level is compared with the other levels. ",
      omissionNote,
    ),
    h("ul", { class: "glossary" }, glossary),
  );
};
