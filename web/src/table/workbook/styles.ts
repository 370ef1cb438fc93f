// Shows a cell's number as its number format does, where that changes the meaning.
import type { Cell } from "../column-builder.ts";
import { EPOCH_SERIAL, formatDate, formatTime, MS_PER_DAY } from "../date-text.ts";
import type { Archive } from "./archive.ts";

export type NumberStyle = (value: number) => Cell;

/** The days from the start of the 1900 date system to that of 1904. */
const DAYS_BEFORE_1904 = 1462;

/** A stand-in code for the built-in date and time formats (ECMA-376, part 1, §18.8.30). */
function getBuiltInCode(id: number): string {
  if ((id >= 18 && id <= 21) || id === 45 || id === 47) return "h";
  const isDate = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return isDate ? "d" : "";
}

function createStyle(code: string, uses1904: boolean): NumberStyle | undefined {
  // A code such as 000000 pads an identifier with zeros.
  if (/^00+$/.test(code))
    return (value) =>
      Number.isInteger(value) && value >= 0 ? String(value).padStart(code.length, "0") : value;
  // Elapsed time, as in [h]:mm, stays a number of days.
  if (/\[(h+|m+|s+)\]/i.test(code)) return undefined;
  const tokens = code.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|general/gi, "");
  if (!/[ymdhs]/i.test(tokens) || /[#?]/.test(tokens)) return undefined;
  const isTime = !/[yd]|mmm/i.test(tokens);
  return (serial) => {
    if (isTime && serial >= 0 && serial < 1) return formatTime(Math.round(serial * MS_PER_DAY));
    const days = serial + (uses1904 ? DAYS_BEFORE_1904 : 0) - EPOCH_SERIAL;
    return formatDate(Math.round(days * MS_PER_DAY)) || serial;
  };
}

/** The style of each cell format, by index; undefined where the number is read as it is. */
export function readStyles(
  archive: Archive,
  path: string,
  uses1904: boolean,
): (NumberStyle | undefined)[] {
  const codes = new Map<number, string>();
  const formatIds: number[] = [];
  let section = "";
  archive.parse(path, {
    onOpen: (name, getAttributes, decode) => {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) section = name;
      if (name === "xf" && section === "cellXfs") formatIds.push(Number(getAttributes().numFmtId));
      if (name !== "numFmt" || section !== "numFmts") return;
      const { numFmtId, formatCode = "" } = getAttributes();
      codes.set(Number(numFmtId), decode(formatCode));
    },
  });
  return formatIds.map((id) => createStyle(codes.get(id) ?? getBuiltInCode(id), uses1904));
}
