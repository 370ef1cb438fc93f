// Reads new rows by a saved design. Nothing is inferred from them, so no row affects another.
import { RiataError } from "../common/errors.ts";
import { quote, suggestName } from "../common/format.ts";
import {
  type DesignSpec,
  OFFSET_OPTIONS,
  type OffsetOption,
  type OffsetSpec,
  type SourceColumnSpec,
} from "../design/design-spec.ts";
import type { DataOptions, PerRow } from "../design/options.ts";
import { validateRowCount } from "../design/row-values.ts";
import { createTermSource } from "../design/sample.ts";
import { addSparseSource, SparseColumns, toDenseColumn } from "../design/sparse-columns.ts";
import { CellReader } from "../table/cell-reader.ts";
import { MISSING_INDEX } from "../table/column.ts";
import type { NumberFormat, TextFormat } from "../table/format.ts";
import type { Data } from "../table/objects.ts";
import {
  type LevelCodes,
  type SparseColumn,
  type TermSource,
  UNKNOWN_INDEX,
} from "../terms/term-encoder.ts";
import { createDomainTests } from "../terms/terms.ts";
import {
  type CellIssue,
  createInvalidCellError,
  type InvalidPolicy,
  isInvalid,
} from "./cell-issues.ts";

export interface NewRowOptions extends Pick<DataOptions, "missingValues" | "sparse"> {
  offset?: PerRow;
  exposure?: PerRow;
}

/** A text column's saved levels, prepared once for all predictions. */
interface LevelTable {
  /** The fitted levels, and then the unfitted values. */
  levels: string[];
  fittedCount: number;
  hasMissingLevel: boolean;
}

export interface NewRows {
  /** An invalid cell is missing here. */
  source: TermSource;
  /** The offset plus the logarithm of the exposure. NaN where one is invalid and has no saved mean. */
  offsets: Float64Array;
  /** In order of row. */
  issues: CellIssue[];
}

interface NumberRule {
  isValid(value: number): boolean;
  /** The reason to report for a value that is not valid. */
  classify(value: number): CellIssue["reason"];
}

const PURPOSE = ", which the model needs";

/** With `sparse`, data that have no columns have its rows. */
function openCells(
  data: Data,
  sparse: SparseColumns | undefined,
  { missingValues }: NewRowOptions,
): CellReader {
  const cells = new CellReader(data, { missingValues });
  if (sparse && cells.columnNames.length === 0 && cells.rowCount === 0)
    return new CellReader(Array.from({ length: sparse.matrix.rows }, () => ({})));
  sparse?.validateAgainst(cells);
  return cells;
}

/** Whether no value of the column can be missing or invalid, so that it need not be read by cell. */
function isValidAsStored(
  { matrix: { values, columnPointers }, index }: SparseColumn,
  { format }: SourceColumnSpec,
  { missingValues }: NewRowOptions,
): boolean {
  const hasCodes = missingValues !== undefined || Object.keys(format).length > 1;
  return (
    !hasCodes &&
    values.subarray(columnPointers[index], columnPointers[index + 1]).every(Number.isFinite)
  );
}

/** Reads one batch of rows, and collects the issues of its cells. */
class BatchReader {
  readonly issues: CellIssue[] = [];

  constructor(
    readonly cells: CellReader,
    /** Whether `issues` also lists the cells that are no error. */
    readonly listsAll: boolean,
  ) {}

