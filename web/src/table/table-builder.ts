// Collects the rows of data by column, without the footer.
import { RiataError } from "../common/errors.ts";
import { formatCount } from "../common/format.ts";
import { checkSize } from "../common/size.ts";
import { type Cells, ColumnBuilder } from "./column-builder.ts";
import { findSummaryLabel, hasTotalLabel, isNote, isSummary } from "./footer.ts";
import type { Layout } from "./layout.ts";
import { getTrimmedWidth, isBlank, type LocatedRow } from "./row.ts";

/** A footer is detected within this many rows: fewer in a wide table, since they are buffered. */
function getMaxFooterRows(width: number): number {
  return Math.max(6, Math.min(50, Math.floor(10_000 / width)));
}

export function createRaggedRowError(
  { cells, line }: LocatedRow,
  width: number,
  row?: number,
): RiataError {
  const message = `Line ${line} has ${formatCount(cells.length, "field")}, but the table has ${formatCount(width, "column")}. Look there for a missing or extra separator, or for text that needs quotes. If the line is above or below the data, give readCSV the option headerRow or footerRows.`;
  return new RiataError("RAGGED_ROW", message, { rows: row === undefined ? undefined : [row] });
}

export class TableBuilder {
  rowCount = 0;
  /** The line of a last row that is labeled as a total, but is kept as data. */
  unconfirmedTotalLine: number | undefined;
  /** A column with no name has a builder only once it has a cell. */
  readonly #columns: (ColumnBuilder | undefined)[];
  #trailingColumnCount = 0;
  readonly #minFieldCount: number;
  readonly #capacity: number;
  readonly #footerRowCount: number | undefined;
  /** The latest rows, which may be the footer. */
  readonly #pendingRows: LocatedRow[] = [];

  constructor(
    { header, width }: Layout,
    getMaxRowCount: (width: number) => number,
    footerRowCount: number | undefined,
  ) {
    this.#minFieldCount = header ? getTrimmedWidth(header.names) : width;
    this.#capacity = getMaxRowCount(Math.max(this.#minFieldCount, 1));
    this.#footerRowCount = footerRowCount;
    this.#columns = Array.from({ length: width }, (_, j) =>
      header?.names[j] ? new ColumnBuilder(this.#capacity) : undefined,
    );
  }

  add(row: LocatedRow): void {
    const maxFooterRows = this.#footerRowCount ?? getMaxFooterRows(this.#columns.length);
    if (this.#pendingRows.push(row) > 2 * maxFooterRows) this.#flushAllBut(maxFooterRows);
  }

  /** Returns the lines of the footer. */
  finish(): number[] {
    if (this.#footerRowCount === undefined) this.#flushAllButFooter();
    else this.#flushAllBut(this.#footerRowCount);
    return this.#pendingRows.map(({ line }) => line);
  }

  /** Undefined for a column with neither a name nor a cell. */
  getColumns(): (Cells | undefined)[] {
    return this.#columns.map((column) => column?.toCells(this.rowCount));
  }

  #flushAllBut(keptCount: number): void {
    const rows = this.#pendingRows;
    for (const row of rows.splice(0, Math.max(0, rows.length - keptCount))) this.#append(row);
  }

  /** How many of the last rows are notes, have distinct summary labels, or could be an unlabeled total. */
  #countFooterCandidates(): number {
    const labels = new Set<string | undefined>();
    const firstColumn = this.#columns.findIndex(Boolean);
    const index = this.#pendingRows.findLastIndex((row) => {
      if (isNote(row, this.#minFieldCount)) return false;
      const label = findSummaryLabel(row.cells);
      const isCandidate = label
        ? !labels.has(label)
        : labels.size === 0 && isBlank(row.cells[firstColumn]);
      labels.add(label);
      return !isCandidate;
    });
    return this.#pendingRows.length - 1 - index;
  }

  #flushAllButFooter(): void {
    this.#flushAllBut(this.#countFooterCandidates());
    const candidates = [...this.#pendingRows];
    let followsSummary = false;
    for (const [i, row] of candidates.entries()) {
      if (isNote(row, this.#minFieldCount)) continue;
      followsSummary = isSummary(row.cells, this.getColumns(), followsSummary);
      if (followsSummary) continue;
      this.#flushAllBut(candidates.length - 1 - i);
      if (hasTotalLabel(row.cells)) this.unconfirmedTotalLine = row.line;
    }
  }

  /** Rows may omit trailing unnamed columns, so the file's size does not bound their cells. */
  #createUnnamedColumn(index: number, line: number): ColumnBuilder {
    if (index >= this.#minFieldCount) {
      const remedy = `Line ${line} has cells far beyond the last named column: remove them.`;
      checkSize(this.#capacity, ++this.#trailingColumnCount, { remedy });
    }
    return new ColumnBuilder(this.#capacity);
  }

  #append(row: LocatedRow): void {
    const { cells } = row;
    const columns = this.#columns;
    const width = columns.length;
    if (
      cells.length < this.#minFieldCount ||
      (cells.length > width && getTrimmedWidth(cells) > width)
    )
      throw createRaggedRowError(row, width, this.rowCount + 1);
    for (let j = Math.min(cells.length, width) - 1; j >= 0; j--) {
      if (!columns[j] && !isBlank(cells[j])) columns[j] = this.#createUnnamedColumn(j, row.line);
      columns[j]?.set(this.rowCount, cells[j]);
    }
    this.rowCount++;
  }
}
