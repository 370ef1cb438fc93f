// What was decided for the user, each with a control that changes it, and what the user has set.
import { formatCount, quote, quoteAll } from "../../common/format.ts";
import { getOwnProperty } from "../../common/values.ts";
import { FAMILIES } from "../../family/families.ts";
import type { Diagnostic, Selection } from "../../index.ts";
import { getCriterionLabel } from "../../report/criteria.ts";
import { renderButton, renderMenu, renderNumberField, toChoices } from "../controls.ts";
import { type Child, h } from "../dom.ts";
import { CONTROL_LABELS, formatSetting, ROLE_LABELS } from "../labels.ts";
import { adaptMessage, labelCriteria, removeRemedies } from "../messages.ts";
import {
  createOptionRemedy,
  createReadRemedy,
  createRoleRemedy,
  listRemedies,
  type Remedy,
} from "../remedies.ts";
import { assignRole, getResponse } from "../state/roles.ts";
import { isFileContent } from "../state/source.ts";
import { type ReadSettings, setReadOptions } from "../state/state.ts";
import { listSuggestions } from "../suggestions.ts";
import { hasQuestion } from "./question.ts";
import type { ViewContext } from "./view.ts";

/** Further decisions are in a disclosure, so that the answer stays short. */
const VISIBLE_DECISION_COUNT = 4;
/** These seldom change the answer, so they are listed last. */
const MINOR_CODES = [
  "SKIPPED_LINES",
  "LITERAL_QUOTES",
  "RENAMED_COLUMNS",
  "MERGED_LEVELS",
  "MISSING_CELLS",
  "MISSING_RESPONSE",
  "CONSTANT_COLUMN",
  "IDENTIFIER_COLUMN",
  "DATE_COLUMN",
  "DEPENDENT_COLUMN",
  "ALIASED_TERM",
  "CURVED_EFFECT",
  "DESIGN_EFFECT",
  "WEAK_EFFECTS",
  "GRID_PATH",
  "PATH_END_CHOSEN",
];
/** The settings that the description of the fit does not state. */
const LISTED_OPTIONS = [
  "classical",
  "nonlinear",
  "outliers",
  "interactions",
  "groupLevels",
  "transform",
  "missing",
] as const;
const LISTED_ROLES = ["formula", "strata", "cluster", "orderBy"] as const;

const renderRemedy = ({ analysis }: ViewContext, { label, apply }: Remedy): Child =>
  renderButton(label, () => analysis.edit(apply), { class: "link" });

/** The control of a decision that has more than two outcomes. */
function renderReadControl({ analysis, table }: ViewContext, { code, message }: Diagnostic): Child {
  const applyChanges = (changes: ReadSettings): void =>
    analysis.edit((state) => setReadOptions(state, changes));
  if (code === "SHEET_CHOSEN") {
    const sheets = toChoices(table.sheetNames);
    return renderMenu<string | undefined>(
      "Read another sheet",
      [[undefined, "Another sheet…"], ...sheets],
      undefined,
      (sheet) => applyChanges({ sheet }),
    );
  }
  return (
    message.includes("headerRow") &&
    renderNumberField("Names are on line", undefined, (headerRow) => applyChanges({ headerRow }), {
      min: 1,
    })
  );
}

function renderDiagnostic(context: ViewContext, diagnostic: Diagnostic): Child {
  const remedies = listRemedies(diagnostic, context).map((remedy) => renderRemedy(context, remedy));
  const controls =
    remedies.length > 0 ? remedies : [renderReadControl(context, diagnostic) || []].flat();
  const { code, columns = [] } = diagnostic;
  if (code === "PATH_END_CHOSEN") return labelCriteria(diagnostic.message);
  // The library's message is about coefficients, which the answer does not show.
  const message =
    code === "CURVED_EFFECT" ? `Fitted as a curve: ${quoteAll(columns)}.` : diagnostic.message;
  if (controls.length === 0) return adaptMessage(message);
  return [removeRemedies(message), controls.map((control) => [" ", control])];
}

