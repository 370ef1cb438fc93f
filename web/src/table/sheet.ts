// Reads rows of cells, from a text file or a worksheet, as a table.
import { type Diagnostic, RiataError } from "../common/errors.ts";
import { deduplicateNames, formatList, quoteAll } from "../common/format.ts";
import type { Cells } from "./column-builder.ts";
import type { FileOptions } from "./file-options.ts";
import { detectLayout, type Header, type Layout } from "./layout.ts";
import { isBlankRow, isComment, type Row, type RowReader, sampleRows } from "./row.ts";
import { createTableContents, type TableContents } from "./table.ts";
import { TableBuilder } from "./table-builder.ts";
import { transposeRows } from "./transpose.ts";
import type { NamedCells } from "./typing.ts";

export interface Sheet {
  read: RowReader;
  /** An upper bound on the rows that have `width` cells. */
  getMaxRowCount: (width: number) => number;
  /** Undefined for a worksheet. */
  delimiter?: string;
}

/** A file's records as given, for writing them out again beside new columns. */
export interface SourceRows {
  /** Every record, with titles, blank rows and totals. They are transposed if the table is. */
  rows: Row[];
  /** The index in `rows` of the names. */
  headerIndex: number | undefined;
  /** The index in `rows` of each row of the table. */
  rowIndices: Int32Array;
  columnCount: number;
  /** Undefined for a workbook. */
  delimiter: string | undefined;
}

export interface FileContents {
  table: TableContents;
  /** Present if the option `keepsSource` is set. */
  source?: SourceRows;
}

/** Adds the rows of data to `builder`, and returns the non-blank lines that hold no data or names. */
function readDataRows(read: RowReader, layout: Layout, builder: TableBuilder): number[] {
  const { header, dataLine, width } = layout;
  const headerCells = header && !header.resemblesData && width > 1 ? header.row.cells : undefined;
  const repeatsHeader = (cells: Row): boolean =>
    cells[0] === headerCells?.[0] && cells.every((cell, j) => cell === headerCells?.[j]);
  const skippedLines: number[] = [];
  let followsBlankRow = false;
  read((cells, line) => {
    const isBlankLine = isBlankRow(cells);
    if (!isBlankLine && line !== header?.row.line && line !== header?.joinedLine) {
      if (line < dataLine || repeatsHeader(cells) || isComment(cells, width))
        skippedLines.push(line);
      else builder.add({ cells, line, followsBlankRow });
    }
    followsBlankRow = isBlankLine;
    return true;
  });
  return skippedLines.concat(builder.finish());
}

function readSourceRows(sheet: Sheet, layout: Layout, skippedLines: number[]): SourceRows {
  const { header, dataLine, width } = layout;
  const skipped = new Set(skippedLines);
  const rows: Row[] = [];
  const rowIndices: number[] = [];
  let headerIndex: number | undefined;
  sheet.read((cells, line) => {
    const isHeaderRow = line === header?.row.line;
    if (isHeaderRow) headerIndex = rows.length;
    if (line >= dataLine && !skipped.has(line) && !isBlankRow(cells)) rowIndices.push(rows.length);
    rows.push(isHeaderRow && cells.length < width ? ["", ...cells] : cells);
    return true;
  });
  const { delimiter } = sheet;
  return {
    rows,
    headerIndex,
    rowIndices: Int32Array.from(rowIndices),
    columnCount: width,
    delimiter,
  };
}

function describeSkippedLines(lines: number[], noun: string): Diagnostic[] {
  if (lines.length === 0) return [];
  const message = `Skipped as a title, comment, total or further header: ${noun}${lines.length > 1 ? "s" : ""} ${formatList(lines)}. To choose the rows yourself, give readCSV the options headerRow, dataRow and footerRows.`;
  return [{ code: "SKIPPED_LINES", message }];
}

function describeKeptTotal(line: number | undefined, noun: string): Diagnostic[] {
  if (line === undefined) return [];
  const message = `The label on ${noun} ${line} suggests a total, but its numbers are not the sums of their columns, so it is read as data. To skip it, give readCSV the option footerRows.`;
  return [{ code: "TOTAL_ROW_KEPT", message }];
}

