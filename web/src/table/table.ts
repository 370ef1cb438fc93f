import { type Diagnostic, RiataError } from "../common/errors.ts";
import { quote, suggestName } from "../common/format.ts";
import { toPlain } from "../common/values.ts";
import { assertUnambiguous, type Column } from "./column.ts";
import type { MissingValues } from "./format.ts";
import { type NamedCells, type TypingOptions, typeColumns } from "./typing.ts";

/** What is known of a table apart from its cells. */
export interface TableOrigin {
  rowCount: number;
  options: TypingOptions;
  /** The decisions about sheets, skipped lines and names. */
  layoutDiagnostics: Diagnostic[];
  sheetNames: string[];
}

/** A table as plain data, which can be posted to another thread. */
export interface TableContents {
  origin: TableOrigin;
  columns: Column[];
  /** The decisions about types. */
  diagnostics: Diagnostic[];
}

export function createUnknownColumnError(
  name: string,
  columnNames: readonly string[],
  purpose = "",
): RiataError {
  const message = `The data have no column ${quote(String(name))}${purpose}. ${suggestName(String(name), columnNames)}`;
  return new RiataError("UNKNOWN_COLUMN", message, { columns: [name] });
}

export function createTableContents(sources: NamedCells[], origin: TableOrigin): TableContents {
  const names = sources.map(({ name }) => name);
  for (const name of Object.keys(origin.options.columnTypes ?? {}))
    if (!names.includes(name))
      throw createUnknownColumnError(name, names, ", which the option columnTypes names");
  return { origin, ...typeColumns(sources, origin.options) };
}

/** Every typed array of a table. */
export function listArrays({ columns }: TableContents): (ArrayBufferView | undefined)[] {
  return columns.flatMap((column) => {
    const { numbers, notations, stringCodes } = column.cells;
    return [
      numbers,
      notations,
      stringCodes,
      column.kind === "number" ? column.values : column.codes,
    ];
  });
}

/** Columns of numbers or text, as `readCSV` gives them. */
export class Table {
  readonly columnNames: readonly string[];
  readonly rowCount: number;
  readonly diagnostics: readonly Diagnostic[];
  /** The visible worksheets of a workbook; empty for any other source. */
  readonly sheetNames: readonly string[];
  /** The option `missingValues`, if it was given. */
  readonly missingValues: MissingValues | undefined;
  /** @internal */
  readonly columns: readonly Column[];
  /** @internal */
  readonly origin: TableOrigin;
  /** Not a #private field or a Map, neither of which works through a Proxy. @internal */
  readonly columnIndices: Record<string, number | undefined> = Object.create(null);

  /** @internal */
  constructor({ origin, columns, diagnostics }: TableContents) {
    this.columnNames = columns.map(({ name }) => name);
    this.rowCount = origin.rowCount;
    this.diagnostics = [...origin.layoutDiagnostics, ...diagnostics];
    this.sheetNames = origin.sheetNames;
    this.missingValues = origin.options.missingValues;
    this.columns = columns;
    this.origin = origin;
    for (const [j, { name }] of columns.entries()) this.columnIndices[name] = j;
    // Vue does not make a non-extensible object reactive, which would slow every access to a level.
    Object.preventExtensions(this);
  }

  /** A copy of a column: numbers with NaN for a missing value, or text with null. */
  column(name: string): Float64Array | (string | null)[] {
    const column = this.getColumn(name);
    assertUnambiguous(column);
    if (column.kind === "number") return column.values.slice();
    return Array.from(column.codes, (code) => column.levels[code] ?? null);
  }

  /** The column itself. `purpose` says in an error what required it. @internal */
  getColumn(name: string, purpose = ""): Column {
    const index = this.columnIndices[name];
    if (index === undefined) throw createUnknownColumnError(name, this.columnNames, purpose);
    return this.columns[index];
  }

  /** An object of columns, which is itself valid `data`. */
  toJSON(): unknown {
    return toPlain(Object.fromEntries(this.columnNames.map((name) => [name, this.column(name)])));
  }
}

/** Each entry of the package has its own copy of the class, so a table is recognized by its method. */
export function isTable(data: unknown): data is Table {
  const table = data as Partial<Table> | null | undefined;
  return typeof table?.getColumn === "function" && table.origin !== undefined;
}
