import { type Child, h, replaceContent } from "./dom.ts";

/** A part of the layout that renders only when its dependencies change, which spares its controls. */
export class Region {
  readonly element: HTMLElement;
  #dependencies: unknown[] | undefined;

  constructor(attributes: Record<string, string> = {}) {
    this.element = h("div", attributes);
  }

  update(dependencies: unknown[], render: () => Child): void {
    const previous = this.#dependencies;
    const isUnchanged =
      previous?.length === dependencies.length &&
      dependencies.every((dependency, i) => dependency === previous[i]);
    if (isUnchanged) return;
    this.#dependencies = dependencies;
    replaceContent(this.element, render());
  }
}
