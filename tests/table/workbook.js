import writeWorkbook from "write-excel-file/node";

const toCell = (value) => (value instanceof Date ? { value, format: "yyyy-mm-dd" } : value);

/** The bytes of an .xlsx file with these rows of cells, by sheet name. */
export function toWorkbook(sheets) {
  return writeWorkbook(
    Object.entries(sheets).map(([sheet, rows]) => ({
      sheet,
      data: rows.map((row) => row.map(toCell)),
    })),
  ).toBuffer();
}
