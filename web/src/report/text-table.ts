/** Formatted cells, which a summary prints as text and the explorer renders as HTML. */
export interface TextTable {
  head: string[];
  rows: string[][];
}

/** Aligns the first column to the left and the others to the right. */
export function formatTextTable({ head, rows }: TextTable): string {
  const lines = [head, ...rows];
  const widths = head.map((_, j) => lines.reduce((max, line) => Math.max(max, line[j].length), 0));
  const alignCell = (cell: string, j: number): string =>
    j === 0 ? cell.padEnd(widths[j]) : cell.padStart(widths[j]);
  return lines.map((line) => line.map(alignCell).join("  ").trimEnd()).join("\n");
}
