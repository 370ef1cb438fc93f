// Saves tables, figures and text as files, with no network request.
import Papa from "papaparse";
import { h } from "./dom.ts";

export type Cell = string | number | null | undefined;

export function saveFile(name: string, contents: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Text that a spreadsheet could evaluate. A signed number, such as -1,5 or -$3, is not such text. */
const FORMULA_PATTERN = /^[\t\r]|^\s*[=@]|^\s*[+-](?![\d\s.,'%\p{Sc}]*(?:\d[eE][+-]?\d+)?$)/u;

/** Text that matches FORMULA_PATTERN gets a leading apostrophe, and NaN becomes an empty cell. */
export function saveCSV(name: string, rows: Cell[][], delimiter = ","): void {
  const cells = rows.map((row) => row.map((cell) => (Number.isNaN(cell) ? undefined : cell)));
  const text = Papa.unparse(cells, { delimiter, escapeFormulae: FORMULA_PATTERN });
  // Excel reads UTF-8 only after a byte order mark.
  saveFile(`${name}.${delimiter === "\t" ? "tsv" : "csv"}`, `\uFEFF${text}\r\n`, "text/csv");
}

const MARGIN = 12;

/** The figure as a standalone document, dark on white whatever the page's theme. */
function serializeFigure(figure: SVGSVGElement): string {
  const copy = figure.cloneNode(true) as SVGSVGElement;
  const box = figure.viewBox.baseVal;
  const [width, height] = [box.width + 2 * MARGIN, box.height + 2 * MARGIN];
  copy.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width} ${height}`);
  const background = document.createElementNS(figure.namespaceURI, "rect");
  for (const [name, value] of Object.entries({ width, height })) {
    for (const node of [copy, background]) node.setAttribute(name, String(value));
  }
  background.setAttribute("transform", `translate(${-MARGIN} ${-MARGIN})`);
  background.setAttribute("fill", "#fff");
  copy.setAttribute("color", "#1d2330");
  copy.setAttribute("font-family", getComputedStyle(figure).fontFamily);
  copy.prepend(background);
  return new XMLSerializer().serializeToString(copy);
}

export function saveSVG(name: string, figure: SVGSVGElement): void {
  saveFile(`${name}.svg`, serializeFigure(figure), "image/svg+xml");
}

const PIXELS_PER_UNIT = 2;

export async function savePNG(name: string, figure: SVGSVGElement): Promise<void> {
  const image = h("img", {
    src: `data:image/svg+xml,${encodeURIComponent(serializeFigure(figure))}`,
  });
  await image.decode();
  const [width, height] = [image.width, image.height].map((size) => size * PIXELS_PER_UNIT);
  const canvas = h("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  canvas.toBlob((blob) => blob && saveFile(`${name}.png`, blob, "image/png"));
}
