// A preview of the table, in which each column gets its role.
import { formatCount, formatNumber } from "../../common/format.ts";
import type { Selection, Table } from "../../index.ts";
import { findExclusionReason } from "../../table/classify.ts";
import type { Column } from "../../table/column.ts";
import { type Choices, renderMenu } from "../controls.ts";
import { type Child, h, renderHint, renderSection, replaceContent } from "../dom.ts";
import { ROLE_LABELS } from "../labels.ts";
import { assignRole, createRoleResolver, type Role, setCategorical } from "../state/roles.ts";
import { setReadOptions, setRoles } from "../state/state.ts";
import { createPagination, type Pagination, renderTable } from "../tables.ts";
import type { ViewContext } from "./view.ts";

const PREVIEW_ROW_COUNT = 4;
const MIN_COLUMNS_FOR_SEARCH = 20;
const ROLE_CHOICES = Object.entries(ROLE_LABELS) as [Role, string][];
const TYPE_CHOICES: Choices<boolean> = [
  [false, "number"],
  [true, "levels"],
];

/** The query and the pagination of each table, which persist across refits. */
const listStates = new WeakMap<Table, Pagination & { query: string }>();

function formatPreview(column: Column): string {
  const cells =
    column.kind === "text"
      ? Array.from(column.codes.subarray(0, PREVIEW_ROW_COUNT), (code) => column.levels[code])
      : Array.from(column.values.subarray(0, PREVIEW_ROW_COUNT), (value) =>
          Number.isNaN(value) ? undefined : Number(formatNumber(value)),
        );
  return cells.map((cell) => cell ?? "–").join(", ");
}

function renderTypeCell(
  { analysis, table }: ViewContext,
  column: Column,
  role: Role,
  isCategorical: boolean,
): Child {
  const { name } = column;
  const exclusionReason = findExclusionReason(column);
  if (exclusionReason) return exclusionReason;
  if (column.kind === "number" && role !== "x" && role !== "force") return "number";
  if (column.kind === "number") {
    return renderMenu(`Type of ${name}`, TYPE_CHOICES, isCategorical, (value) =>
      analysis.edit((...current) => setCategorical(...current, name, value)),
    );
  }
  const description = `text, ${formatCount(column.levels.length, "level")}`;
  const hasNumbers = table.diagnostics.some(
    ({ code, columns }) => code === "NUMBERS_AS_TEXT" && columns?.includes(name),
  );
  if (!hasNumbers) return description;
  return renderMenu(
    `Type of ${name}`,
    [
      [true, description],
      [false, "number"],
    ],
    true,
    () =>
      analysis.edit((state) =>
        setReadOptions(state, {
          columnTypes: { ...state.input?.readOptions.columnTypes, [name]: "number" },
        }),
      ),
  );
}

function renderRoleCell({ analysis, state }: ViewContext, { name }: Column, role: Role): Child {
  const isSetByFormula = (other: Role): boolean =>
    state.roles.formula !== undefined && (other === "x" || other === "exclude");
  // There is always a response: it changes when another column takes the role.
  const choices = ROLE_CHOICES.filter(
    ([other]) =>
      other === role || (role !== "y" && !(isSetByFormula(role) && isSetByFormula(other))),
  );
  return renderMenu(`Role of ${name}`, choices, role, (value) =>
    analysis.edit((...current) => {
      const changed = assignRole(...current, name, value);
      // Otherwise the library would detect the same order again.
      return role === "orderBy" && value !== "cluster"
        ? setRoles(changed, { orderBy: false })
        : changed;
    }),
  );
}

/** The date that orders the rows by default. That depends on the residuals, so it needs a fit. */
export const findTimeColumn = (fit: Selection | undefined): string | undefined =>
  fit?.diagnostics.find(({ code }) => code === "TIME_ORDER")?.columns?.[0];

export function renderColumnRoles(context: ViewContext): Child {
  const { table, state, fit } = context;
  const { getRole, isCategorical } = createRoleResolver(table, state);
  const timeColumn = findTimeColumn(fit);
  const listState = listStates.get(table) ?? { query: "", ...createPagination() };
  listStates.set(table, listState);
  const renderRow = (column: Column): Child[] => {
    const { name, missingCount } = column;
    const role = name === timeColumn && getRole(column) === "exclude" ? "orderBy" : getRole(column);
    return [
      name,
      renderRoleCell(context, column, role),
      renderTypeCell(context, column, role, isCategorical(name)),
      h("span", { class: missingCount > 0 ? "negative" : "muted" }, String(missingCount)),
      h("span", { class: "muted" }, formatPreview(column)),
    ];
  };
  const renderList = (): HTMLElement =>
    renderTable({
      label: "Columns",
      className: "roles",
      pagination: listState,
      head: ["Column", "Role", "Type", "Missing", "First values"],
      items: table.columns.filter(({ name }) =>
        name.toLowerCase().includes(listState.query.toLowerCase()),
      ),
      renderRow,
    });
  const list = h("div", {}, renderList());
  const label = "Find a column";
  const search = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    "data-key": label,
    value: listState.query,
  });
  search.addEventListener("input", () => {
    listState.query = search.value;
    replaceContent(list, renderList());
  });
  return renderSection(
    "Columns",
    renderHint(
      "Candidates compete to enter the model. A forced column is always in it. Rows of one cluster, or close in time order, are not taken as independent.",
      state.roles.formula !== undefined && " The formula chooses the candidates.",
    ),
    table.columns.length >= MIN_COLUMNS_FOR_SEARCH && search,
    list,
  );
}
