// Cross-validation and the bootstrap, which run on request.
import { plotCrossValidation, plotDraws, plotFrequencies } from "../../plot/index.ts";
import { getCriterionLabel } from "../../report/criteria.ts";
import { renderButton } from "../controls.ts";
import { type Child, h, renderColumns, renderHint, renderSection } from "../dom.ts";
import { renderFigure } from "../figure.ts";
import type { Analysis } from "../state/analysis.ts";
import type { StageName } from "../state/stages.ts";
import { renderTaskStatus } from "../status.ts";
import { renderModelTable } from "./marks.ts";
import { getColumnWidth, type View } from "./view.ts";

const renderStageStarter = (analysis: Analysis, stage: StageName, label: string): Child =>
  renderTaskStatus(analysis, stage) ??
  renderButton(label, () => analysis.startStage(stage), { class: "primary", "data-key": stage });

export const renderCrossValidation: View = ({ analysis, fit, availableWidth }) => {
  const title = "How well does each model predict?";
  if (fit.cv) {
    const note = renderHint(
      "Lower is better. The other views list CV min and CV 1 s.e. among the criteria.",
    );
    const svg = plotCrossValidation(fit, { width: getColumnWidth(availableWidth) });
    return renderFigure(title, "cross-validation", svg, note);
  }
  return renderSection(
    title,
    renderHint("Cross-validation holds out a tenth of the rows at a time, and predicts them."),
    renderStageStarter(analysis, "crossValidation", "Cross-validate"),
  );
};

export const renderBootstrap: View = ({ analysis, bootstrap, fit, availableWidth }) => {
  const title = "Would another sample choose the same?";
  if (!bootstrap) {
    return renderSection(
      title,
      renderHint("The bootstrap repeats the whole selection on 200 resamples of the rows."),
      renderStageStarter(analysis, "bootstrap", "Run the bootstrap"),
    );
  }
  const width = getColumnWidth(availableWidth);
  const criterion = bootstrap.criteria.includes(fit.criterion)
    ? fit.criterion
    : bootstrap.selection.criterion;
  const note = renderHint(
    "A frequency is not the answer's probability. Resamples repeat rows, so they keep weak variables more often.",
  );
  return h(
    "div",
    { class: "stack" },
    renderFigure(title, "stability", plotFrequencies(bootstrap, { width, criterion }), note),
    renderFigure(
      "Coefficients across resamples",
      "draws",
      plotDraws(bootstrap, { width, criterion }),
    ),
    renderSection(
      `The models that ${getCriterionLabel(criterion)} chose most often`,
      renderModelTable("Frequency", bootstrap.models[criterion] ?? [], (model) => model.frequency),
    ),
  );
};

export const renderStability: View = (context) =>
  renderColumns(renderCrossValidation(context), renderBootstrap(context));
