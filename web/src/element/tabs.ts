import { renderButton } from "./controls.ts";
import { h } from "./dom.ts";

/** A tab list with arrow-key navigation. */
export function renderTabList(
  tabs: { name: string; title: string }[],
  currentName: string,
  onSelect: (name: string) => void,
): HTMLElement {
  const buttons = tabs.map(({ name, title }) =>
    renderButton(title, () => onSelect(name), {
      role: "tab",
      id: `tab-${name}`,
      tabindex: name === currentName ? "0" : "-1",
      "aria-selected": String(name === currentName),
      "aria-controls": "panel",
    }),
  );
  const list = h("div", { role: "tablist", "aria-label": "Views" }, buttons);
  list.addEventListener("keydown", (event) => {
    const index = tabs.findIndex(({ name }) => name === currentName);
    const targetIndices: Record<string, number> = {
      ArrowRight: index + 1,
      ArrowLeft: index - 1,
      Home: 0,
      End: -1,
    };
    if (!Object.hasOwn(targetIndices, event.key)) return;
    event.preventDefault();
    const target = buttons.at(targetIndices[event.key] % buttons.length);
    target?.focus();
    target?.click();
  });
  return list;
}
