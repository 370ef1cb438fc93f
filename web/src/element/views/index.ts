// The views that the attribute `views` can name.
import { RiataError } from "../../common/errors.ts";
import { quote, suggestName } from "../../common/format.ts";
import type { Child } from "../dom.ts";
import type { Snapshot, StageName } from "../state/stages.ts";
import { renderAnswer } from "./answer.ts";
import { renderChosenModel } from "./chosen-model.ts";
import { findTimeColumn, renderColumnRoles } from "./columns.ts";
import { renderDecisions } from "./decisions.ts";
import { renderEffects } from "./effects.ts";
import { renderExports } from "./export.ts";
import { renderGrid } from "./grid.ts";
import { renderKnots } from "./knots.ts";
import { renderOptions } from "./options.ts";
import { renderPath } from "./path.ts";
import { renderPerformance } from "./performance.ts";
import { renderPosterior } from "./posterior.ts";
import { renderPredictions } from "./predict.ts";
import { renderReadSection } from "./read-options.ts";
import { renderStability } from "./stability.ts";
import type { BaseContext, View, ViewContext } from "./view.ts";

export interface Panel {
  title: string;
  render(context: ViewContext): Child;
  renderWithoutTable?(context: BaseContext): Child;
  /** The stages that it shows. It is rendered again when one of them changes. */
  stages: StageName[];
  /** Further values on which it depends. */
  listDependencies?(snapshot: Snapshot): unknown[];
  /** Whether it is rendered again when the width changes. */
  hasFigures?: boolean;
}

function createFittedPanel(title: string, view: View, stages: StageName[]): Panel {
  return {
    title,
    render: (context) => context.fit && view({ ...context, fit: context.fit }),
    stages: ["selection", "crossValidation", ...stages],
  };
}

export const ANSWER_PANELS = {
  words: createFittedPanel("Answer", renderAnswer, ["posterior"]),
  performance: createFittedPanel("Performance", renderPerformance, ["validation"]),
  decisions: { title: "Decisions", render: renderDecisions, stages: ["selection", "posterior"] },
} satisfies Record<string, Panel>;

export const TAB_PANELS: Record<string, Panel> = {
  path: { ...createFittedPanel("Path", renderPath, []), hasFigures: true },
  effects: {
    ...createFittedPanel("Effects", renderEffects, ["posterior", "effects", "validation"]),
    hasFigures: true,
  },
  grid: createFittedPanel(
    "Criteria",
    (context) => [renderGrid(context), renderChosenModel(context)],
    ["posterior"],
  ),
  posterior: {
    ...createFittedPanel("Probabilities", renderPosterior, ["posterior"]),
    hasFigures: true,
  },
  knots: createFittedPanel("Knots", renderKnots, []),
  stability: {
    ...createFittedPanel("Stability", renderStability, ["bootstrap"]),
    hasFigures: true,
  },
  predict: {
    title: "Predict",
    render: renderPredictions,
    renderWithoutTable: (context) => context.state.openedModel && renderPredictions(context),
    stages: ["selection", "prediction"],
  },
  data: {
    title: "Data & options",
    render: (context) => [
      renderOptions(context),
      renderReadSection(context),
      renderColumnRoles(context),
    ],
    stages: [],
    listDependencies: ({ fit }) => [findTimeColumn(fit)],
  },
  export: createFittedPanel("Export", renderExports, [
    "posterior",
    "effects",
    "validation",
    "bootstrap",
  ]),
};

const VIEW_NAMES = ["source", "answer", ...Object.keys(TAB_PANELS)];

/** The views that the attribute names, by default all, and an error for the first unknown name. */
export function parseViews(attribute: unknown): { names: string[]; error?: Error } {
  const givenNames = String(attribute ?? "").match(/[^\s,]+/g) ?? VIEW_NAMES;
  const unknownName = givenNames.find((name) => !VIEW_NAMES.includes(name));
  const names = [...new Set(givenNames)].filter((name) => VIEW_NAMES.includes(name));
  if (unknownName === undefined) return { names };
  const message = `The attribute views has no view ${quote(unknownName)}. ${suggestName(unknownName, VIEW_NAMES)}`;
  return { names, error: new RiataError("INVALID_OPTION", message) };
}
