// One model in full: the size and shape of each effect, and checks of its predictions.
import { formatCount, formatList, formatNumber } from "../../common/format.ts";
import { FAMILIES } from "../../family/families.ts";
import type { Criterion, Selection, Validation } from "../../index.ts";
import {
  plotCalibration,
  plotEffects,
  plotPartialEffect,
  plotResiduals,
  plotRoc,
  plotSurvival,
} from "../../plot/index.ts";
import { CRITERIA, CRITERION_SPECS, getCriterionLabel } from "../../report/criteria.ts";
import { createEffectTable } from "../../report/effect-table.ts";
import { type Choices, renderButton, renderMenuField } from "../controls.ts";
import { type Child, h, renderHint, renderSection, renderToolbar } from "../dom.ts";
import { renderFigure } from "../figure.ts";
import { formatProbability } from "../labels.ts";
import { adaptMessage } from "../messages.ts";
import type { EffectReport } from "../state/effect-report.ts";
import { setOptions } from "../state/state.ts";
import { renderTaskStatus } from "../status.ts";
import { renderTable } from "../tables.ts";
import { renderMetricTable, renderValidationStatus } from "./performance.ts";
import { COLUMN_SPACING, type FittedViewContext, type View } from "./view.ts";

/** explorer.css has the same number. */
const MIN_TILE_WIDTH = 280;

/** The width of each figure in a grid of class "tiles". */
function getTileWidth(availableWidth: number): number {
  const count = Math.max(
    1,
    Math.floor((availableWidth + COLUMN_SPACING) / (MIN_TILE_WIDTH + COLUMN_SPACING)),
  );
  return Math.floor((availableWidth + COLUMN_SPACING) / count) - COLUMN_SPACING;
}

const renderTiles = (tiles: Child): HTMLElement => h("div", { class: "tiles" }, tiles);

function describeModel({ state: { shownCriterion }, effects }: FittedViewContext): string {
  if (!shownCriterion)
    return "The average over all models, weighted by their probabilities, as in the answer. Its intervals allow for the choice of variables, so one can end at exactly no effect.";
  const isRefit = effects?.source.model().estimator === "refit";
  return `The one model that ${getCriterionLabel(shownCriterion)} chose, ${isRefit ? "refitted with no penalty" : "shrunk by the penalty"}. It can differ from the answer, which averages over models. It has no intervals, because the choice would invalidate them.`;
}

function renderModelChoice(context: FittedViewContext): Child {
  const { analysis, state, fit } = context;
  const { shownCriterion: criterion } = state;
  const choices: Choices<Criterion | undefined> = CRITERIA.filter(
    (name) => fit.criteria.includes(name) || CRITERION_SPECS[name].requires === "cv",
  ).map((name) => [name, `chosen by ${getCriterionLabel(name)}`]);
  return h(
    "div",
    { class: "section" },
    renderToolbar(
      renderMenuField(
        "Model",
        [[undefined, "average over models"], ...choices],
        criterion,
        (shownCriterion) => analysis.edit((current) => ({ ...current, shownCriterion })),
      ),
      criterion &&
        criterion !== fit.criterion &&
        renderButton("Predict with this model", () =>
          analysis.edit((current) => setOptions(current, { criterion })),
        ),
    ),
    renderHint(describeModel(context)),
  );
}

function renderEffectTable(
  { source, effects, omittedCount }: EffectReport,
  isPrinted?: boolean,
): Child {
  const { head, rows } = createEffectTable(effects);
  const hasProbabilities = "regularInclusion" in source;
  const variables = new Set(source.variables);
  const intercepts = source
    .listIntercepts()
    .map(
      ({ class: name, estimate }) =>
        `${formatNumber(estimate)}${name === undefined ? "" : ` for ${name}`}`,
    );
  return renderSection(
    "Table of effects",
    renderTable({
      label: "Effects",
      head: [
        head[0] || "term",
        ...head.slice(1).map((title) => title || "step"),
        ...(hasProbabilities ? ["probability"] : []),
      ],
      items: effects,
      pagination: isPrinted ? { visibleRowCount: Infinity } : undefined,
      renderRow: ({ variable, inclusion = 1 }, i) => [
        ...rows[i],
        ...(hasProbabilities
          ? [inclusion === 1 && !variables.has(variable) ? "forced" : formatProbability(inclusion)]
          : []),
      ],
    }),
    renderHint(
      "A coefficient is per 1 of its column, or against the reference level.",
      intercepts.length > 0 && ` The intercept is ${formatList(intercepts)}.`,
      omittedCount > 0 &&
        ` Not shown: ${formatCount(omittedCount, "variable")} with a probability below 10%.`,
    ),
  );
}

function renderEffectReport(
  report: EffectReport,
  { availableWidth, isPrinted }: FittedViewContext,
): Child {
  const { effects, partialEffects } = report;
  if (effects.length === 0) return renderHint("This model has no variable with a clear effect.");
  const width = getTileWidth(availableWidth);
  return [
    renderFigure(
      "The size of each effect",
      "effects",
      plotEffects(effects, { width: availableWidth }),
    ),
    renderEffectTable(report, isPrinted),
    partialEffects.length > 0 &&
      renderTiles(
        partialEffects.map((effect) =>
          renderFigure(
            effect.class === undefined
              ? effect.variable
              : `${effect.variable}, for ${effect.class}`,
            `effect of ${effect.variable}`,
            plotPartialEffect(effect, { width }),
          ),
        ),
      ),
  ];
}

/** The figures that suit the family. */
function renderChecks(
  result: Validation | Selection,
  availableWidth: number,
  table?: Child,
): HTMLElement {
  const options = { width: getTileWidth(availableWidth) };
  const { metrics } = FAMILIES[result.family];
  const hasClasses = metrics.includes("accuracy");
  return renderTiles([
    table,
    metrics.includes("concordance") &&
      renderFigure("Survival", "survival", plotSurvival(result, options)),
    renderFigure("Calibration", "calibration", plotCalibration(result, options)),
    hasClasses
      ? renderFigure("ROC curve", "ROC", plotRoc(result, options))
      : renderFigure("Residuals", "residuals", plotResiduals(result, options)),
  ]);
}

function renderPredictionChecks(context: FittedViewContext): Child {
  const { state, fit, effects, validation, availableWidth } = context;
  const { shownCriterion = fit.criterion } = state;
  const title = `How well the model chosen by ${getCriterionLabel(shownCriterion)} predicts`;
  if (shownCriterion !== fit.criterion)
    return (
      effects && renderSection(title, renderChecks(effects.source as Selection, availableWidth))
    );
  if (!validation) return renderSection(title, renderValidationStatus(context));
  const fitMessages = new Set(fit.diagnostics.map(({ message }) => message));
  return renderSection(
    title,
    validation.diagnostics.map(
      ({ message }) => !fitMessages.has(message) && renderHint(adaptMessage(message)),
    ),
    renderChecks(validation, availableWidth, renderMetricTable(validation)),
  );
}

export const renderEffects: View = (context) => {
  const { analysis, effects, state } = context;
  return [
    renderModelChoice(context),
    effects
      ? renderEffectReport(effects, context)
      : (renderTaskStatus(analysis, "effects") ??
        (!state.shownCriterion && renderTaskStatus(analysis, "posterior"))),
    renderPredictionChecks(context),
  ];
};
