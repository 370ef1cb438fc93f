/** Something that the library decided for the user, or found in the data. */
export interface Diagnostic {
  code: string;
  message: string;
  columns?: string[];
  /** Rows of the data, counted from 1. */
  rows?: number[];
}

/** Every failure. `code` is stable; the message names the cause and the remedy. */
export class RiataError extends Error {
  override name = "RiataError";
  readonly code: string;
  readonly columns?: string[];
  /** Rows of the data, counted from 1. */
  readonly rows?: number[];

  constructor(
    code: string,
    message: string,
    { columns, rows, ...cause }: Pick<Diagnostic, "columns" | "rows"> & ErrorOptions = {},
  ) {
    super(message, cause);
    this.code = code;
    this.columns = columns;
    this.rows = rows;
  }

  /** Each entry of the package has its own copy of this class, so instances are known by name. */
  static override [Symbol.hasInstance](value: unknown): value is RiataError {
    return value instanceof Error && value.name === "RiataError";
  }
}
