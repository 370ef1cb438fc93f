// Converts Arrow columns, as Apache Arrow and Flechette expose them, to plain values.
import { formatDate, formatTime } from "./date-text.ts";

interface ArrowType {
  typeId: number;
  scale?: number;
  unit?: number;
  dictionary?: unknown;
}

/** The part of an Arrow table that is used. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { name: string }[] };
  getChildAt(index: number): Iterable<unknown> | null;
}

export interface ArrowVector extends Iterable<unknown> {
  readonly type: ArrowType;
  readonly data?: readonly { values?: ArrayLike<unknown> }[];
}

/** From the enums Type and TimeUnit of the Arrow format. */
const TYPE_IDS = { decimal: 7, date: 8, time: 9, timestamp: 10 };
const MS_PER_TIME_UNIT = [1e3, 1, 1e-3, 1e-6];

export function isArrowVector(value: unknown): value is ArrowVector {
  return typeof (value as ArrowVector | undefined)?.type?.typeId === "number";
}

/** Apache Arrow gives little-endian words of two's complement. */
function toUnscaledInteger(value: unknown): bigint {
  if (typeof value === "bigint" || typeof value === "number") return BigInt(value);
  const words = value as Uint32Array;
  let bits = 0n;
  for (let i = words.length - 1; i >= 0; i--) bits = (bits << 32n) | BigInt(words[i]);
  return BigInt.asIntN(32 * words.length, bits);
}

/** Flechette scales its decimals unless it has the option useDecimalInt, which gives the stored values. */
function readDecimals(vector: ArrowVector, scale: number): unknown[] {
  const values = Array.from(vector);
  const stored = vector.data?.flatMap((batch) =>
    Array.from(batch.values instanceof Int32Array ? batch.values : []),
  );
  const givesStoredValues = values.some((value, row) => value && value === stored?.[row]);
  return values.map((value) => {
    if (value === null || (typeof value === "number" && !givesStoredValues)) return value;
    const unscaled = toUnscaledInteger(value);
    return scale === 0 ? unscaled : Number(`${unscaled}e${-scale}`);
  });
}

export function readArrowVector(vector: ArrowVector): unknown[] {
  const { typeId, scale = 0, unit = 1 } = (vector.type.dictionary as ArrowType) ?? vector.type;
  if (typeId === TYPE_IDS.decimal) return readDecimals(vector, scale);
  return Array.from(vector, (value) => {
    if (value === null || value === undefined) return null;
    if (typeId === TYPE_IDS.time) return formatTime(Number(value) * MS_PER_TIME_UNIT[unit]);
    const isDate = typeId === TYPE_IDS.date || typeId === TYPE_IDS.timestamp;
    return isDate ? formatDate(Number(value)) : value;
  });
}
