// Compile-time checks of the column names in a call's options.
import type { ROW_OPTIONS } from "../design/options.ts";
import type { Table } from "../table/table.ts";

type KeysOf<Value> = Value extends unknown ? `${Exclude<keyof Value, symbol>}` : never;
type OrAnyName<Name> = [Name] extends [never] ? string : Name;

/**
 * The column names that the type of `Source` shows, or `string` if it shows none.
 * `keyof Row` is redundant, except that it resolves for a row type that is still generic.
 */
type ColumnName<Source> = Source extends Table
  ? string
  : Source extends readonly (infer Row)[]
    ? keyof Row | OrAnyName<KeysOf<Row>>
    : Source extends Record<keyof Source, ArrayLike<unknown> | undefined>
      ? OrAnyName<KeysOf<Source>>
      : string;

type NameOption =
  | "y"
  | "x"
  | "exclude"
  | "force"
  | "categorical"
  | "status"
  | "strata"
  | "cluster"
  | "orderBy"
  | (typeof ROW_OPTIONS)[number];
type NamesIn<Value> = Extract<Value extends readonly (infer Item)[] ? Item : Value, string>;

/** `Value` if its names are `Known` or of the type `string`, and otherwise the valid values. */
type CheckedValue<Value, Known> =
  string extends NamesIn<Value>
    ? Value
    : NamesIn<Value> extends Known
      ? Value
      : Known | readonly Known[];

/** Requires one of the two options that name the response. */
export type NamesResponse = { y: string } | { formula: string };

/** Restricts the names in the options `Given` to the columns of `Source`, and requires a response. */
export type KnownColumns<Source, Given> = NamesResponse & {
  [Option in keyof Given & NameOption]?: CheckedValue<
    Given[Option],
    Given extends { sparse: object } ? string : ColumnName<Source>
  >;
};
