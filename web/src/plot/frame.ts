// The SVG element, its caption, and the boxes that marks are drawn in.
import { RiataError } from "../common/errors.ts";
import { TEXT_COLOR } from "./palette.ts";
import { addText, FONT_SIZE, LINE_HEIGHT, SVG_NAMESPACE, setAttributes, wrapText } from "./svg.ts";

export interface FigureOptions {
  /** In pixels, by default 640. Text keeps its size, and the layout adapts. */
  width?: number;
  /** In pixels. By default what the content needs. */
  height?: number;
  /** By default the page's. */
  document?: Document;
}

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export const DEFAULT_WIDTH = 640;
/** The margins for the left axis, and for the bottom axis with its title. */
export const AXIS_WIDTH = 44;
export const AXIS_HEIGHT = 40;
const MAX_SQUARE_SIDE = 340;
const MIN_CONTENT_HEIGHT = 40;

/** A figure is filled from the top: captions, then one box that takes the remaining height. */
export class Frame {
  readonly svg: SVGSVGElement;
  readonly width: number;
  /** The y coordinate below the content drawn so far. */
  top = 2;
  readonly #height: number | undefined;

  constructor(description: string, options: FigureOptions) {
    const { width = DEFAULT_WIDTH, height, document = globalThis.document } = options;
    if (typeof document?.createElementNS !== "function") {
      throw new RiataError(
        "INVALID_OPTION",
        "There is no document to draw in. Outside a page, give the option document, from linkedom or jsdom.",
      );
    }
    this.width = width;
    this.#height = height;
    this.svg = document.createElementNS(SVG_NAMESPACE, "svg");
    this.svg.setAttributeNS("http://www.w3.org/2000/xmlns/", "xmlns", SVG_NAMESPACE);
    setAttributes(this.svg, {
      role: "img",
      "aria-label": description,
      fill: TEXT_COLOR,
      "font-family": "system-ui, sans-serif",
      "font-size": FONT_SIZE,
      "stroke-linejoin": "round",
    });
  }

  addCaption(text: string, { bold = false } = {}): void {
    for (const line of wrapText(text, this.width * (bold ? 0.9 : 1))) {
      addText(this.svg, line, [0, this.top + LINE_HEIGHT / 2], {
        "font-weight": bold ? 600 : undefined,
      });
      this.top += LINE_HEIGHT;
    }
  }

  /** As `allocateBox`, for a square box between the margins unless the option `height` is given. */
  allocateSquare(leftMargin: number, rightMargin: number): Box {
    const side = Math.min(MAX_SQUARE_SIDE, this.width - leftMargin - rightMargin);
    return this.allocateBox(side, leftMargin, leftMargin + side);
  }

  /** Fixes the figure's height, and returns the box above the bottom axis. */
  allocateBox(preferredHeight: number, left = AXIS_WIDTH, right = this.width - 14): Box {
    const top = this.top + 10;
    const height = this.#height ?? top + preferredHeight + AXIS_HEIGHT;
    setAttributes(this.svg, { width: this.width, height, viewBox: `0 0 ${this.width} ${height}` });
    const bottom = Math.max(
      height - AXIS_HEIGHT,
      top + Math.min(preferredHeight, MIN_CONTENT_HEIGHT),
    );
    return { left, right, top, bottom };
  }
}