  #report(
    row: number,
    column: string,
    value: CellIssue["value"],
    reason: CellIssue["reason"],
  ): void {
    if (this.listsAll || (reason !== "missing" && reason !== "unfitted"))
      this.issues.push({ row: row + 1, column, value, reason });
  }

  /** The column's numbers, with NaN for each cell that is missing, unreadable or invalid by `rule`. */
  #readValidNumbers(
    cells: CellReader,
    name: string,
    format: NumberFormat,
    rule: NumberRule,
  ): Float64Array {
    const { values, unreadable } = cells.readNumbers(name, format, PURPOSE);
    const isDate = format.quantity === "date" || format.quantity === "serial";
    const ambiguity = isDate ? "ambiguousDate" : "ambiguousNumber";
    for (const { row, text, remedy } of unreadable)
      this.#report(row, name, text, remedy ? ambiguity : "notNumeric");
    const unreadableRows = new Set(unreadable.map(({ row }) => row));
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (rule.isValid(value) || unreadableRows.has(row)) continue;
      this.#report(row, name, Number.isNaN(value) ? null : value, rule.classify(value));
      values[row] = Number.NaN;
    }
    return values;
  }

  readNumbers(
    { name, format, unfittedValues }: SourceColumnSpec,
    isInDomain: ((value: number) => boolean) | undefined,
    cells = this.cells,
  ): Float64Array {
    const { indicatorCode } = format as NumberFormat;
    return this.#readValidNumbers(cells, name, format as NumberFormat, {
      isValid: isInDomain
        ? (value) => value === indicatorCode || isInDomain(value)
        : Number.isFinite,
      classify(value) {
        if (Number.isNaN(value)) return "missing";
        if (unfittedValues.includes(String(value))) return "unfitted";
        return Number.isFinite(value) ? "outOfDomain" : "nonFinite";
      },
    });
  }

  readLevels({ name, format }: SourceColumnSpec, table: LevelTable): LevelCodes {
    const { levels, fittedCount, hasMissingLevel } = table;
    const { codes, unreadable } = this.cells.readLevels(
      name,
      format as TextFormat,
      levels,
      PURPOSE,
    );
    for (const { row, text } of unreadable) {
      codes[row] = UNKNOWN_INDEX;
      this.#report(row, name, text, "unseenLevel");
    }
    for (let row = 0; row < codes.length; row++) {
      if (codes[row] === MISSING_INDEX) {
        this.#report(row, name, null, "missing");
        if (!hasMissingLevel) codes[row] = UNKNOWN_INDEX;
      } else if (codes[row] >= fittedCount) {
        this.#report(row, name, levels[codes[row]], "unfitted");
        codes[row] = UNKNOWN_INDEX;
      }
    }
    return { levels, codes };
  }

  /** The option's value in each row, on the scale of the link. */
  readOffset(option: OffsetOption, spec: OffsetSpec, given: PerRow | undefined): Float64Array {
    const { fill, unfittedValues } = spec;
    const isArray = given !== undefined && typeof given !== "string";
    const name = isArray ? option : (given ?? spec.column);
    if (name === null || (given === undefined && !this.cells.columnNames.includes(name))) {
      const column = name === null ? "" : `the column ${quote(name)} or `;
      const message = `The model was fitted with an ${option}. Give ${column}the option ${option}.`;
      throw new RiataError("MISSING_OFFSET", message);
    }
    if (isArray) validateRowCount(option, given, this.cells.rowCount);
    const cells = isArray ? new CellReader({ [name]: given }) : this.cells;
    const format: NumberFormat = isArray ? { type: "number" } : spec.format;
    const { isValid, toLinkScale } = OFFSET_OPTIONS[option];
    const values = this.#readValidNumbers(cells, name, format, {
      isValid: (value) => isValid(value) && value !== format.indicatorCode,
      classify(value) {
        const isMissing = Number.isNaN(value) || value === format.indicatorCode;
        if (isMissing) return unfittedValues.includes("NaN") ? "missing" : "missingOffset";
        if (unfittedValues.includes(String(value))) return "unfitted";
        return Number.isFinite(value) ? "negativeExposure" : "nonFinite";
      },
    });
    return values.map((value) => toLinkScale(Number.isNaN(value) ? (fill ?? Number.NaN) : value));
  }
}

export class NewRowReader {
  readonly #spec: DesignSpec;
  readonly #levelTables = new Map<string, LevelTable>();
  readonly #domainTests: ReturnType<typeof createDomainTests>;

