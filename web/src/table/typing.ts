// Gives each column of cells its type and format, and reports each decision.
import type { Diagnostic } from "../common/errors.ts";
import { formatCount, formatList, quote } from "../common/format.ts";
import { getOwnProperty } from "../common/values.ts";
import { detectDates } from "./classify.ts";
import {
  type Column,
  createNumericColumn,
  createTextColumn,
  type NumericColumn,
  type TextColumn,
} from "./column.ts";
import { type Cells, getCellText } from "./column-builder.ts";
import { convertNumbers, NumberParser } from "./conversion.ts";
import { type DateOrder, isDateText } from "./date-text.ts";
import type { MissingValues, NumberFormat } from "./format.ts";
import { groupLevels } from "./levels.ts";
import { detectMissingCodes } from "./missing-codes.ts";
import {
  findDecimalMark,
  findMaxListLength,
  inferAnnotations,
  isNumericSurvey,
  NumberSurvey,
} from "./number-inference.ts";
import { type DecimalMark, isAmbiguous, isMultiplier, parseNumberText } from "./number-text.ts";

export interface TypingOptions {
  /** The decimal mark of numbers such as 1,234 that could be read either way. */
  decimal?: DecimalMark;
  /** The order of day, month and year in dates such as 01/02/2024. */
  dateOrder?: DateOrder;
  /** Further cell values that mean missing. Giving it, even as `[]`, turns detection off. */
  missingValues?: MissingValues;
  /** The types of some columns, by name. The others are detected. */
  columnTypes?: Readonly<Record<string, "text" | "number">>;
  /** Whether the source often writes a thousand as 1.000, as a file with semicolons does. @internal */
  pointMayGroup?: boolean;
}

export interface NamedCells {
  name: string;
  cells: Cells;
  isRowLabel?: boolean;
}

export interface TypedColumns {
  columns: Column[];
  diagnostics: Diagnostic[];
}

/** The rows of bare numbers other than 0. Beside 12% or 12k, their unit is unknown. */
function findBareRows(values: Float64Array, { numbers }: Cells): number[] {
  return numbers ? Array.from(values.keys()).filter((row) => values[row] && numbers[row]) : [];
}

function findFiniteExtremes(values: Float64Array): [min: number, max: number] {
  let min = Infinity;
  let max = -Infinity;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value < min && value !== -Infinity) min = value;
    if (value > max && value !== Infinity) max = value;
  }
  return [min, max];
}

class ColumnTyper {
  readonly diagnostics: Diagnostic[] = [];
  readonly #options: TypingOptions;

  constructor(options: TypingOptions) {
    this.#options = options;
  }

  getDeclaredType(name: string): "text" | "number" | undefined {
    return getOwnProperty(this.#options.columnTypes, name);
  }

  /** Returns undefined for a column of text. */
  surveyNumbers({ name, cells }: NamedCells): NumberSurvey | undefined {
    const declaredType = this.getDeclaredType(name);
    if (declaredType === "text") return undefined;
    const survey = new NumberSurvey(cells, this.#options.missingValues, !declaredType);
    if (declaredType || isNumericSurvey(survey)) return survey;
    if (survey.hasInexactInteger)
      this.reportAsText(name, "integers with more digits than a number holds");
    return undefined;
  }

  reportAsText(name: string, contents: string): void {
    const message = `Column ${quote(name)} has ${contents}, so it is read as text. To read numbers, give readCSV the option columnTypes.`;
    this.diagnostics.push({ code: "NUMBERS_AS_TEXT", message, columns: [name] });
  }

  createText({ name, cells }: NamedCells): TextColumn {
    const { missingValues, dateOrder } = this.#options;
    const isDeclared = this.getDeclaredType(name) === "text";
    const grouped = groupLevels(cells, missingValues, isDeclared);
    const isCaseSensitive = grouped.isCaseSensitive || undefined;
    const format = { type: "text", missingValues, isCaseSensitive } as const;
    const column = createTextColumn(name, grouped, format, cells);
    if (grouped.merges.length > 0) {
      const merges = grouped.merges.map(([from, to]) => `${quote(from)} as ${quote(to)}`);
      const message = `Column ${quote(name)} spells a level in more than one way. Read ${formatList(merges, 5)}.`;
      this.diagnostics.push({ code: "MERGED_LEVELS", message, columns: [name] });
    }
    if (column.levels.includes("NA")) {
      const message = `In column ${quote(name)}, NA stands among other codes, so it is read as a level. If it is a missing value, give the option missingValues.`;
      this.diagnostics.push({ code: "NA_LEVEL", message, columns: [name] });
    }
    if (isDeclared || !detectDates(column)) return column;
    column.isDate = true;
    if (dateOrder) column.format.dateOrder = dateOrder;
    this.#reportNonDates(column);
    return column;
  }

  #reportNonDates({ name, levels, codes, cells }: TextColumn): void {
    // Timestamps are mostly distinct, so ISO text skips the parser.
    const isStray = levels.map((level) => !/^\d{4}-\d\d-\d\d/.test(level) && !isDateText(level));
    if (!isStray.includes(true)) return;
    const rows = Array.from(codes.keys()).filter((row) => isStray[codes[row]]);
    this.#reportStrays(name, cells, rows, "dates");
  }

  #reportStrays(name: string, cells: Cells, rows: number[], contents: string): void {
    const examples = rows.map((row, i) =>
      i > 5 ? "" : `${quote(getCellText(cells, row) ?? "")} in row ${row + 1}`,
    );
    this.diagnostics.push({
      code: "STRAY_TEXT",
      message: `Column ${quote(name)} holds ${contents}, except for ${formatCount(rows.length, "cell")} read as missing: ${formatList(examples, 5)}.`,
      columns: [name],
      rows: rows.map((row) => row + 1),
    });
  }

