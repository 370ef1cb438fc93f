import { renderButton } from "./controls.ts";
import { type Child, h, renderToolbar } from "./dom.ts";

const PAGE_SIZE = 50;

export interface Pagination {
  visibleRowCount: number;
}

export const createPagination = (): Pagination => ({ visibleRowCount: PAGE_SIZE });

export interface TableOptions<Item> {
  label: string;
  head: Child[];
  items: readonly Item[];
  /** The first cell is the row's header. */
  renderRow: (item: Item, index: number) => Child[];
  className?: string;
  /** The rows shown at first. A caller that renders the table repeatedly keeps it. */
  pagination?: Pagination;
}

/** Lets a term's name wrap after "=" or "_", before it has to wrap inside a word. */
const addBreakOpportunities = (child: Child): Child => {
  if (Array.isArray(child)) return child.map(addBreakOpportunities);
  return typeof child === "string"
    ? child.split(/(?<=[=_])/).map((part) => [part, h("wbr")])
    : child;
};

/** A table that renders PAGE_SIZE rows at a time, so that thousands of items stay responsive. */
export function renderTable<Item>(options: TableOptions<Item>): HTMLElement {
  const { label, head, items, renderRow, className, pagination = createPagination() } = options;
  const body = h("tbody");
  const moreButton = renderButton("Show more", () => showRows(body.rows.length + PAGE_SIZE));
  const counter = h("span", { class: "hint" });
  const footer = renderToolbar(moreButton, counter);
  const showRows = (rowCount: number): void => {
    pagination.visibleRowCount = rowCount;
    for (let i = body.rows.length; i < Math.min(rowCount, items.length); i++) {
      const [name, ...values] = renderRow(items[i], i);
      const cells = values.map((value) => h("td", {}, value));
      body.append(
        h(
          "tr",
          {},
          h("th", { scope: "row" }, h("div", { class: "row-name" }, addBreakOpportunities(name))),
          cells,
        ),
      );
    }
    counter.textContent = `${body.rows.length} of ${items.length.toLocaleString("en")}`;
    footer.hidden = body.rows.length === items.length;
  };
  showRows(pagination.visibleRowCount);
  const titles = head.map((title) => h("th", { scope: "col" }, title));
  const table = h("table", { class: className }, h("thead", {}, h("tr", {}, titles)), body);
  const scroller = { class: "scroller", role: "group", tabindex: 0, "aria-label": label };
  return h("div", {}, h("div", scroller, table), footer);
}

/** A bar for a fraction from 0 to 1, or if `isSigned` from −1 to 1 about the center. */
export function renderBar(fraction: number, isSigned = false): HTMLElement {
  const fill = h("span", { class: fraction < 0 ? "negative" : "positive" });
  const length = Math.min(1, Math.abs(fraction)) * (isSigned ? 50 : 100);
  fill.style.width = `${length}%`;
  if (isSigned) fill.style.marginLeft = `${fraction < 0 ? 50 - length : 50}%`;
  return h("span", { class: "bar" }, fill);
}

export const renderTag = (text: string): HTMLElement => h("span", { class: "tag" }, text);
