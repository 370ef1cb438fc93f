// Turns a sheet with variables in rows into one with variables in columns.
import type { FileOptions } from "./file-options.ts";
import { isNote } from "./footer.ts";
import { countPreambleRows } from "./layout.ts";
import {
  getTrimmedWidth,
  isBlankRow,
  isComment,
  type LocatedRow,
  type Row,
  type RowReader,
  sampleRows,
} from "./row.ts";
import { createRaggedRowError } from "./table-builder.ts";

export interface TransposedRows {
  read: RowReader;
  rowCount: number;
  /** The lines of the original sheet that hold no variable. */
  skippedLines: number[];
}

/** `headerRow` is the first line of the variables, and `footerRows` counts lines after the last. */
export function transposeRows(
  read: RowReader,
  { headerRow, footerRows }: FileOptions,
): TransposedRows {
  const sample = sampleRows(read, headerRow);
  const start = headerRow ? 0 : countPreambleRows(sample);
  const first: LocatedRow | undefined = sample[start];
  // R's write.table gives the first line no cell above the names.
  const lacksCorner =
    first && getTrimmedWidth(sample[start + 1]?.cells ?? []) === first.cells.length + 1;
  const width = lacksCorner ? first.cells.length + 1 : getTrimmedWidth(first?.cells ?? []);

  const rows: LocatedRow[] = [];
  const skippedLines: number[] = [];
  read((cells, line) => {
    if (isBlankRow(cells)) return true;
    const isFirst = line === first?.line;
    if (!first || line < first.line || (!isFirst && isComment(cells, width)))
      skippedLines.push(line);
    else
      rows.push({
        cells: isFirst && lacksCorner ? ["", ...cells] : cells,
        line,
        followsBlankRow: false,
      });
    return true;
  });
  const end =
    footerRows === undefined
      ? 1 + rows.findLastIndex((row) => !isNote(row, width))
      : rows.length - footerRows;
  skippedLines.push(...rows.splice(Math.max(0, end)).map(({ line }) => line));
  const raggedRow = rows.find(({ cells }) => cells.length < width);
  if (raggedRow) throw createRaggedRowError(raggedRow, width);

  const rowCount = rows.reduce((max, { cells }) => Math.max(max, getTrimmedWidth(cells)), 0);
  const overlongRow = rows.find(
    ({ cells }) => getTrimmedWidth(cells) > (first?.cells.length ?? 0) + Number(lacksCorner),
  );
  if (overlongRow) throw createRaggedRowError(overlongRow, width);
  const getRow = (index: number): Row => rows.map(({ cells }) => cells[index] ?? "");
  return {
    read: (visit) => {
      for (let i = 0; i < rowCount && visit(getRow(i), i + 1); i++);
    },
    rowCount,
    skippedLines,
  };
}
