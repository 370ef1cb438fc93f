// Reads the cells of one worksheet (ECMA-376, part 1, §18.3), and the strings that sheets share.
import type { Cell } from "../column-builder.ts";
import type { ProgressCallback } from "../records.ts";
import type { Archive, XmlHandlers } from "./archive.ts";
import type { NumberStyle } from "./styles.ts";

export interface Worksheet {
  /** The non-empty rows, by row number. Each is a sparse array. */
  rows: Map<number, Cell[]>;
  cellCount: number;
}

export interface WorkbookContext {
  sharedStrings: string[];
  styles: (NumberStyle | undefined)[];
}

const MAX_COLUMN_COUNT = 16_384;

/** Collects the text of `v` and `t` elements, apart from phonetic hints. */
class TextCollector implements XmlHandlers {
  #text = "";
  #isCollecting = false;
  #isPhonetic = false;

  onOpen(name: string): void {
    if (name === "rPh") this.#isPhonetic = true;
    this.#isCollecting = (name === "v" || name === "t") && !this.#isPhonetic;
  }

  onText(text: string): void {
    if (this.#isCollecting) this.#text += text;
  }

  onClose(name: string): void {
    if (name === "rPh") this.#isPhonetic = false;
    this.#isCollecting = false;
  }

  /** Returns the text since the last call, with escapes such as _x000D_ decoded. */
  takeText(): string {
    const text = this.#text;
    this.#text = "";
    if (!text.includes("_x")) return text;
    return text.replace(/_x([\dA-F]{4})_/g, (_, hex) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
  }
}

export function readSharedStrings(archive: Archive, path: string): string[] {
  const strings: string[] = [];
  const collector = new TextCollector();
  archive.parse(path, {
    onOpen: (name) => collector.onOpen(name),
    onText: (text) => collector.onText(text),
    onClose: (name) => {
      collector.onClose(name);
      if (name === "si") strings.push(collector.takeText());
    },
  });
  return strings;
}

/** The column index, from 0, of a reference such as AB12. */
function parseColumnIndex(reference: string): number {
  let index = 0;
  for (let i = 0; reference.charCodeAt(i) >= 65; i++)
    index = 26 * index + (reference.charCodeAt(i) & 31);
  if (index < 1 || index > MAX_COLUMN_COUNT) throw new Error(`it has no cell ${reference}`);
  return index - 1;
}

function toCell(text: string, type: string, styleIndex: number, context: WorkbookContext): Cell {
  if (type === "s") return context.sharedStrings[Number(text)] ?? "";
  if (type === "b") return String(text === "1" || text === "true");
  if (type === "d") return text.replace(/T00:00(:00(\.0+)?)?Z?$/, "");
  const value = type === "n" ? Number(text) : Number.NaN;
  const isLongInteger = !Number.isSafeInteger(value) && text.length > 15 && /^-?\d+$/.test(text);
  if (Number.isNaN(value) || isLongInteger) return text;
  return context.styles[styleIndex]?.(value) ?? value;
}

/** A merged cell shows its value beside each of its rows. Across columns it counts once. */
function fillMergedRange({ rows }: Worksheet, range: string): void {
  const [first, last = first] = range.split(":").map((cell) => Number(cell.replace(/\D/g, "")));
  const column = parseColumnIndex(range);
  const value = rows.get(first)?.[column];
  for (let number = first + 1; value !== undefined && number <= Math.min(last, 2 ** 20); number++) {
    const cells = rows.get(number);
    if (cells) cells[column] = value;
  }
}

/** A row or cell without a reference follows the previous one. */
export function readWorksheet(
  archive: Archive,
  path: string,
  context: WorkbookContext,
  onProgress: ProgressCallback,
): Worksheet {
  const sheet: Worksheet = { rows: new Map(), cellCount: 0 };
  const collector = new TextCollector();
  let cells: Cell[] = [];
  let [rowNumber, column, type, styleIndex] = [0, -1, "n", 0];
  const handlers: XmlHandlers = {
    onOpen: (name, getAttributes) => {
      collector.onOpen(name);
      if (name === "c") {
        const { r: reference, t = "n", s = "0" } = getAttributes();
        column = reference ? parseColumnIndex(reference) : column + 1;
        type = t;
        styleIndex = Number(s);
      } else if (name === "row") {
        rowNumber = Number(getAttributes().r) || rowNumber + 1;
        column = -1;
        cells = [];
      } else if (name === "mergeCell") fillMergedRange(sheet, getAttributes().ref ?? "A1");
    },
    onText: (text) => collector.onText(text),
    onClose: (name) => {
      collector.onClose(name);
      if (name === "row" && cells.length > 0) sheet.rows.set(rowNumber, cells);
      if (name !== "c") return;
      const text = collector.takeText();
      const cell = text && toCell(text, type, styleIndex, context);
      if (cell === "") return;
      cells[column] = cell;
      sheet.cellCount++;
    },
  };
  archive.parse(path, handlers, onProgress);
  return sheet;
}
