// The table's name and size, its response, Undo, and the file picker.
import { formatCount } from "../../common/format.ts";
import { renderButton, renderFilePicker, renderMenuField, toChoices } from "../controls.ts";
import { type Child, h, renderHint } from "../dom.ts";
import { CONTROL_LABELS } from "../labels.ts";
import type { Analysis } from "../state/analysis.ts";
import { assignRole, getResponse } from "../state/roles.ts";

function renderUndoButton(analysis: Analysis): Child {
  const previousSource = analysis.previousState?.input?.source;
  if (!previousSource) return undefined;
  const isSameSource = previousSource === analysis.state.input?.source;
  const label = isSameSource ? "Undo" : `Undo: back to ${previousSource.name}`;
  return renderButton(label, () => analysis.undo(), { "data-key": "undo" });
}

export function renderSourceBar(analysis: Analysis, openFile: (file: File) => void): Child {
  const { state, table } = analysis.snapshot;
  const picker = h(
    "div",
    { class: "picker" },
    renderHint("Drop or paste CSV, TSV or xlsx. It stays on this device."),
    renderFilePicker("Open your file", openFile),
  );
  if (!state.input) return h("div", { class: "source empty" }, picker);
  const size =
    table &&
    `${formatCount(table.rowCount, "row")} × ${formatCount(table.columnNames.length, "column")}`;
  const responseMenu =
    table &&
    renderMenuField(
      CONTROL_LABELS.y,
      toChoices(table.columnNames),
      getResponse(table, state),
      (y) => analysis.edit((...current) => assignRole(...current, y, "y")),
    );
  return h(
    "div",
    { class: "source" },
    h("div", { class: "name" }, h("b", {}, state.input.source.name), size && renderHint(size)),
    responseMenu,
    renderUndoButton(analysis),
    picker,
  );
}
