// Combinators for validating the shape of untrusted JSON.
import { isRecord } from "./values.ts";

export type Predicate = (value: unknown) => boolean;

export const isString = (value: unknown): value is string => typeof value === "string";

export function isNullOr(predicate: Predicate): Predicate {
  return (value) => value === null || predicate(value);
}

export function isArrayOf(predicate: Predicate): Predicate {
  return (value) => Array.isArray(value) && value.every(predicate);
}

export function hasFields(predicates: Record<string, Predicate>): Predicate {
  return (value) =>
    isRecord(value) && Object.entries(predicates).every(([key, isValid]) => isValid(value[key]));
}
