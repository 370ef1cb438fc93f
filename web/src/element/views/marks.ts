// How directions, probabilities and ranked models are shown.
import { formatList } from "../../common/format.ts";
import { type Child, h } from "../dom.ts";
import type { Direction } from "../effects.ts";
import { formatProbability } from "../labels.ts";
import { renderBar, renderTable } from "../tables.ts";

const MAX_MODEL_COUNT = 10;

const MARKS = {
  positive: { symbol: "▲", label: "positive" },
  negative: { symbol: "▼", label: "negative" },
  mixed: { symbol: "●", label: "no single direction" },
  muted: { symbol: "·", label: "no effect stated" },
};

export function renderDirection(direction: Direction | undefined): HTMLElement {
  const kind = direction ?? "muted";
  const { symbol, label } = MARKS[kind];
  return h("span", { class: `mark ${kind}`, role: "img", "aria-label": label }, symbol);
}

export const renderProbability = (probability: number): Child => [
  renderBar(probability),
  h("span", { class: "percentage" }, formatProbability(probability)),
];

/** The first models of a ranked list, each with a probability or frequency. */
export function renderModelTable<RankedModel extends { variables: string[] }>(
  measure: string,
  models: RankedModel[],
  getProbability: (model: RankedModel) => number,
): HTMLElement {
  return renderTable({
    label: `Models by ${measure.toLowerCase()}`,
    className: "models",
    head: ["Variables", measure],
    items: models.slice(0, MAX_MODEL_COUNT),
    renderRow: (model) => [
      formatList(model.variables) || "none",
      renderProbability(getProbability(model)),
    ],
  });
}