function describeHeader(header: Header | undefined, options: FileOptions): Diagnostic[] {
  if (!header) {
    const message =
      "The first row looks like data, so the columns are named column1, column2 and so on. If it is a header, give readCSV the option header: true.";
    return [{ code: "NO_HEADER", message }];
  }
  const { row, joinedLine, resemblesData } = header;
  if (joinedLine !== undefined) {
    const message = `Names that are blank or repeated on line ${row.line} are joined with line ${joinedLine}. To take them from one line, give readCSV the option headerRow.`;
    return [{ code: "HEADER_CHOSEN", message }];
  }
  if (!resemblesData || options.header || options.headerRow) return [];
  const message = `Line ${row.line} is read as the names, although it resembles the data. If it is data, give readCSV the option header: false.`;
  return [{ code: "HEADER_CHOSEN", message }];
}

function nameColumns(header: Header | undefined, columns: (Cells | undefined)[]): NamedCells[] {
  const names = deduplicateNames(columns.map((_, j) => header?.names[j] || `column${j + 1}`));
  const firstIndex = columns.findIndex(Boolean);
  return columns.flatMap((cells, j) =>
    cells ? { name: names[j], cells, isRowLabel: j === firstIndex && header?.names[j] === "" } : [],
  );
}

function describeRenaming(header: Header | undefined, columns: NamedCells[]): Diagnostic[] {
  const givenNames = new Set(header?.names);
  const renamed = columns.map(({ name }) => name).filter((name) => !givenNames.has(name));
  if (!header || renamed.length === 0) return [];
  const message = `Columns whose name was empty or repeated are named ${quoteAll(renamed)}.`;
  return [{ code: "RENAMED_COLUMNS", message, columns: renamed }];
}

function readTransposedSheet(sheet: Sheet, options: FileOptions): FileContents {
  const { read, rowCount, skippedLines } = transposeRows(sheet.read, options);
  const layoutOptions = {
    header: options.header ?? true,
    headerRow: undefined,
    footerRows: undefined,
  };
  const transposed = { ...sheet, read, getMaxRowCount: () => rowCount };
  const contents = readTable(transposed, { ...options, ...layoutOptions }, "column");
  contents.table.origin.layoutDiagnostics.unshift(...describeSkippedLines(skippedLines, "line"));
  return contents;
}

/** `lineNoun` is what a row of `sheet` is in the file. */
function readTable(sheet: Sheet, options: FileOptions, lineNoun: string): FileContents {
  const layout = detectLayout(sampleRows(sheet.read, options.headerRow), options);
  const builder = new TableBuilder(layout, sheet.getMaxRowCount, options.footerRows);
  const skippedLines = readDataRows(sheet.read, layout, builder);
  const { rowCount } = builder;
  if (rowCount === 0) {
    const message = `The file has no data after line ${layout.dataLine - 1}.`;
    throw new RiataError("EMPTY_FILE", message);
  }

  const columns = nameColumns(layout.header, builder.getColumns());
  const { decimal, dateOrder, missingValues, columnTypes } = options;
  const table = createTableContents(columns, {
    rowCount,
    options: {
      decimal,
      dateOrder,
      missingValues,
      columnTypes,
      pointMayGroup: sheet.delimiter === ";",
    },
    layoutDiagnostics: [
      ...describeSkippedLines(skippedLines, lineNoun),
      ...describeKeptTotal(builder.unconfirmedTotalLine, lineNoun),
      ...describeHeader(layout.header, options),
      ...describeRenaming(layout.header, columns),
    ],
    sheetNames: [],
  });
  return {
    table,
    source: options.keepsSource ? readSourceRows(sheet, layout, skippedLines) : undefined,
  };
}

export function readSheet(sheet: Sheet, options: FileOptions): FileContents {
  return options.transpose
    ? readTransposedSheet(sheet, options)
    : readTable(sheet, options, "line");
}
