// The controls for how a file is read.
import type { Table } from "../../index.ts";
import {
  type Choices,
  renderButton,
  renderMenuField,
  renderNumberField,
  renderTextField,
  toChoices,
} from "../controls.ts";
import { type Child, h, renderHint, renderSection } from "../dom.ts";
import { CONTROL_LABELS, SETTING_CHOICES } from "../labels.ts";
import type { Analysis, ReadFailure } from "../state/analysis.ts";
import { isBlob, isFileContent } from "../state/source.ts";
import { type Input, type ReadSettings, setReadOptions } from "../state/state.ts";
import { renderError } from "../status.ts";
import type { ViewContext } from "./view.ts";

/** The errors that no read option can correct. */
const UNREADABLE_CODES = [
  "INVALID_DATA",
  "EMPTY_FILE",
  "TOO_LARGE",
  "INVALID_MODEL",
  "UNKNOWN_FORMAT",
  "INVALID_SETTINGS",
];
const PREVIEW_LINE_COUNT = 8;
const PREVIEW_BYTE_COUNT = 65_536;
const PREVIEW_LINE_LENGTH = 200;
/** Typed alone, it gives an empty list, which turns the detection of missing codes off. */
const NO_CODES = "none";

/** Codes are separated by semicolons, or by a comma and a space: a bare comma can be a decimal mark. */
const parseMissingCodes = (text: string): string[] =>
  text === NO_CODES ? [] : text.split(/;|,\s/).flatMap((code) => code.trim() || []);

/** The numbered first lines of a text file, which fill in once they are read. A binary file has none. */
function renderFirstLines(file: Blob, encoding: string | undefined): HTMLElement {
  const attributes = {
    class: "lines",
    role: "group",
    tabindex: 0,
    "aria-label": "The file's first lines",
    hidden: true,
  };
  const preview = h("pre", attributes);
  const showLines = (bytes: ArrayBuffer): void => {
    const text = new TextDecoder(encoding).decode(bytes);
    const lines = text.split(/\r\n?|\n/, PREVIEW_LINE_COUNT);
    preview.textContent = lines
      .map((line, i) => `${i + 1}  ${line.slice(0, PREVIEW_LINE_LENGTH)}`)
      .join("\n");
    preview.hidden = text.includes("\0");
  };
  // The reader reports an unreadable file or an unknown encoding.
  file
    .slice(0, PREVIEW_BYTE_COUNT)
    .arrayBuffer()
    .then(showLines)
    .catch(() => {});
  return preview;
}

/** `table` is undefined if the input could not be read. */
function renderReadFields(
  { source, readOptions }: Input,
  table: Table | undefined,
  onChange: (changes: ReadSettings) => void,
): HTMLElement {
  const renderChoice = <Name extends keyof ReadSettings>(
    name: Name,
    choices: Choices<ReadSettings[Name] | undefined>,
    current = readOptions[name],
  ): HTMLElement =>
    renderMenuField(CONTROL_LABELS[name], choices, current, (value) => onChange({ [name]: value }));
  const renderRowField = (name: "headerRow" | "dataRow" | "footerRows", min: number): HTMLElement =>
    renderNumberField(
      CONTROL_LABELS[name],
      readOptions[name],
      (value) => onChange({ [name]: value }),
      { min },
    );
  const automatic = [undefined, "automatic"] as const;
  const { encoding, missingValues, transpose } = readOptions;
  const sheetNames = table?.sheetNames ?? [];
  const fileFields = isFileContent(source.content) && [
    sheetNames.length > 1 && renderChoice("sheet", [automatic, ...toChoices(sheetNames)]),
    sheetNames.length === 0 && renderChoice("delimiter", [automatic, ...SETTING_CHOICES.delimiter]),
    renderChoice("header", [automatic, ...SETTING_CHOICES.header]),
    renderRowField("headerRow", 1),
    renderRowField("dataRow", 1),
    renderRowField("footerRows", 0),
    renderChoice("decimal", [automatic, ...SETTING_CHOICES.decimal]),
    renderChoice("dateOrder", [automatic, ...SETTING_CHOICES.dateOrder]),
    renderChoice(
      "transpose",
      [[undefined, "columns"], ...SETTING_CHOICES.transpose],
      transpose || undefined,
    ),
    sheetNames.length === 0 &&
      renderTextField(CONTROL_LABELS.encoding, encoding, (label) => onChange({ encoding: label }), {
        title: "A WHATWG label, such as shift_jis",
      }),
  ];
  const missingCodesField = renderTextField(
    CONTROL_LABELS.missingValues,
    missingValues && (missingValues.join("; ") || NO_CODES),
    (text) => onChange({ missingValues: text === undefined ? undefined : parseMissingCodes(text) }),
    { title: `Values that mean missing, such as -99; 9999, or the word ${NO_CODES}` },
  );
  return h("div", { class: "fields" }, fileFields, missingCodesField);
}

/** The fields of `renderReadFields` in a disclosure, which is open if one is set or needed. */
export function renderReadDetails(...parameters: Parameters<typeof renderReadFields>): HTMLElement {
  const [{ source, readOptions }, table] = parameters;
  const summary = h("summary", {}, `How ${source.name} is read`);
  const open = !table || Object.keys(readOptions).length > 0;
  const preview = isBlob(source.content) && renderFirstLines(source.content, readOptions.encoding);
  return h(
    "details",
    { open },
    summary,
    h("div", { class: "section" }, renderReadFields(...parameters), preview),
  );
}

export function renderReadSection({ analysis, state, table, tasks }: ViewContext): Child {
  const onChange = (changes: ReadSettings): void =>
    analysis.edit((current) => setReadOptions(current, changes));
  const { input } = state;
  const file = tasks.table?.value?.file;
  const preview =
    file &&
    h(
      "details",
      {},
      h("summary", {}, "The file's first lines"),
      renderFirstLines(file, input?.readOptions.encoding),
    );
  return (
    input &&
    renderSection(
      "Reading",
      renderReadFields(input, table, onChange),
      table.sheetNames.length === 0 && preview,
    )
  );
}

/** The error, and if `isEditable` the controls that read the same source again. */
export function renderReadFailure(
  analysis: Analysis,
  { state, error }: ReadFailure,
  isEditable: boolean,
): Child {
  const { input } = state;
  const isReverted = state !== analysis.state;
  const isCorrectable = isEditable && !UNREADABLE_CODES.includes(Reflect.get(error, "code"));
  const onChange = (changes: ReadSettings): void =>
    analysis.setUserState(setReadOptions(state, changes));
  return h(
    "div",
    { class: "section" },
    renderError(error),
    input && isCorrectable && renderReadDetails(input, undefined, onChange),
    isReverted &&
      h(
        "div",
        { class: "toolbar" },
        renderHint(`${input?.source.name} could not be read, so nothing has changed.`),
        renderButton("Dismiss", () => analysis.dismissReadFailure()),
      ),
  );
}
