// Saves the report, the tables, the model, the settings, and the script that repeats the analysis.
import { renderButton, renderFilePicker } from "../controls.ts";
import { type Child, h, renderColumns, renderHint, renderSection, renderToolbar } from "../dom.ts";
import { saveCSV, saveFile } from "../download.ts";
import { EXPORT_TABLES, type ExportTable } from "../export-tables.ts";
import { createReport } from "../report.ts";
import { formatSettings } from "../saved-files.ts";
import { createScript, getDataFile } from "../script.ts";
import type { Snapshot } from "../state/stages.ts";
import { renderTaskProgress } from "../status.ts";
import type { View, ViewContext } from "./view.ts";

const REPORT_STAGES = ["posterior", "effects", "validation"] as const;

function saveTable({ label, createRows }: ExportTable, snapshot: Snapshot): void {
  const rows = createRows(snapshot);
  if (rows) saveCSV(label.toLowerCase().replaceAll(" ", "-"), rows);
}

function saveModel({ fit }: Snapshot): void {
  if (fit) saveFile("model.json", JSON.stringify(fit.model(), null, 2), "application/json");
}

function saveScript(snapshot: Snapshot): void {
  const script = createScript(snapshot);
  if (script) saveFile("analysis.mjs", script, "text/javascript");
}

function saveData(snapshot: Snapshot): void {
  const { name, createContent } = getDataFile(snapshot);
  if (snapshot.table) saveFile(name, createContent(), "application/octet-stream");
}

function saveSettings({ state, table }: Snapshot): void {
  if (table) saveFile("settings.json", formatSettings(table, state), "application/json");
}

function saveReport(context: ViewContext): void {
  const { snapshot } = context.analysis;
  const { table, fit } = snapshot;
  if (table && fit)
    saveFile("report.html", createReport({ ...context, ...snapshot, table, fit }), "text/html");
}

/** A report waits for the results that are being computed, unless the user cancels them. */
function renderReportButton(context: ViewContext): Child {
  const pendingStage = REPORT_STAGES.find((stage) => context.tasks[stage]?.status === "running");
  return [
    renderButton("Save the report", () => saveReport(context), {
      class: "primary",
      disabled: pendingStage !== undefined,
    }),
    pendingStage && renderTaskProgress(context.analysis, pendingStage),
  ];
}

export const renderExports: View = (context) => {
  const { analysis } = context;
  const tableButtons = EXPORT_TABLES.filter(({ isAvailable }) => isAvailable(context)).map(
    (table) => renderButton(table.label, () => saveTable(table, analysis.snapshot)),
  );
  return [
    renderSection(
      "The report",
      renderHint(
        "One HTML file to print or send, with the answer, figures, tables, decisions and script.",
      ),
      renderReportButton(context),
    ),
    renderSection(
      "Tables, as CSV",
      renderToolbar(tableButtons),
      renderHint("Each figure has its own SVG and PNG buttons."),
    ),
    renderColumns(
      renderSection(
        "The model",
        renderHint(
          "Open it here to predict, or load it in a program with loadModel, from riata/model.",
        ),
        renderButton("Save the model as JSON", () => saveModel(analysis.snapshot)),
      ),
      renderSection(
        "The settings",
        renderHint(
          "The roles and options, to apply to this file or to another with the same columns.",
        ),
        renderToolbar(
          renderButton("Save the settings", () => saveSettings(analysis.snapshot)),
          renderFilePicker("Open saved settings", context.openFile, ".json"),
        ),
      ),
    ),
    renderSection(
      "JavaScript that repeats this analysis",
      h("pre", {}, createScript(context)),
      renderToolbar(
        renderButton("Save the script", () => saveScript(analysis.snapshot)),
        renderButton("Save the data", () => saveData(analysis.snapshot)),
      ),
      renderHint(`Run the script in the directory that holds ${getDataFile(context).name}.`),
    ),
  ];
};
