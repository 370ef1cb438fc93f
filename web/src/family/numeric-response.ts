import { gatherRows } from "../common/values.ts";
import { toNumericColumn } from "../table/column.ts";
import type { EncodedResponse, ResponseInput } from "./family-spec.ts";

/** The encoding of a family whose response is the column's own numbers. */
export function encodeNumericResponse({ column, rows }: ResponseInput): EncodedResponse {
  const remedy =
    "This family needs a numeric response. For classes use the binomial or multinomial family.";
  return { y: gatherRows(toNumericColumn(column, remedy).values, rows), event: undefined };
}
