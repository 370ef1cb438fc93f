// Elements and text. Every name from the data reaches a figure through here, as text.
import { line } from "d3-shape";
import { TEXT_COLOR } from "./palette.ts";

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
export const FONT_SIZE = 12;
export const LINE_HEIGHT = 15;

export type Attributes = Record<string, string | number | undefined>;
export type Point = [x: number, y: number];

/** Replaces the characters that XML forbids, so that an exported file parses. */
const sanitizeText = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");

export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    const text = typeof value === "number" ? String(Number(value.toFixed(2))) : sanitizeText(value);
    element.setAttribute(name, text);
  }
}

export function addElement(parent: Element, tag: string, attributes: Attributes = {}): SVGElement {
  const element = parent.ownerDocument.createElementNS(SVG_NAMESPACE, tag);
  setAttributes(element, attributes);
  parent.appendChild(element);
  return element;
}

export function addTooltip(parent: Element, text: string): void {
  addElement(parent, "title").textContent = sanitizeText(text);
}

/** `y` is the middle of the line of text. */
export function addText(
  parent: Element,
  text: string,
  [x, y]: Point,
  attributes: Attributes = {},
): SVGElement {
  const element = addElement(parent, "text", { x, y: y + FONT_SIZE / 3, ...attributes });
  element.textContent = sanitizeText(text);
  return element;
}

export function addLine(parent: Element, points: Point[], attributes: Attributes = {}): SVGElement {
  const d = line().digits(1)(points) ?? "";
  return addElement(parent, "path", { d, fill: "none", stroke: TEXT_COLOR, ...attributes });
}

/** Omits each point within half a pixel of the last one kept, except the end. */
export function thinPoints(points: Point[]): Point[] {
  let last: Point = [Infinity, Infinity];
  return points.filter((point, i) => {
    if (i < points.length - 1 && Math.hypot(point[0] - last[0], point[1] - last[1]) < 0.5)
      return false;
    last = point;
    return true;
  });
}

/** An overestimate, because a figure is laid out before any page can measure it. */
export function estimateTextWidth(text: string): number {
  let ems = 0;
  for (const character of text) {
    if (/[ilfjrt.,:;'()/ -]/.test(character)) ems += 0.4;
    else if (/[mwMW%…=\u2e80-\u{10ffff}]/u.test(character)) ems += 1;
    else ems += /[A-Z]/.test(character) ? 0.72 : 0.63;
  }
  return ems * FONT_SIZE;
}

/** Elides the middle, since names often differ only at one end. */
export function truncateText(text: string, maxWidth: number): string {
  const characters = [...text];
  let shown = text;
  for (
    let keptCount = Math.min(characters.length - 1, 200);
    keptCount > 1 && estimateTextWidth(shown) > maxWidth;
    keptCount--
  ) {
    const head = characters.slice(0, Math.ceil(keptCount / 2)).join("");
    shown = `${head}…${characters.slice(-Math.floor(keptCount / 2)).join("")}`;
  }
  return shown;
}

/** A name that fits in `maxWidth`, with a tooltip if it is truncated. */
export function addName(
  parent: Element,
  name: string,
  position: Point,
  maxWidth: number,
  attributes: Attributes = {},
): void {
  const shown = truncateText(name, maxWidth);
  const element = addText(parent, shown, position, attributes);
  if (shown !== name) addTooltip(element, name);
}

export function wrapText(text: string, maxWidth: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const extended = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && estimateTextWidth(extended) <= maxWidth)
      lines[lines.length - 1] = extended;
    else lines.push(word);
  }
  return lines;
}
