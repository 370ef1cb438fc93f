// The coefficient paths and the criteria's curves, with the coefficients at the cursor.
import { max } from "d3-array";
import { formatCount, formatList, formatNumber } from "../../common/format.ts";
import type { Model, Selection } from "../../index.ts";
import { plotPath, plotScores } from "../../plot/index.ts";
import { getCriterionLabel } from "../../report/criteria.ts";
import { renderButton } from "../controls.ts";
import { type Child, h, renderHint, renderToolbar, replaceContent } from "../dom.ts";
import { renderFigureHead } from "../figure.ts";
import { createPagination, renderBar, renderTable } from "../tables.ts";
import { createCursor } from "./cursor.ts";
import { COLUMN_SPACING, type View, WIDE_BREAKPOINT } from "./view.ts";

const READOUT_WIDTH = 320;
/** With more terms than this, the readout omits those that are zero. */
const MAX_TERMS_WITH_ZEROS = 16;

/** Explains why the refitted model of the Bayes factor differs from the path at its λ. */
function renderRefitNote({ climb }: Selection): HTMLElement {
  const changes = Object.entries(climb ?? {}).flatMap(([verb, terms]) =>
    terms.length > 0 ? `${verb} ${formatList(terms)}` : [],
  );
  const search = changes.length > 0 ? `${changes.join(", ")} and ` : "";
  return renderHint(
    `The penalty shrinks the lasso's coefficients. The Bayes factor started from this λ, then ${search}refitted with no penalty.`,
  );
}

/** Returns a function that renders the coefficients at a λ, in the order in which the terms enter. */
function createReadoutRenderer(fit: Selection): (lambda: number) => Child {
  const { path, terms, events } = fit;
  const scales = new Map(terms.map((name, j) => [name, path.scale[j]]));
  const lastCoefficients = path.interpolate(path.lambda[path.lambda.length - 1]).slopes;
  const maxStrength = max(lastCoefficients, (value, j) => Math.abs(value) * path.scale[j]) ?? 0;
  const orderedTerms = [...new Set([...events.map(({ term }) => term), ...terms])];
  const refit = fit.criteria
    .map((name) => fit.model(name))
    .find((model) => model.estimator === "refit");
  const toMap = (model?: Model) => new Map(Object.entries(model?.coefficients ?? {}));
  const renderValue = (value = 0): Child =>
    h("span", { class: value ? "" : "muted" }, formatNumber(value, 3));
  const pagination = createPagination();
  return (lambda) => {
    const values = toMap(fit.model({ lambda }));
    const isAtRefit = lambda === refit?.lambda;
    const refitValues = toMap(isAtRefit ? refit : undefined);
    const heading = `λ = ${formatNumber(lambda, 3)} keeps ${values.size} of ${formatCount(terms.length, "term")}`;
    const table = renderTable({
      label: "Coefficients at the cursor",
      head: ["Term", "Strength", ...(isAtRefit ? ["Lasso", "Refitted"] : ["Coefficient"])],
      pagination,
      // A refitted model can hold terms that are not on the path.
      items: [...new Set([...orderedTerms, ...refitValues.keys()])].filter(
        (name) => terms.length <= MAX_TERMS_WITH_ZEROS || values.has(name) || refitValues.has(name),
      ),
      renderRow: (name) => [
        name,
        renderBar(((values.get(name) ?? 0) * (scales.get(name) ?? 0)) / maxStrength || 0, true),
        renderValue(values.get(name)),
        ...(isAtRefit ? [renderValue(refitValues.get(name))] : []),
      ],
    });
    return [
      h("div", { class: "head" }, h("h3", {}, heading)),
      table,
      path.classCount !== undefined &&
        renderHint(
          "Each value is the norm of a term's coefficients over the classes, so it has no sign.",
        ),
      isAtRefit && renderRefitNote(fit),
    ];
  };
}

export const renderPath: View = ({ analysis, fit, availableWidth, cursor: binding }) => {
  if (fit.path.lambda.length < 2)
    return renderHint("No candidate can enter, so there is no path to draw.");
  const isWide = availableWidth >= WIDE_BREAKPOINT;
  const width = isWide ? availableWidth - READOUT_WIDTH - COLUMN_SPACING : availableWidth;
  const figureOptions = { width, cursor: fit.path.lambda[0] };
  const pathFigure = plotPath(fit, { ...figureOptions, height: isWide ? 380 : 320 });
  const scoresFigure = plotScores(fit, figureOptions);
  const renderReadout = createReadoutRenderer(fit);
  const readout = h("div", { class: "coefficients" });
  const choices = fit.criteria.map((criterion) => {
    const { lambda } = fit.model(criterion);
    return {
      lambda,
      button: renderButton(getCriterionLabel(criterion), () => cursor.moveTo(lambda)),
    };
  });
  const cursor = createCursor(fit, width, (lambda) => {
    const scrollTop = readout.querySelector(".scroller")?.scrollTop ?? 0;
    replaceContent(readout, renderReadout(lambda));
    readout.querySelector(".scroller")?.scrollTo(0, scrollTop);
    for (const choice of choices)
      choice.button.classList.toggle("current", choice.lambda === lambda);
    binding.onMove(lambda);
  });
  const toolbar = renderToolbar(choices.map(({ button }) => button));
  toolbar.addEventListener("keydown", cursor.handleKey);
  // The readout's height varies with λ, so no figure is laid out below it.
  const view = h(
    "div",
    { class: "path" },
    h(
      "div",
      { class: "section" },
      renderFigureHead("Coefficients as the penalty relaxes", "path", pathFigure),
      cursor.attachTo(pathFigure),
      renderHint(
        "Drag the cursor, or use the arrow keys. The further right, the more terms enter. Entering early is no evidence: the probabilities are.",
      ),
      renderFigureHead("Each criterion picks its lowest point", "criteria", scoresFigure),
      cursor.attachTo(scoresFigure),
    ),
    h(
      "div",
      { class: "section readout" },
      h("div", { class: "head" }, h("h3", {}, "Go to the λ chosen by")),
      toolbar,
      readout,
    ),
  );
  binding.moveTo = cursor.moveTo;
  cursor.moveTo(analysis.cursorLambda ?? fit.model().lambda);
  return view;
};
