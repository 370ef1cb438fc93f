// Validation of the names and types of options. The core validates the ranges of statistical parameters.
import { RiataError } from "./errors.ts";
import { formatList, formatValue, quote, suggestName } from "./format.ts";
import { isArrayOf, isString } from "./predicates.ts";
import { getOwnProperty, isList, isRecord } from "./values.ts";

/** Throws unless `value` is valid for the option `name`. */
export type Validator = (value: unknown, name: string) => void;
export type Validators<Options> = { [Name in keyof Options]-?: Validator };

/** `expected` completes the sentence "The option … must be". */
export function createValidator(expected: string, isValid: (value: unknown) => boolean): Validator {
  return (value, name) => {
    if (isValid(value)) return;
    throw new RiataError(
      "INVALID_OPTION",
      `The option ${name} must be ${expected}, but is ${formatValue(value)}.`,
    );
  };
}

const isNumber = (value: unknown): value is number =>
  typeof value === "number" && !Number.isNaN(value);

export const acceptAnyValue: Validator = () => {};
export const validateNumber = createValidator("a number", isNumber);
export const validateString = createValidator("a string", isString);
export const validateBoolean = createValidator(
  "true or false",
  (value) => typeof value === "boolean",
);
export const validateNames = createValidator("a column's name or an array of names", (value) =>
  [value].flat().every(isString),
);
export const validateLevel = createValidator(
  "a string, a number or a boolean",
  (value) => isString(value) || isNumber(value) || typeof value === "boolean",
);
export const validatePerRow = createValidator(
  "a column's name or an array with a number for each row",
  (value) => isString(value) || isList(value),
);
export const validateNumbers = createValidator(
  "an array of numbers",
  (value) =>
    value instanceof Float64Array ||
    (isList(value) && Array.from(value).every((item) => typeof item === "number")),
);
export const validateMissingValues = createValidator(
  "an array of strings and finite numbers",
  isArrayOf((item) => isString(item) || Number.isFinite(item)),
);

export const validateNonEmptyNumbers: Validator = (value, name) => {
  validateNumbers(value, name);
  const isNonEmpty = (value as number[]).length > 0;
  createValidator("an array of at least one number", () => isNonEmpty)(value, name);
};

export function createIntegerValidator(min: number, max = 2 ** 31 - 1): Validator {
  return createValidator(
    `an integer from ${min}${max < 1e9 ? ` to ${max}` : ""}`,
    (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
  );
}

/** Accepts a finite number that is at least `min`. */
export function createMinimumValidator(min: number): Validator {
  return createValidator(
    `a number from ${min}`,
    (value) => Number.isFinite(value) && Number(value) >= min,
  );
}

export function createEnumValidator(choices: readonly string[]): Validator {
  return createValidator(formatList(choices.map(quote), 20, "or"), (value) =>
    choices.includes(value as string),
  );
}

/** Accepts one of the names that a result has, such as a term's or a criterion's. */
export function createMemberValidator(knownNames: readonly string[]): Validator {
  return (value, name) => {
    if (knownNames.includes(value as string)) return;
    throw new RiataError(
      "INVALID_OPTION",
      `The option ${name} names ${formatValue(value)}, which this result does not have. ${suggestName(String(value), knownNames)}`,
    );
  };
}

export function createArrayValidator(
  expected: string,
  validateItem: Validator,
  minLength = 0,
): Validator {
  const validateArray = createValidator(
    expected,
    (value) => Array.isArray(value) && value.length >= minLength,
  );
  return (value, name) => {
    validateArray(value, name);
    for (const item of value as unknown[]) validateItem(item, name);
  };
}

/** Accepts an object with any keys. */
export function createRecordValidator(validateEntry: Validator): Validator {
  return (value, name) => {
    createValidator("an object, by name", isRecord)(value, name);
    for (const [key, item] of Object.entries(value as object))
      validateEntry(item, `${name}.${key}`);
  };
}

/** Applies `validateObject` to an object, and `validateOther` to any other value. */
export function createUnionValidator(
  validateObject: Validator,
  validateOther: Validator,
): Validator {
  return (value, name) => (isRecord(value) ? validateObject : validateOther)(value, name);
}

/** The names that other packages use for riata's options. */
const OPTION_ALIASES: Record<string, string> = {
  alpha: "l1Ratio",
  nfolds: "cv",
  foldid: "cv",
  target: "y",
  response: "y",
  sep: "delimiter",
  dec: "decimal",
};

/** A key, or alternatives of which one is required. */
export type RequiredKey = string | readonly string[];

/** Accepts an object with known keys. A key whose value is undefined counts as absent. */
export function createObjectValidator(
  validators: Record<string, Validator>,
  requiredKeys: RequiredKey[] = [],
): Validator {
  return (value, name) => {
    const getPath = (key: string): string => (name ? `${name}.${key}` : key);
    if (!isRecord(value)) {
      throw new RiataError(
        "INVALID_OPTION",
        `${name ? `The option ${name}` : "The options"} must be an object, not ${formatValue(value)}.`,
      );
    }
    for (const [key, item] of Object.entries(value)) {
      const validate = getOwnProperty(validators, key);
      if (!validate) {
        const alias = getOwnProperty(OPTION_ALIASES, key) ?? key;
        throw new RiataError(
          "UNKNOWN_OPTION",
          `There is no option ${quote(getPath(key))}. ${suggestName(Object.hasOwn(validators, alias) ? alias : key, Object.keys(validators))}`,
        );
      }
      if (item !== undefined) validate(item, getPath(key));
    }
    const absentKeys = requiredKeys
      .map((keys) => [keys].flat())
      .find((keys) => keys.every((key) => value[key] === undefined));
    if (absentKeys) {
      const [key, ...alternatives] = absentKeys.map(getPath);
      const purpose = key === "y" ? ": it names the response column" : "";
      const remedy = alternatives.map((other) => ` Or give the option ${other}.`).join("");
      throw new RiataError("INVALID_OPTION", `The option ${key} is required${purpose}.${remedy}`);
    }
  };
}

export function validateOptions<Options>(
  options: Options,
  validators: Validators<Options>,
  requiredKeys: RequiredKey[] = [],
): void {
  createObjectValidator(validators, requiredKeys)(options === undefined ? {} : options, "");
}
