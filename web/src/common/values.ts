// Predicates and conversions of plain JavaScript values.

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isList(value);
}

/** An array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> & Iterable<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** A record's own entry: never one that it inherits, such as `constructor`. */
export function getOwnProperty<Value>(
  record: Record<string, Value> | undefined,
  key: string,
): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function zipToRecord<Value>(
  names: readonly string[],
  values: ArrayLike<Value>,
): Record<string, Value> {
  return Object.fromEntries(names.map((name, i) => [name, values[i]]));
}

/** A deep copy of a value's public data, with typed arrays as arrays. */
export function toPlain(value: unknown): unknown {
  if (isList(value)) return Array.from(value, toPlain);
  if (!isRecord(value)) return value;
  return typeof value.toJSON === "function" ? value.toJSON() : toPlainFields(value);
}

export function toPlainFields(value: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, toPlain(field)]));
}

/** The values at the increasing indices `rows`. If those are all of them, `values` is not copied. */
export function gatherRows<Values extends Float64Array | Int32Array>(
  values: Values,
  rows: Int32Array,
): Values {
  if (rows.length === values.length) return values;
  const gathered = values.slice(0, rows.length) as Values;
  for (let i = 0; i < rows.length; i++) gathered[i] = values[rows[i]];
  return gathered;
}
