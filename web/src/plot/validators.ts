// Validation of a figure's arguments.
import { RiataError } from "../common/errors.ts";
import { formatValue } from "../common/format.ts";
import {
  acceptAnyValue,
  createArrayValidator,
  createMemberValidator,
  createMinimumValidator,
  createObjectValidator,
  type Validator,
  validateBoolean,
} from "../common/validators.ts";
import { getOwnProperty, isRecord } from "../common/values.ts";

/** An option that is not listed is validated against the result by its figure. */
const VALIDATORS: Record<string, Validator> = {
  width: createMinimumValidator(240),
  height: createMinimumValidator(120),
  most: createMinimumValidator(1),
  cursor: createMinimumValidator(0),
  time: createMinimumValidator(0),
  standardized: validateBoolean,
};

/** Results are recognized by a field, because this entry of the package has none of their classes. */
export function validateResult(result: unknown, fields: string[], calls: string): void {
  const isResult = isRecord(result) && typeof result.toJSON === "function";
  if (isResult && fields.some((field) => field in result)) return;
  const given = result instanceof Promise ? "a promise: await it first" : formatValue(result);
  throw new RiataError(
    "INVALID_OPTION",
    `This figure draws the result of ${calls}, but was given ${given}.`,
  );
}

/** `extraNames` lists the options that this figure has beside the common ones. */
export function validateFigureOptions(options: unknown, extraNames: string[] = []): void {
  const entries = ["width", "height", "document", ...extraNames].map((name) => [
    name,
    getOwnProperty(VALIDATORS, name) ?? acceptAnyValue,
  ]);
  createObjectValidator(Object.fromEntries(entries))(options, "");
}

export function validateName(option: string, name: unknown, knownNames: readonly string[]): void {
  createMemberValidator(knownNames)(name, option);
}

export function validateNames(option: string, names: unknown, knownNames: readonly string[]): void {
  createArrayValidator("an array of names", createMemberValidator(knownNames))(names, option);
}
