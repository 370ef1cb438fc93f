// The posterior probability of each variable, model and size.

import type { Posterior } from "../../index.ts";
import { plotDimension, plotInclusion } from "../../plot/index.ts";
import { describeMethod, describeRowShortage } from "../../report/posterior.ts";
import { type Child, h, renderColumns, renderHint, renderSection } from "../dom.ts";
import { renderFigure } from "../figure.ts";
import { formatProbability } from "../labels.ts";
import { renderTaskStatus } from "../status.ts";
import { renderModelTable } from "./marks.ts";
import { getColumnWidth, type View } from "./view.ts";

function renderSingularNote(posterior: Posterior): Child {
  const { singularProbability } = posterior;
  const warning = describeRowShortage(posterior);
  // The figures give even a negligible P^S.
  if (singularProbability < 0.005) return undefined;
  return h(
    "p",
    { class: "notice" },
    warning && h("b", {}, `${warning} `),
    ["P", h("sup", {}, "S"), ` is ${formatProbability(singularProbability)}: `],
    "the probability that the true model is too large for these rows to judge. ",
    "The probabilities below hold if it is not.",
  );
}

export const renderPosterior: View = ({ analysis, posterior, availableWidth }) => {
  if (!posterior) return renderTaskStatus(analysis, "posterior");
  const width = getColumnWidth(availableWidth);
  const figures = [
    renderFigure(
      "Probability that each variable matters",
      "inclusion",
      plotInclusion(posterior, { width }),
      renderHint(describeMethod(posterior)),
    ),
    renderFigure(
      "How many variables matter",
      "dimension",
      plotDimension(posterior, { width, height: 220 }),
    ),
  ];
  return [
    renderSingularNote(posterior),
    renderColumns(
      h("div", { class: "stack" }, figures),
      renderSection(
        "The most probable models",
        renderModelTable("Probability", posterior.models, (model) => model.probability),
      ),
    ),
  ];
};
