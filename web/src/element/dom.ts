// HTML builders. Strings always become text nodes, so user data never become markup.

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;

const flattenChildren = (child: Child): (Node | string)[] =>
  Array.isArray(child) ? child.flatMap(flattenChildren) : child ? [child] : [];

/** Creates an element, with the conventional hyperscript signature. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...flattenChildren(children));
  return element;
}

/** For each parent, the `data-key` of a focused control that was removed and has not returned. */
const lostFocusKeys = new WeakMap<Element, string>();

/** Replaces the children. Focus passes to the next control that has the same `data-key`. */
export function replaceContent(parent: HTMLElement, content: Child): void {
  const { activeElement, body } = parent.ownerDocument;
  const key =
    parent.querySelector<HTMLElement>(":focus")?.dataset.key ??
    (activeElement === body ? lostFocusKeys.get(parent) : undefined);
  parent.replaceChildren(...flattenChildren(content));
  lostFocusKeys.delete(parent);
  if (!key) return;
  const control = parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  if (control) control.focus({ preventScroll: true });
  else lostFocusKeys.set(parent, key);
}

export const renderHint = (...text: Child[]): HTMLElement => h("p", { class: "hint" }, text);
export const renderColumns = (...parts: Child[]): HTMLElement =>
  h("div", { class: "columns" }, parts);
export const renderToolbar = (...parts: Child[]): HTMLElement =>
  h("div", { class: "toolbar" }, parts);
export const renderSection = (title: string, ...parts: Child[]): HTMLElement =>
  h("div", { class: "section" }, h("h3", {}, title), parts);