/** The library reads a decimal comma with no diagnostic. */
function renderDecimalComma(context: ViewContext): Child {
  const {
    table,
    state: { input },
  } = context;
  const isDetected =
    input &&
    isFileContent(input.source.content) &&
    input.readOptions.decimal === undefined &&
    table.columns.some(({ format }) => format.type === "number" && format.decimal === ",");
  const remedy = createReadRemedy("Read it as thousands", { decimal: "." });
  return isDetected && ["A comma is read as the decimal mark. ", renderRemedy(context, remedy)];
}

function renderGuessedResponse({ analysis, table, state }: ViewContext): Child {
  if (state.roles.y !== undefined || state.roles.formula !== undefined) return undefined;
  const choices = [[undefined, "Another…"] as const, ...toChoices(table.columnNames)];
  return [
    `The response is ${quote(getResponse(table, state))}, the last column that can be one. `,
    renderMenu<string | undefined>("Choose another response", choices, undefined, (y) => {
      if (y !== undefined) analysis.edit((...current) => assignRole(...current, y, "y"));
    }),
  ];
}

function describeFit(fit: Selection): string {
  const { labels, links } = FAMILIES[fit.family];
  const link = links.length > 1 ? ` (${fit.link})` : "";
  return `${labels.regression} regression${link} on ${formatCount(fit.rowCount, "row")} and ${formatCount(fit.variables.length, "variable")}. It predicts with the model chosen by ${getCriterionLabel(fit.criterion)}.`;
}

/** Each setting that replaces a decision, with a button that resets it. */
function renderSettings({ analysis, state }: ViewContext): Child {
  const { roles, options, input } = state;
  const settings = [
    ...Object.entries(input?.readOptions ?? {}).map(
      ([name, value]) => [name, value, createReadRemedy] as const,
    ),
    ...LISTED_ROLES.map((name) => [name, roles[name], createRoleRemedy] as const),
    ...LISTED_OPTIONS.map((name) => [name, options[name], createOptionRemedy] as const),
  ].filter(([name, value]) => value !== undefined && (name !== "strata" || roles.strata?.length));
  const items = settings.map(([name, value, createRemedy]) => {
    const label = getOwnProperty<string>({ ...ROLE_LABELS, ...CONTROL_LABELS }, name) ?? name;
    const { apply } = createRemedy(label, { [name]: undefined });
    const attributes = {
      class: "link",
      "aria-label": `Reset ${label}`,
      "data-key": `reset ${name}`,
    };
    const text = `${label[0].toUpperCase()}${label.slice(1)}: ${formatSetting(name, value)} `;
    return h(
      "li",
      {},
      text,
      renderButton("Reset", () => analysis.edit(apply), attributes),
    );
  });
  return items.length > 0 && [h("h3", {}, "Settings"), h("ul", {}, items)];
}

export function renderDecisions(context: ViewContext): Child {
  const { table, state, fit, posterior, tasks, isPrinted } = context;
  if ((!fit && !tasks.selection?.error) || hasQuestion(context)) return undefined;
  const diagnostics = new Map(
    [table, fit, posterior]
      .flatMap((result) => result?.diagnostics ?? [])
      .map((item) => [item.message, item]),
  );
  const { major = [], minor = [] } = Object.groupBy(diagnostics.values(), ({ code }) =>
    MINOR_CODES.includes(code) ? "minor" : "major",
  );
  const toItems = (contents: Child[]): HTMLElement[] =>
    contents.filter(Boolean).map((content) => h("li", {}, content));
  const renderAll = (listed: Diagnostic[]): Child[] =>
    listed.map((item) => renderDiagnostic(context, item));
  const items = toItems([
    renderGuessedResponse(context),
    fit && describeFit(fit),
    ...listSuggestions(table, state).map(({ text, remedy }) => [
      text,
      " ",
      renderRemedy(context, remedy),
    ]),
    ...renderAll(major),
  ]);
  const minorItems = toItems([...renderAll(minor), renderDecimalComma(context)]);
  const freeCount = Math.max(0, VISIBLE_DECISION_COUNT - items.length);
  items.push(
    ...minorItems.splice(0, isPrinted || minorItems.length <= freeCount + 1 ? Infinity : freeCount),
  );
  return [
    items.length > 0 && [h("h3", {}, "Decided for you"), h("ul", {}, items)],
    minorItems.length > 0 &&
      h("details", {}, h("summary", {}, `${minorItems.length} more`), h("ul", {}, minorItems)),
    renderSettings(context),
  ];
}
