import { renderButton } from "./controls.ts";
import { type Child, h } from "./dom.ts";
import { savePNG, saveSVG } from "./download.ts";

/** A figure's title, with buttons that save it. */
export function renderFigureHead(title: string, name: string, svg: SVGSVGElement): HTMLElement {
  const renderSaveButton = (format: string, saveFigure: typeof saveSVG): HTMLElement =>
    renderButton(format, () => saveFigure(name, svg), {
      class: "quiet",
      "aria-label": `Save the ${name} figure as ${format}`,
      "data-key": `${name} ${format}`,
    });
  return h(
    "div",
    { class: "head" },
    h("h3", {}, title),
    renderSaveButton("SVG", saveSVG),
    renderSaveButton("PNG", savePNG),
  );
}

export const renderFigure = (
  title: string,
  name: string,
  svg: SVGSVGElement,
  note?: Child,
): HTMLElement => h("div", { class: "section" }, renderFigureHead(title, name, svg), svg, note);