  #reportAnnotations(name: string, survey: NumberSurvey, format: NumberFormat): void {
    const { unit, annotations = [], decimal } = format;
    const bounds = annotations.filter((annotation) => survey.boundCounts.has(annotation));
    const flags = annotations.filter((annotation) => !bounds.includes(annotation));
    const otherMark = decimal === "," ? "." : ",";
    const steps = [
      unit && unit !== "%" && `the unit ${quote(unit)} is removed`,
      bounds.length > 0 &&
        `a value after ${formatList(bounds.map(quote), 2, "or")} is read as the limit itself`,
      flags.length > 0 && `the flag ${formatList(flags.map(quote), 5, "or")} is removed`,
      survey.decisiveCounts[otherMark] > 0 &&
        `${quote(otherMark)} is also the decimal mark in ${formatCount(survey.decisiveCounts[otherMark], "cell")}`,
    ].filter((step) => typeof step === "string" && step !== "") as string[];
    if (steps.length === 0) return;
    const message = `Column ${quote(name)} is read as numbers: ${formatList(steps)}. To read levels, name it in the option categorical.`;
    this.diagnostics.push({ code: "ANNOTATED_NUMBERS", message, columns: [name] });
  }

  /** The diagnostic for the first cell whose `marks` could group thousands or start the decimals. */
  describeAmbiguity({ name, cells }: NamedCells, marks: RegExp): Diagnostic | undefined {
    for (let row = 0; row < cells.rowCount; row++) {
      const isWritten = cells.stringCodes?.[row] || cells.notations?.[row];
      const text = (isWritten && getCellText(cells, row)) || "";
      const parsed = marks.test(text) ? parseNumberText(text) : undefined;
      if (!parsed || !isAmbiguous(parsed)) continue;
      const message = `Column ${quote(name)} has ${quote(text)} in row ${row + 1}, and nothing shows whether that mark groups thousands or starts the decimals. Give readCSV the option decimal: "." or decimal: ",".`;
      return { code: "AMBIGUOUS_NUMBER", message, columns: [name], rows: [row + 1] };
    }
    return undefined;
  }

  /** Converts the cells, and completes `format` with what they show. */
  #readValues(
    { name, cells }: NamedCells,
    survey: NumberSurvey | undefined,
    format: NumberFormat,
  ): Float64Array {
    if (!survey && !format.missingValues && cells.numbers) return cells.numbers;
    const { decimal } = format;
    if (survey) {
      Object.assign(format, inferAnnotations(survey));
      this.#reportAnnotations(name, survey, format);
    }
    // Notations matter only to cells such as 1,234, and to the text of a number beside a unit.
    const needsNotations = format.unit || survey?.ambiguousCounts[decimal === "," ? "." : ","];
    const relevantCells = needsNotations ? cells : { ...cells, notations: undefined };
    let { values, unreadableRows } = convertNumbers(relevantCells, new NumberParser(format));
    if (format.unit && isMultiplier(format.unit)) {
      // The array is a copy, since the cells with a unit are strings.
      unreadableRows = [...unreadableRows, ...findBareRows(values, cells)].sort((a, b) => a - b);
      for (const row of unreadableRows) values[row] = Number.NaN;
    }
    if (unreadableRows.length > 0) this.#reportStrays(name, cells, unreadableRows, "numbers");
    format.strayWords = [...new Set(unreadableRows.map((row) => getCellText(cells, row) ?? ""))];
    return values;
  }

  /** `survey` is undefined if all cells came as numbers. */
  createNumeric(
    source: NamedCells,
    survey: NumberSurvey | undefined,
    decimal: DecimalMark | undefined,
  ): NumericColumn {
    const { name, cells } = source;
    const { missingValues } = this.#options;
    const isDeclared = this.getDeclaredType(name) === "number";
    const quantity = isDeclared && survey?.numberCount === 0 ? "boolean" : "number";
    const format: NumberFormat = { type: "number", quantity, decimal, missingValues };
    let values = this.#readValues(source, survey, format);
    const extremes = findFiniteExtremes(values);
    if (extremes[0] === 0 && extremes[1] === 1) format.quantity = "boolean";
    const codes = missingValues ? undefined : detectMissingCodes(name, values, extremes);
    if (codes) {
      this.diagnostics.push(codes.diagnostic);
      Object.assign(format, codes.format);
      values = convertNumbers(cells, new NumberParser(format)).values;
    }
    const column = createNumericColumn(name, values, format, cells);
    if (!isDeclared && detectDates(column)) column.isDate = true;
    return column;
  }
}

