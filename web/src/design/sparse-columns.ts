// The option `sparse`: numeric source columns beside those of a table, for fitting and predicting.
import { RiataError } from "../common/errors.ts";
import { formatCount, quote } from "../common/format.ts";
import { isArrayOf, isString } from "../common/predicates.ts";
import { addSparseColumn, type SparseColumn, type TermSource } from "../terms/term-encoder.ts";
import { type CompressedColumns, parseSparseMatrix, type SparseMatrix } from "./sparse-matrix.ts";

export interface NamedSparseMatrix extends SparseMatrix {
  /** One for each column. */
  names: readonly string[];
}

export class SparseColumns {
  readonly #indices = new Map<string, number>();

  constructor(
    readonly matrix: CompressedColumns,
    readonly names: readonly string[],
  ) {
    for (const [j, name] of names.entries()) {
      if (this.has(name)) throw createRepeatedNameError(name, "sparse.names has it twice");
      this.#indices.set(name, j);
    }
  }

  static parse(given: NamedSparseMatrix): SparseColumns {
    const matrix = parseSparseMatrix(given, "The option sparse");
    if (!isArrayOf(isString)(given.names) || given.names.length !== matrix.columns) {
      const message = `The option sparse.names must be an array of ${formatCount(matrix.columns, "string")}, one for each column.`;
      throw new RiataError("INVALID_DATA", message);
    }
    return new SparseColumns(matrix, [...given.names]);
  }

  has(name: string): boolean {
    return this.#indices.has(name);
  }

  find(name: string): SparseColumn | undefined {
    const index = this.#indices.get(name);
    return index === undefined ? undefined : { matrix: this.matrix, index };
  }

  /** Throws unless these columns can join those of a table. */
  validateAgainst(table: { rowCount: number; columnNames: readonly string[] }): void {
    if (table.rowCount !== this.matrix.rows) {
      const message = `The option sparse has ${formatCount(this.matrix.rows, "row")}, but the data have ${formatCount(table.rowCount, "row")}.`;
      throw new RiataError("INVALID_DATA", message);
    }
    const shared = table.columnNames.find((name) => this.has(name));
    if (shared !== undefined) throw createRepeatedNameError(shared, "the data have it too");
  }
}

function createRepeatedNameError(name: string, cause: string): RiataError {
  const message = `The name ${quote(name)} of a sparse column is ambiguous, since ${cause}. Rename one.`;
  return new RiataError("INVALID_DATA", message, { columns: [name] });
}

export function toDenseColumn(column: SparseColumn): Float64Array {
  return addSparseColumn(column, 1, new Float64Array(column.matrix.rows));
}

/** `source` with the further columns that `find` returns, which have no missing value. */
export function addSparseSource<Source extends TermSource>(
  source: Source,
  find: (name: string) => SparseColumn | undefined,
): Source {
  const read = (name: string): Float64Array | undefined => {
    const column = find(name);
    return column && toDenseColumn(column);
  };
  return {
    ...source,
    findSparseColumn: find,
    getNumbers: (name) => read(name) ?? source.getNumbers(name),
    getCodedNumbers: (name) => read(name) ?? source.getCodedNumbers(name),
    isComplete: (name) => find(name) !== undefined || source.isComplete(name),
  };
}
