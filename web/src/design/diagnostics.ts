// Translates the core's errors and diagnostics: indices become names and the table's row numbers.
import type { Diagnostic } from "../common/errors.ts";
import { formatList, quote, quoteAll } from "../common/format.ts";
import { MISSING_INDEX } from "../table/column.ts";
import { formatLevelName } from "../terms/categorical.ts";
import type { Sample } from "../terms/term-encoder.ts";
import { listSourceColumns, type Term } from "../terms/terms.ts";
import type { Design } from "./design.ts";
import { listObservedCodes } from "./design-spec.ts";

/** It counts rows and terms from 0, and its message has {placeholders} for names. */
export interface CoreDiagnostic {
  code: string;
  message: string;
  columns: ArrayLike<number>;
  rows: ArrayLike<number>;
}

export type DiagnosticTranslator = (diagnostic: CoreDiagnostic) => Diagnostic;

const capitalize = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** `formatOption` gives the text for a placeholder that names an option, such as {y} or {weights}. */
function substitutePlaceholders(
  { code, message }: CoreDiagnostic,
  columnText: string,
  rows: number[],
  formatOption: (name: string) => string,
): Diagnostic {
  const substitute = (_: string, name: string): string =>
    name === "columns" ? columnText : name === "row" ? String(rows[0]) : formatOption(name);
  const text = capitalize(message.replace(/\{(\w+)\}/g, substitute));
  return { code, message: text, ...(rows.length > 0 && { rows }) };
}

/** For a bare matrix, whose columns have numbers and no names. */
export const translateMatrixDiagnostic: DiagnosticTranslator = (diagnostic) => {
  const columns = Array.from(diagnostic.columns, (j) => String(j + 1));
  const translated = substitutePlaceholders(
    diagnostic,
    formatList(columns),
    Array.from(diagnostic.rows, (i) => i + 1),
    (name) => ({ y: "the response", class: "one of its classes" })[name] ?? `the option ${name}`,
  );
  return { ...translated, ...(columns.length > 0 && { columns }) };
};

/** The names of the levels of `column` whose rows are all in `separatedRows`. */
function listSeparatedLevels(sample: Sample, column: string, separatedRows: Set<number>): string[] {
  const { levels, codes } = sample.getLevelCodes(column);
  const overlappingCodes = new Set(codes.filter((_, row) => !separatedRows.has(row)));
  return listObservedCodes(codes, levels.length)
    .filter((code) => !overlappingCodes.has(code))
    .map((code) => formatLevelName(column, code === MISSING_INDEX ? null : levels[code]));
}

/**
 * If the reference level separates the response, the coefficients of all other levels diverge. So
 * a categorical variable is named by the levels that are fitted exactly, where it has any.
 */
function listSeparatingNames(sample: Sample, terms: Term[], rows: ArrayLike<number>): string[] {
  const separatedRows = new Set(Array.from(rows));
  const levelNames = new Map<string, string[]>();
  return terms.flatMap((term) => {
    if (term.type !== "categorical") return [term.name];
    const separatedLevels =
      levelNames.get(term.column) ?? listSeparatedLevels(sample, term.column, separatedRows);
    const isRepeat = levelNames.has(term.column);
    levelNames.set(term.column, separatedLevels);
    if (separatedLevels.length === 0) return [term.name];
    return isRepeat ? [] : separatedLevels;
  });
}

export function createDiagnosticTranslator({
  spec,
  sample,
  rows,
  options,
  y,
  classes,
}: Design): DiagnosticTranslator {
  return (diagnostic) => {
    const terms = Array.from(diagnostic.columns, (j) => spec.terms[j]);
    const names =
      diagnostic.code === "SEPARATION"
        ? listSeparatingNames(sample, terms, diagnostic.rows)
        : terms.map(({ name }) => name);
    const columns = new Set(listSourceColumns(terms));
    const formatOption = (name: string): string => {
      if (name === "class") return `the class ${quote(classes?.[y[diagnostic.rows[0]]] ?? "")}`;
      const given = options[name as keyof typeof options];
      if (typeof given !== "string") return `the option ${name}`;
      if (terms.length === 0) columns.add(given);
      return `${name === "y" ? "the response" : `the ${name} column`} ${quote(given)}`;
    };
    const rowNumbers = Array.from(diagnostic.rows, (i) => rows[i] + 1);
    const translated = substitutePlaceholders(
      diagnostic,
      quoteAll(names),
      rowNumbers,
      formatOption,
    );
    return { ...translated, ...(columns.size > 0 && { columns: [...columns] }) };
  };
}
