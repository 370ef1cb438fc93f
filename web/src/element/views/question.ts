// Asks how to read a column that has two readings, with a preview of both.

import { RiataError } from "../../index.ts";
import { getCellText } from "../../table/column-builder.ts";
import { type DateOrder, parseDate } from "../../table/date-text.ts";
import { parseNumberText, selectValue } from "../../table/number-text.ts";
import { renderButton } from "../controls.ts";
import { type Child, h, renderToolbar } from "../dom.ts";
import type { Analysis } from "../state/analysis.ts";
import { isFileContent } from "../state/source.ts";
import type { Snapshot } from "../state/stages.ts";
import { type ReadSettings, setReadOptions } from "../state/state.ts";
import { renderTable } from "../tables.ts";

const PREVIEW_CELL_COUNT = 4;
const MILLISECONDS_PER_DAY = 86_400_000;

interface Reading {
  label: string;
  changes: ReadSettings;
  /** Empty if the cell has no value under this reading. */
  formatCell(text: string): string;
}

const createNumberReading = (label: string, decimal: "." | ","): Reading => ({
  label,
  changes: { decimal },
  formatCell(text) {
    const parsed = parseNumberText(text);
    return parsed ? String(selectValue(parsed, decimal)) : "";
  },
});

const createDateReading = (label: string, dateOrder: DateOrder): Reading => ({
  label,
  changes: { dateOrder },
  formatCell(text) {
    const date = new Date(parseDate(text, dateOrder) * MILLISECONDS_PER_DAY);
    return Number.isNaN(date.getTime())
      ? ""
      : date.toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
  },
});

/** By the code of the error. */
const QUESTIONS: Record<string, { subject: string; readings: Reading[] }> = {
  AMBIGUOUS_NUMBER: {
    subject: "numbers",
    readings: [
      createNumberReading("Decimal point", "."),
      createNumberReading("Decimal comma", ","),
    ],
  },
  AMBIGUOUS_DATE: {
    subject: "dates",
    readings: [
      createDateReading("Day first", "dmy"),
      createDateReading("Month first", "mdy"),
      createDateReading("Year first", "ymd"),
    ],
  },
};

/** Whether the fit failed for an ambiguity that a read option resolves. */
export function hasQuestion({ state, tasks }: Snapshot): boolean {
  const error = tasks.selection?.error;
  const isFile = state.input !== undefined && isFileContent(state.input.source.content);
  return isFile && error instanceof RiataError && Object.hasOwn(QUESTIONS, error.code);
}

export function renderQuestion(analysis: Analysis): Child {
  const { snapshot } = analysis;
  const error = snapshot.tasks.selection?.error;
  if (!snapshot.table || !(error instanceof RiataError) || !hasQuestion(snapshot)) return undefined;
  const { code, columns: [name] = [], rows: [firstRow] = [1] } = error;
  const { cells } = snapshot.table.getColumn(name);
  const texts = new Set<string>();
  for (let row = firstRow - 1; row < cells.rowCount && texts.size < PREVIEW_CELL_COUNT; row++) {
    const text = getCellText(cells, row);
    if (text) texts.add(text);
  }
  const { subject, readings: allReadings } = QUESTIONS[code];
  const readings = allReadings.filter(({ formatCell }) => formatCell([...texts][0] ?? ""));
  return h(
    "div",
    { class: "section notice question", role: "alert" },
    h("h3", {}, `How are the ${subject} in “${name}” written?`),
    h("p", {}, "Nothing in the file settles it."),
    renderTable({
      label: "Readings",
      className: "readings",
      head: ["In the file", ...readings.map(({ label }) => label)],
      items: [...texts],
      renderRow: (text) => [text, ...readings.map(({ formatCell }) => formatCell(text))],
    }),
    renderToolbar(
      readings.map(({ label, changes }) =>
        renderButton(label, () => analysis.edit((state) => setReadOptions(state, changes))),
      ),
    ),
  );
}