function describeMissingCells(columns: Column[]): Diagnostic[] {
  const incompleteColumns = columns.filter(({ missingCount }) => missingCount > 0);
  if (incompleteColumns.length === 0) return [];
  const counts = incompleteColumns.map(
    ({ name, missingCount }) => `${missingCount} in ${quote(name)}`,
  );
  const message = `Missing cells: ${formatList(counts, 30)}.`;
  return [{ code: "MISSING_CELLS", message, columns: incompleteColumns.map(({ name }) => name) }];
}

export function typeColumns(sources: NamedCells[], options: TypingOptions): TypedColumns {
  const typer = new ColumnTyper(options);
  const isNative = ({ name, cells }: NamedCells): boolean =>
    Boolean(cells.numbers && !cells.notations && !cells.stringCodes) &&
    typer.getDeclaredType(name) !== "text";
  const surveys = sources.map((source) =>
    isNative(source) ? undefined : typer.surveyNumbers(source),
  );

  // Where other columns show decimal points, "2,3" may be a list.
  const showsPoint =
    options.decimal === "." || surveys.some((survey) => survey && findDecimalMark(survey) === ".");
  for (const [j, { name, cells }] of sources.entries()) {
    if (!surveys[j]?.decisiveCounts[","] || typer.getDeclaredType(name)) continue;
    if (findMaxListLength(cells) <= (showsPoint && options.decimal !== "," ? 1 : 2)) continue;
    typer.reportAsText(name, "lists of choices, separated by commas");
    surveys[j] = undefined;
  }

  // A column that does not show its decimal mark takes that of the others.
  const shownMarks = surveys.map((survey) => survey && findDecimalMark(survey));
  const marks = new Set(shownMarks.filter((mark) => mark !== undefined));
  const commonMark = options.decimal ?? (marks.size === 1 ? [...marks][0] : undefined);
  const pointMayGroup = marks.has(",") || options.pointMayGroup;

  const columns = sources.map((source, j): Column => {
    const survey = surveys[j];
    if (!survey && !isNative(source)) return typer.createText(source);
    const decimal = shownMarks[j] ?? commonMark;
    const { ".": pointCount = 0, ",": commaCount = 0 } = survey?.ambiguousCounts ?? {};
    const ambiguity =
      !decimal && (commaCount > 0 || (pointMayGroup && pointCount > 0))
        ? typer.describeAmbiguity(source, pointMayGroup ? /[.,]/ : /,/)
        : undefined;
    const fallbackMark = pointCount + commaCount > 0 ? "." : undefined;
    const column = typer.createNumeric(source, survey, decimal ?? fallbackMark);
    if (ambiguity) typer.diagnostics.push(ambiguity);
    if (decimal) return column;
    column.isMarkAssumed = true;
    column.ambiguity = ambiguity;
    return column;
  });
  for (const [j, { isRowLabel }] of sources.entries()) if (isRowLabel) columns[j].isRowLabel = true;
  return { columns, diagnostics: [...typer.diagnostics, ...describeMissingCells(columns)] };
}
