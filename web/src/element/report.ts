// The analysis as one HTML file. It is serialized from the views' DOM, so user data stay text.
import { formatCount } from "../common/format.ts";
import { plotPath } from "../plot/index.ts";
import { type Child, h, renderColumns, renderHint } from "./dom.ts";
import explorerStyles from "./explorer.css?inline";
import { renderFigure } from "./figure.ts";
import reportStyles from "./report.css?inline";
import { createScript, getDataFile } from "./script.ts";
import { renderAnswer } from "./views/answer.ts";
import { renderChosenModel } from "./views/chosen-model.ts";
import { renderDecisions } from "./views/decisions.ts";
import { renderEffects } from "./views/effects.ts";
import { renderGrid } from "./views/grid.ts";
import { renderPerformance } from "./views/performance.ts";
import { renderPosterior } from "./views/posterior.ts";
import { renderBootstrap, renderCrossValidation } from "./views/stability.ts";
import type { FittedViewContext } from "./views/view.ts";

/** The content width of report.css. */
const REPORT_WIDTH = 760;
const CONTROL_SELECTOR = "button, select, input, label, progress, [hidden]";
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const renderChapter = (title: string, ...parts: Child[]): Child => [h("h2", {}, title), parts];

function renderBody(context: FittedViewContext, title: string): HTMLElement {
  const { state, table, fit, posterior, bootstrap } = context;
  const date = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  const size = `${formatCount(table.rowCount, "row")} × ${formatCount(table.columnNames.length, "column")}`;
  const parts = [
    h(
      "header",
      {},
      h("h1", {}, title),
      renderHint(`${state.input?.source.name}, ${size}. Analyzed with riata on ${date}.`),
    ),
    h(
      "div",
      { class: "answer" },
      h("div", { class: "words" }, renderAnswer(context)),
      h("div", { class: "performance" }, renderPerformance(context)),
      h("div", { class: "decisions" }, renderDecisions(context)),
    ),
    renderChapter("Effects", renderEffects(context)),
    posterior && renderChapter("Probabilities", renderPosterior(context)),
    renderChapter(
      "Criteria",
      renderGrid(context),
      renderChosenModel(context),
      fit.path.lambda.length > 1 &&
        renderFigure(
          "Coefficients as the penalty relaxes",
          "path",
          plotPath(fit, { width: REPORT_WIDTH }),
        ),
    ),
    (fit.cv || bootstrap) &&
      renderChapter(
        "Stability",
        renderColumns(
          fit.cv && renderCrossValidation(context),
          bootstrap && renderBootstrap(context),
        ),
      ),
    renderChapter(
      "The script that repeats this analysis",
      h(
        "div",
        { class: "section" },
        renderHint(`Run it with Node, in the directory that holds ${getDataFile(context).name}.`),
        h("pre", {}, createScript(context)),
      ),
    ),
  ];
  const main = h("main", { class: "frame stack" }, parts);
  for (const control of main.querySelectorAll(CONTROL_SELECTOR)) control.remove();
  return h("body", { class: "root" }, main);
}

export function createReport(context: FittedViewContext): string {
  const title = `What matters for ${context.fit.response}`;
  const body = renderBody({ ...context, availableWidth: REPORT_WIDTH, isPrinted: true }, title);
  return [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    h("title", {}, title).outerHTML,
    `<style>${explorerStyles.replace(":host", ":root")}${reportStyles}</style></head>`,
    body.outerHTML,
    "</html>\n",
  ].join("\n");
}
