// Reads an .xlsx workbook as a table. This directory and its libraries are loaded on demand.
import { RiataError } from "../../common/errors.ts";
import { quote, suggestName } from "../../common/format.ts";
import { checkSize } from "../../common/size.ts";
import type { FileOptions } from "../file-options.ts";
import type { ProgressCallback } from "../records.ts";
import { type FileContents, readSheet, type Sheet } from "../sheet.ts";
import { Archive, type Relationship } from "./archive.ts";
import { readStyles } from "./styles.ts";
import {
  readSharedStrings,
  readWorksheet,
  type WorkbookContext,
  type Worksheet,
} from "./worksheet.ts";

interface SheetEntry {
  name: string;
  path: string;
  isVisible: boolean;
}

/** Longer runs of empty rows or columns are shortened to this, so that a distant cell costs nothing. */
const MAX_EMPTY_RUN = 26;

function findPath(relationships: Relationship[], kind: string): string | undefined {
  return relationships.find((relationship) => relationship.kind === kind)?.path;
}

/** Lists the worksheets. A chart sheet is none. */
function openWorkbook(archive: Archive): { entries: SheetEntry[]; context: WorkbookContext } {
  const path = findPath(archive.listRelationships(""), "officeDocument") ?? "xl/workbook.xml";
  const relationships = archive.listRelationships(path);
  const entries: SheetEntry[] = [];
  let uses1904 = false;
  archive.parse(path, {
    onOpen: (element, getAttributes, decode) => {
      const { date1904, name = "", state = "visible", ...others } = getAttributes();
      if (element === "workbookPr") uses1904 ||= date1904 === "1" || date1904 === "true";
      const id = Object.entries(others).find(([key]) => key.endsWith(":id"))?.[1];
      const target = relationships.find((relationship) => relationship.id === id);
      if (element === "sheet" && target?.kind === "worksheet")
        entries.push({ name: decode(name), path: target.path, isVisible: state === "visible" });
    },
  });
  const stringsPath = findPath(relationships, "sharedStrings");
  const stylesPath = findPath(relationships, "styles");
  const sharedStrings = stringsPath ? readSharedStrings(archive, stringsPath) : [];
  const styles = stylesPath ? readStyles(archive, stylesPath, uses1904) : [];
  return { entries, context: { sharedStrings, styles } };
}

/** The indices of the used columns, and of at most MAX_EMPTY_RUN empty ones before each. */
function listColumns({ rows }: Worksheet): number[] {
  const isUsed: boolean[] = [];
  for (const cells of rows.values())
    cells.forEach((_, j) => {
      isUsed[j] = true;
    });
  const columns: number[] = [];
  isUsed.forEach((_, j) => {
    for (let k = Math.max(j - MAX_EMPTY_RUN, (columns.at(-1) ?? -1) + 1); k <= j; k++)
      columns.push(k);
  });
  return columns;
}

function toSheet(worksheet: Worksheet): Sheet {
  const { rows } = worksheet;
  const columns = listColumns(worksheet);
  checkSize(rows.size, columns.length);
  return {
    read: (visit) => {
      let previous = 0;
      for (const [number, cells] of rows) {
        for (let line = Math.max(previous + 1, number - MAX_EMPTY_RUN); line < number; line++)
          if (!visit([], line)) return;
        if (
          !visit(
            columns.map((j) => cells[j] ?? ""),
            number,
          )
        )
          return;
        previous = number;
      }
    },
    getMaxRowCount: () => rows.size,
  };
}

interface ChosenSheet {
  name: string;
  worksheet: Worksheet;
  sheetNames: string[];
  nonEmptyCount: number;
}

/** The sheet that is named, or the visible one with the most non-empty cells. */
function chooseSheet(
  bytes: Uint8Array,
  name: string | undefined,
  onProgress: ProgressCallback,
): ChosenSheet {
  const archive = new Archive(bytes);
  const { entries, context } = openWorkbook(archive);
  const sheetNames = entries.filter(({ isVisible }) => isVisible).map((entry) => entry.name);
  const candidates = entries.filter((entry) =>
    name === undefined ? entry.isVisible : entry.name === name,
  );
  if (name !== undefined && candidates.length === 0) {
    const message = `The workbook has no sheet ${quote(name)}. ${suggestName(name, sheetNames)}`;
    throw new RiataError("INVALID_OPTION", message);
  }
  if (candidates.length === 0) throw new Error("it has no visible worksheet");
  const worksheet: Worksheet = { rows: new Map(), cellCount: 0 };
  const chosen: ChosenSheet = { name: "", worksheet, sheetNames, nonEmptyCount: 0 };
  for (const [i, entry] of candidates.entries()) {
    const worksheet = readWorksheet(archive, entry.path, context, (done, total) =>
      onProgress(i + done / total, candidates.length),
    );
    if (worksheet.cellCount > 0) chosen.nonEmptyCount++;
    if (worksheet.cellCount > chosen.worksheet.cellCount)
      Object.assign(chosen, { name: entry.name, worksheet });
  }
  return chosen;
}

export function readWorkbook(
  bytes: Uint8Array,
  options: FileOptions,
  onProgress: ProgressCallback,
): FileContents {
  let chosen: ChosenSheet;
  try {
    chosen = chooseSheet(bytes, options.sheet, onProgress);
  } catch (cause) {
    if (cause instanceof RiataError || /allocation failed/i.test(String(cause))) throw cause;
    const message = `The file is a zip archive, but not a readable .xlsx workbook: ${(cause as Error).message}. Save the data again as .xlsx or CSV.`;
    throw new RiataError("BINARY_FILE", message, { cause });
  }
  const contents = readSheet(toSheet(chosen.worksheet), options);
  const { origin } = contents.table;
  origin.sheetNames = chosen.sheetNames;
  if (chosen.nonEmptyCount > 1) {
    const message = `Read the largest sheet, ${quote(chosen.name)}. For another, give readCSV the option sheet.`;
    origin.layoutDiagnostics.unshift({ code: "SHEET_CHOSEN", message });
  }
  return contents;
}
