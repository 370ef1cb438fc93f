// The part of a job that every call on a table shares, and its result's constant terms.
import { RiataError } from "../common/errors.ts";
import { quote, suggestName } from "../common/format.ts";
import { getOwnProperty } from "../common/values.ts";
import { CoefficientLayout, type SparseCoefficients } from "../design/coefficient-layout.ts";
import type { Design } from "../design/design.ts";
import { type DesignSpec, subsetDesignSpec } from "../design/design-spec.ts";
import { createDiagnosticTranslator } from "../design/diagnostics.ts";
import type { PathArrays } from "../engine/jobs.ts";
import type { Job } from "../engine/run.ts";
import type { Term } from "../terms/terms.ts";

export interface PenaltyOptions {
  /** Whether the penalty applies to standardized columns. By default it does. */
  standardize?: boolean;
  /** By variable or term; 1 for the others. Only their ratios matter, and 0 forces a term in. */
  penaltyFactors?: Record<string, number>;
  /** The least value of a coefficient, at most 0: for all terms, or by variable or term. */
  lowerLimits?: number | Record<string, number>;
  /** The greatest value of a coefficient, at least 0. */
  upperLimits?: number | Record<string, number>;
}

type ByTerm = number | Record<string, number> | undefined;

/** The term's own value, or else its variable's. */
function getTermValue(given: ByTerm, { name, variable }: Term): number | undefined {
  if (typeof given !== "object") return given;
  return getOwnProperty(given, name) ?? getOwnProperty(given, variable);
}

/** For each term, the interval that its limits allow. Undefined if the options have none. */
export function listLimits(
  terms: readonly Term[],
  { lowerLimits, upperLimits }: PenaltyOptions,
): [lower: number, upper: number][] | undefined {
  if (lowerLimits === undefined && upperLimits === undefined) return undefined;
  return terms.map((term) => [
    getTermValue(lowerLimits, term) ?? -Infinity,
    getTermValue(upperLimits, term) ?? Infinity,
  ]);
}

/** The option's value for each term, or else `fallback`. */
function expandByTerm(
  { table, spec }: Design,
  option: keyof PenaltyOptions,
  given: ByTerm,
  fallback: number,
): Float64Array {
  if (typeof given !== "object") return new Float64Array(spec.terms.length).fill(given ?? fallback);
  const knownNames = new Set([
    ...table.columnNames,
    ...spec.terms.flatMap(({ name, variable }) => [name, variable]),
  ]);
  const unknownName = Object.keys(given).find((name) => !knownNames.has(name));
  if (unknownName !== undefined) {
    const message = `There is no variable or term ${quote(unknownName)}, which the option ${option} names. ${suggestName(unknownName, [...knownNames])}`;
    throw new RiataError("UNKNOWN_COLUMN", message, { columns: [unknownName] });
  }
  return Float64Array.from(spec.terms, (term) => getTermValue(given, term) ?? fallback);
}

function createPenaltyRequest(design: Design, options: PenaltyOptions): object {
  const { variables, groups } = design;
  const expandLimits = (option: "lowerLimits" | "upperLimits", fallback: number) =>
    options[option] === undefined
      ? undefined
      : expandByTerm(design, option, options[option], fallback);
  return {
    standardize: options.standardize,
    penaltyFactors: expandByTerm(design, "penaltyFactors", options.penaltyFactors, 1).map(
      (factor, j) => (variables[groups[j]].isForced ? 0 : factor),
    ),
    lowerLimits: expandLimits("lowerLimits", -Infinity),
    upperLimits: expandLimits("upperLimits", Infinity),
  };
}

/** `request` holds the fields that are particular to the call. */
export function createDesignJob(
  design: Design,
  options: PenaltyOptions,
  request: object,
  milliseconds: number,
): Omit<Job, "kind"> {
  const { family, link, y, status, rowValues, matrix } = design;
  const { theta, ties } = design.options;
  return {
    request: {
      ...request,
      ...{ family, link, y, status, theta, ties, ...rowValues },
      strata: design.strata?.indices,
      ...createPenaltyRequest(design, options),
    },
    matrix,
    translateDiagnostic: createDiagnosticTranslator(design),
    milliseconds,
  };
}

/**
 * Returns the design's `spec` without the terms that the core found constant, and renumbers the terms of `path`
 * and `solutions` in place. `indexMap` gives the new index of each remaining entry.
 */
export function removeConstantTerms(
  { spec, classes }: Design,
  path: PathArrays,
  solutions: SparseCoefficients[] = [],
): { spec: DesignSpec; indexMap: Int32Array } {
  const keptTerms: number[] = [];
  for (let j = 0; j < path.scale.length; j++) if (path.scale[j] > 0) keptTerms.push(j);
  const indexMap = new CoefficientLayout(spec.terms.length, classes?.length).createIndexMap(
    keptTerms,
  );
  if (keptTerms.length === spec.terms.length) return { spec, indexMap };
  for (const sparse of [path, ...solutions]) sparse.terms = sparse.terms.map((j) => indexMap[j]);
  path.scale = path.scale.filter((scale) => scale > 0);
  const terms = keptTerms.map((j) => spec.terms[j]);
  return { spec: subsetDesignSpec(spec, terms), indexMap };
}