  constructor(spec: DesignSpec) {
    this.#spec = spec;
    this.#domainTests = createDomainTests(spec.terms);
    const unfitted = new Map(
      spec.columns.map(({ name, unfittedValues }) => [name, unfittedValues]),
    );
    for (const { variable, levels } of spec.levels) {
      const fittedLevels = levels.filter((level) => level !== null);
      this.#levelTables.set(variable, {
        levels: fittedLevels.concat(unfitted.get(variable) ?? []),
        fittedCount: fittedLevels.length,
        hasMissingLevel: fittedLevels.length < levels.length,
      });
    }
  }

  #readOffsets(reader: BatchReader, options: NewRowOptions): Float64Array {
    const offsets = new Float64Array(reader.cells.rowCount);
    for (const option of Object.keys(OFFSET_OPTIONS) as OffsetOption[]) {
      const spec = this.#spec[option];
      if (!spec && options[option] !== undefined) {
        const message = `The model was fitted with no ${option}, so it takes none. Omit the option ${option}.`;
        throw new RiataError("INVALID_OPTION", message);
      }
      if (!spec || offsets.length === 0) continue;
      const values = reader.readOffset(option, spec, options[option]);
      for (let row = 0; row < offsets.length; row++) offsets[row] += values[row];
    }
    return offsets;
  }

  /** With `listsAll`, the issues include the cells that are no error. */
  read(data: Data, options: NewRowOptions, listsAll = false): NewRows {
    const sparse = options.sparse && SparseColumns.parse(options.sparse);
    const cells = openCells(data, sparse, options);
    const sparseColumns = new Map<string, SparseColumn>();
    const reader = new BatchReader(cells, listsAll);
    const offsets = this.#readOffsets(reader, options);
    const numbers = new Map<string, { values: Float64Array; format: NumberFormat }>();
    const levelCodes = new Map<string, LevelCodes>();
    // An empty array of rows has no columns.
    for (const column of cells.rowCount > 0 ? this.#spec.columns : []) {
      const { name, format } = column;
      const sparseColumn = format.type === "number" ? sparse?.find(name) : undefined;
      const isInDomain = this.#domainTests.get(name);
      if (sparseColumn && !isInDomain && isValidAsStored(sparseColumn, column, options)) {
        sparseColumns.set(name, sparseColumn);
      } else if (format.type === "number") {
        const source =
          sparseColumn && openCells({ [name]: toDenseColumn(sparseColumn) }, undefined, options);
        numbers.set(name, { values: reader.readNumbers(column, isInDomain, source), format });
      } else
        levelCodes.set(name, reader.readLevels(column, this.#levelTables.get(name) as LevelTable));
    }
    const source = createTermSource(cells.rowCount, numbers, levelCodes);
    return {
      source: addSparseSource(source, (name) => sparseColumns.get(name)),
      offsets,
      issues: reader.issues.sort((a, b) => a.row - b.row),
    };
  }

  /** Applies `onInvalid` to the invalid cells, and returns the indices of the rows that get NaN. */
  applyInvalidPolicy({ issues, offsets }: NewRows, policy: InvalidPolicy = "error"): Set<number> {
    const invalid = issues.filter(isInvalid);
    if (policy === "nan") return new Set(invalid.map(({ row }) => row - 1));
    if (policy === "error" && invalid.length > 0) {
      const [{ reason, column, value }] = invalid;
      const table = reason === "unseenLevel" ? this.#levelTables.get(column) : undefined;
      const suggestion = table ? `${suggestName(String(value), table.levels)} ` : "";
      const remedy = `${suggestion}Correct the cell, or set the option onInvalid to "mean" or "nan".`;
      throw createInvalidCellError(invalid, remedy);
    }
    const unfillable = invalid.filter(
      ({ row, column }) =>
        Number.isNaN(offsets[row - 1]) && !this.#spec.columns.some(({ name }) => name === column),
    );
    if (unfillable.length === 0) return new Set();
    const remedy =
      'The model has no saved mean for it. Correct the cell, or set onInvalid to "nan".';
    throw createInvalidCellError(unfillable, remedy);
  }
}
