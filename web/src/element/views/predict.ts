// Predictions for a file of new rows.
import { formatCount, formatList, formatNumber } from "../../common/format.ts";
import type { Model } from "../../index.ts";
import { getCriterionLabel } from "../../report/criteria.ts";
import { renderButton, renderFilePicker, renderTextField } from "../controls.ts";
import { type Child, h, renderHint, renderSection, renderToolbar } from "../dom.ts";
import { saveCSV } from "../download.ts";
import { isSavedFile } from "../saved-files.ts";
import type { Analysis } from "../state/analysis.ts";
import {
  appendPredictions,
  describeSubstitutions,
  listDefaultTimes,
  type Prediction,
  SUBSTITUTION_HEADING,
} from "../state/prediction.ts";
import { type ExplorerState, mergeReadOptions, type ReadSettings } from "../state/state.ts";
import { renderTaskStatus } from "../status.ts";
import { renderTable } from "../tables.ts";
import { renderReadDetails } from "./read-options.ts";
import type { BaseContext } from "./view.ts";

const MAX_PREVIEW_COLUMNS = 6;
/** A file with any other delimiter is saved with commas. */
const SAVED_DELIMITERS = [",", ";", "\t", "|"];

function savePredictions({ snapshot: { prediction } }: Analysis): void {
  if (!prediction) return;
  const delimiter = SAVED_DELIMITERS.find((other) => other === prediction.source.delimiter);
  saveCSV("predictions", appendPredictions(prediction), delimiter);
}

function listRequiredColumns(model: Model): string[] {
  const { offset, exposure, baseline } = model.toJSON();
  const strata = baseline?.strataColumns.map(({ name }) => name) ?? [];
  return [
    ...model.variables,
    ...strata,
    ...[offset, exposure].flatMap((spec) => spec?.column ?? []),
  ];
}

function renderPreview(prediction: Prediction, fileName: string): Child {
  const { table, source, model, columns, issuesByRow } = prediction;
  const columnNames = listRequiredColumns(model).slice(0, MAX_PREVIEW_COLUMNS);
  const columnIndices = columnNames.map((name) => table.columnNames.indexOf(name));
  const hasIssues = issuesByRow.size > 0;
  return [
    renderHint(`${formatCount(table.rowCount, "prediction")} for ${fileName}`),
    hasIssues &&
      h(
        "p",
        { class: "notice" },
        `In ${formatCount(issuesByRow.size, "row")}, the mean of the fitted rows replaces a cell that is missing or invalid. The column “${SUBSTITUTION_HEADING}” names each one.`,
      ),
    renderTable({
      label: "Predictions",
      className: "predictions",
      head: [
        "Row",
        ...columns.map(({ heading }) => heading),
        ...(hasIssues ? [SUBSTITUTION_HEADING] : []),
        ...columnNames,
      ],
      items: Array.from(source.rowIndices),
      renderRow: (recordIndex, row) => [
        String(row + 1),
        ...columns.map(({ values: { [row]: value } }) =>
          typeof value === "number" ? formatNumber(value, 3) : (value ?? ""),
        ),
        ...(hasIssues
          ? [h("span", { class: "negative" }, describeSubstitutions(prediction, row))]
          : []),
        ...columnIndices.map((j) => String(source.rows[recordIndex][j] ?? "")),
      ],
    }),
  ];
}

function describeModel({ state: { openedModel }, fit }: BaseContext): string | undefined {
  if (openedModel) {
    const { name, model } = openedModel;
    return `This uses the saved model ${name}, of ${model.response} on ${formatCount(model.rowCount, "row")}, and not the analysis on this page.`;
  }
  return (
    fit &&
    `This uses the one model chosen by ${getCriterionLabel(fit.criterion)}, which the view Effects shows in full.`
  );
}

export function renderPredictions(context: BaseContext): Child {
  const { analysis, state, fit, prediction, tasks, openFile } = context;
  const { predictionInput: input, openedModel } = state;
  const model = openedModel?.model ?? fit?.model();
  const requiredColumns = model && formatList(listRequiredColumns(model));
  const changeState = (changes: Partial<ExplorerState>): void =>
    analysis.setUserState({ ...analysis.state, ...changes });
  const changeReadOptions = (changes: ReadSettings): void => {
    const { predictionInput } = analysis.state;
    changeState({ predictionInput: predictionInput && mergeReadOptions(predictionInput, changes) });
  };
  return renderSection(
    "Predict for new rows",
    renderHint(
      describeModel(context),
      requiredColumns && ` The file needs these columns: ${requiredColumns}.`,
    ),
    renderToolbar(
      renderFilePicker("Choose a file of new rows", (file) =>
        isSavedFile(file) ? openFile(file) : analysis.setPredictionFile(file),
      ),
      prediction && renderButton("Save predictions", () => savePredictions(analysis)),
      openedModel
        ? renderButton("Close the saved model", () => changeState({ openedModel: undefined }))
        : renderFilePicker("Open a saved model", openFile, ".json"),
    ),
    model?.toJSON().baseline &&
      renderToolbar(
        renderTextField(
          "Survival at the times",
          state.survivalTimes?.join("; "),
          (text) => changeState({ survivalTimes: text?.match(/\d*\.?\d+/g)?.map(Number) }),
          { placeholder: listDefaultTimes(model).join("; ") },
        ),
      ),
    renderTaskStatus(analysis, "prediction"),
    input &&
      (prediction || tasks.prediction?.error) &&
      renderReadDetails(input, prediction?.table, changeReadOptions),
    input && prediction && renderPreview(prediction, input.source.name),
  );
}
