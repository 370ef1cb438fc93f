// Reads columns of new data under the formats that a model saved. Nothing is inferred from other rows.
import { RiataError } from "../common/errors.ts";
import { type Column, inferDateOrder } from "./column.ts";
import { type Cells, getCellText } from "./column-builder.ts";
import {
  convertNumbers,
  createLevelMatcher,
  createMissingMatcher,
  MISSING_INDEX,
  NumberParser,
} from "./conversion.ts";
import { type DataSource, openDataSource } from "./data-source.ts";
import type { DateOrder } from "./date-text.ts";
import type { MissingValues, NumberFormat, TextFormat } from "./format.ts";
import { listSpellings, remapCodes } from "./levels.ts";
import type { Data } from "./objects.ts";
import { createUnknownColumnError, isTable, type Table } from "./table.ts";

export interface UnreadableCell {
  /** Counted from 0. */
  row: number;
  text: string;
  /** If the cell is ambiguous, a sentence that names the option which resolves it. */
  remedy?: string;
}

const UNSEEN_INDEX = -2;

type LevelMatcher = ReturnType<typeof createLevelMatcher>;
const levelMatchers = new WeakMap<object, [TextFormat, LevelMatcher]>();

/** Cached by the identity of both arguments, so that predicting one row does not cost O(levels). */
function getLevelMatcher(levels: readonly (string | null)[], format: TextFormat): LevelMatcher {
  const cached = levelMatchers.get(levels);
  if (cached?.[0] === format) return cached[1];
  const matcher = createLevelMatcher(levels, format);
  levelMatchers.set(levels, [format, matcher]);
  return matcher;
}

function findDateOrder(column: Column | undefined): DateOrder | undefined {
  try {
    return column?.kind === "text" && column.isDate ? inferDateOrder(column) : undefined;
  } catch (error) {
    if (error instanceof RiataError) return undefined;
    throw error;
  }
}

export class CellReader {
  readonly rowCount: number;
  readonly columnNames: readonly string[];
  readonly #table: Table | undefined;
  readonly #missingValues: MissingValues;
  readonly #readCells: DataSource["readCells"];
  readonly #columnIndices: Map<string, number>;

  /** `missingValues` are added to those of each format, as are those of a `Table`. */
  constructor(data: Data, { missingValues = [] }: { missingValues?: MissingValues } = {}) {
    const table = isTable(data) ? data : undefined;
    const { rowCount, columnNames, readCells } = table
      ? { ...table, readCells: (j: number) => table.columns[j].cells }
      : openDataSource(data);
    this.rowCount = rowCount;
    this.columnNames = columnNames;
    this.#table = table;
    this.#missingValues = [...missingValues, ...(table?.missingValues ?? [])];
    this.#readCells = readCells;
    this.#columnIndices = new Map(columnNames.map((name, j) => [name, j]));
  }

  /** `values` is NaN where a cell is missing or unreadable, and shares no memory with the data. */
  readNumbers(
    name: string,
    format: NumberFormat,
    purpose = "",
  ): { values: Float64Array; unreadable: UnreadableCell[] } {
    const cells = this.#getCells(name, purpose);
    const { values, unreadableRows } = convertNumbers(cells, this.#createParser(name, format));
    const resolvingParser = new NumberParser({ ...format, decimal: ".", dateOrder: "dmy" });
    const option =
      format.quantity === "date" || format.quantity === "serial" ? "dateOrder" : "decimal";
    const unreadable = unreadableRows.map((row): UnreadableCell => {
      const text = getCellText(cells, row) ?? "";
      if (resolvingParser.parseText(text) === undefined) return { row, text };
      return {
        row,
        text,
        remedy: `It can be read in two ways: give readCSV the option ${option}.`,
      };
    });
    return { values: values === cells.numbers ? values.slice() : values, unreadable };
  }

  /** `codes` index `levels`, with MISSING_INDEX where a cell is missing or matches no level. */
  readLevels(
    name: string,
    format: TextFormat,
    levels: readonly (string | null)[],
    purpose = "",
  ): { codes: Int32Array; unreadable: UnreadableCell[] } {
    const cells = this.#getCells(name, purpose);
    const matchLevel = getLevelMatcher(levels, format);
    const isMissingValue = createMissingMatcher(this.#missingValues);
    const { levels: spellings, codes } = listSpellings(cells);
    remapCodes(
      codes,
      spellings.map((text) =>
        isMissingValue(text) ? MISSING_INDEX : (matchLevel(text) ?? UNSEEN_INDEX),
      ),
    );
    const unreadable: UnreadableCell[] = [];
    for (let row = 0; row < codes.length; row++) {
      if (codes[row] !== UNSEEN_INDEX) continue;
      codes[row] = MISSING_INDEX;
      unreadable.push({ row, text: getCellText(cells, row) ?? "" });
    }
    return { codes, unreadable };
  }

  #getCells(name: string, purpose: string): Cells {
    const index = this.#columnIndices.get(name);
    if (index === undefined) throw createUnknownColumnError(name, this.columnNames, purpose);
    return this.#readCells(index);
  }

  /**
   * The decimal mark and date order are readCSV's options, else the saved ones, else the file's. If
   * the file shows another than was saved, a cell that depends on it is unreadable, never misread.
   */
  #createParser(name: string, format: NumberFormat): NumberParser {
    const column = this.#table?.getColumn(name);
    const given = this.#table?.origin.options ?? {};
    const isDate = format.quantity === "date" || format.quantity === "serial";
    const fileMark =
      column?.kind === "number" && !column.ambiguity ? column.format.decimal : undefined;
    const fileOrder = isDate ? findDateOrder(column) : undefined;
    const decimal = given.decimal ? (fileMark ?? given.decimal) : (format.decimal ?? fileMark);
    const dateOrder = given.dateOrder ?? format.dateOrder ?? fileOrder;
    const missingValues = [...(format.missingValues ?? []), ...this.#missingValues];
    const isUnresolved = isDate
      ? fileOrder !== undefined && fileOrder !== dateOrder
      : decimal
        ? fileMark !== undefined && fileMark !== decimal && !column?.isMarkAssumed
        : column?.ambiguity !== undefined;
    return new NumberParser({ ...format, missingValues, decimal, dateOrder }, isUnresolved);
  }
}
