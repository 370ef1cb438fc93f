// Curves and interactions, which are added to a design after its columns are encoded.
import { deduplicateNames } from "../common/format.ts";
import { fitTerms, type Term, type TermOptions, type TermSpec } from "../terms/terms.ts";
import type { Design } from "./design.ts";
import { createTermMatrix } from "./matrix.ts";
import { deduplicateTermNames } from "./variables.ts";

type DerivedType = "spline" | "function" | "product";

/** `inputs` are indices of the design's terms, which may be those of earlier derived terms. */
export type DerivedTerm = {
  [Type in DerivedType]: { type: Type; inputs: ArrayLike<number> } & Omit<
    TermOptions<Type>,
    "inputs"
  >;
}[DerivedType];

/**
 * Returns the design with the derived terms appended in order. A term of one variable, such as
 * `curve(age)`, joins that variable. The products of two variables form the variable `a:b`.
 */
export function addDerivedTerms(design: Design, derivedTerms: readonly DerivedTerm[]): Design {
  const terms: Term[] = [...design.spec.terms];
  const groups = Array.from(design.groups);
  const variables = [...design.variables];
  const interactionGroups = new Map<string, number>();

  const findGroup = (inputIndices: number[]): number => {
    const inputGroups = [...new Set(inputIndices.map((j) => groups[j]))];
    if (inputGroups.length === 1) return inputGroups[0];
    const key = inputGroups.toSorted((a, b) => a - b).join();
    if (!interactionGroups.has(key)) {
      const name = inputGroups.map((group) => variables[group].name).join(":");
      const uniqueNames = deduplicateNames([...variables.map((variable) => variable.name), name]);
      interactionGroups.set(key, variables.length);
      variables.push({ name: uniqueNames[variables.length], isForced: false });
    }
    return interactionGroups.get(key) as number;
  };

  for (const derivedTerm of derivedTerms) {
    const inputIndices = Array.from(derivedTerm.inputs);
    const inputs = inputIndices.map((j): TermSpec => {
      const { variable: _, ...spec } = terms[j];
      return spec;
    });
    const group = findGroup(inputIndices);
    for (const spec of fitTerms(derivedTerm.type, { ...derivedTerm, inputs }, design.sample)) {
      terms.push({ ...spec, variable: variables[group].name });
      groups.push(group);
    }
  }
  const uniqueTerms = deduplicateTermNames(terms);
  return {
    ...design,
    variables,
    spec: { ...design.spec, terms: uniqueTerms },
    groups: new Int32Array(groups),
    matrix: createTermMatrix(uniqueTerms, design.sample),
  };
}
