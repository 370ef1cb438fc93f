// What select, posterior and bootstrap share: the description of the variables and of the rows'
// dependence for the core, and the second fit that follows when the first finds outliers.
import { RiataError } from "../common/errors.ts";
import { quote, suggestName } from "../common/format.ts";
import { getOwnProperty } from "../common/values.ts";
import { addDerivedTerms, type DerivedTerm } from "../design/derived-terms.ts";
import { createDesign, type Design, type DesignOptions } from "../design/design.ts";
import type { DataOptions, EvidenceOptions } from "../design/options.ts";
import { createRowGroupDiagnostic } from "../design/row-groups.ts";
import type { CoreDerivedTerm, EvidenceResult } from "../engine/jobs.ts";
import type { Data } from "../table/objects.ts";
import { isResolved, resolveOptions } from "./formula.ts";

/** The values of VariableKind in the core. */
const VARIABLE_KINDS = { numeric: 0, levels: 1, block: 2 };

function encodePriorInclusion(
  { table, variables }: Design,
  priorInclusion: Record<string, number>,
): Float64Array {
  const knownNames = new Set([...table.columnNames, ...variables.map(({ name }) => name)]);
  const unknownName = Object.keys(priorInclusion).find((name) => !knownNames.has(name));
  if (unknownName !== undefined) {
    const message = `There is no variable ${quote(unknownName)}, which the option priorInclusion names. ${suggestName(unknownName, [...knownNames])}`;
    throw new RiataError("UNKNOWN_COLUMN", message, { columns: [unknownName] });
  }
  return Float64Array.from(
    variables,
    ({ name }) => getOwnProperty(priorInclusion, name) ?? Number.NaN,
  );
}

/** With `takesLevelsWhole`, a categorical variable's terms enter a model together. */
export function createEvidenceRequest(
  design: Design,
  { classical, nonlinear, interactions, priorInclusion }: EvidenceOptions,
  takesLevelsWhole = false,
): object {
  const { spec, groups, variables, rowGroups, findsOutliers } = design;
  const variableKinds = new Int32Array(variables.length);
  const referenceColumns: number[] = [];
  for (let j = 0; j < groups.length; j++) {
    const term = spec.terms[j];
    if (term.type === "numeric" && !variables[groups[j]].isTransformed) continue;
    const isLevel = term.type === "categorical" && !takesLevelsWhole;
    variableKinds[groups[j]] = isLevel ? VARIABLE_KINDS.levels : VARIABLE_KINDS.block;
    if (term.type === "categorical" && term.level === variables[groups[j]].referenceLevel)
      referenceColumns.push(j);
  }
  return {
    ...{ classical, nonlinear, interactions, findsOutliers, groups, variableKinds },
    referenceColumns: new Int32Array(referenceColumns),
    hierarchy: new Int32Array(
      variables.flatMap(
        ({ parents }, child) => parents?.flatMap((parent) => [child, parent]) ?? [],
      ),
    ),
    priorInclusion: priorInclusion && encodePriorInclusion(design, priorInclusion),
    rowGroups: rowGroups?.indices,
    groupsSubjects: rowGroups?.isSubjects,
    isTimeOrder: rowGroups?.kind === "time",
  };
}

/** A detected date column stays only if the residuals are correlated along it. */
export function confirmTimeOrder(design: Design, { hasDependentRows }: EvidenceResult): Design {
  const { rowGroups, diagnostics } = design;
  if (rowGroups?.kind !== "time" || !rowGroups.isDetected) return design;
  if (!hasDependentRows) return { ...design, rowGroups: undefined };
  return {
    ...design,
    rowGroups: { ...rowGroups, isDetected: false },
    diagnostics: [...diagnostics, createRowGroupDiagnostic(rowGroups)],
  };
}

/**
 * Calls `runFit`, and again without the outlier rows if it finds any. The returned design has no open
 * decision, so a further job on it uses the same rows and the same dependence.
 */
export async function fitWithoutOutliers<Result extends { evidence: EvidenceResult }>(
  data: Data,
  options: DataOptions & EvidenceOptions,
  designOptions: DesignOptions,
  runFit: (design: Design) => Promise<Result>,
): Promise<{ design: Design; result: Result }> {
  const resolved = isResolved(options) ? options : await resolveOptions(data, options);
  const create = (outlierRows?: Int32Array): Design =>
    createDesign(data, resolved, { ...designOptions, evidence: resolved, outlierRows });
  let design = create();
  let result = await runFit(design);
  if (result.evidence.outlierRows.length > 0) {
    const { rows } = design;
    design = create(result.evidence.outlierRows.map((i) => rows[i]));
    result = await runFit(design);
  }
  return { design: confirmTimeOrder({ ...design, findsOutliers: false }, result.evidence), result };
}

function toDerivedTerm({ kind, inputs, parameters }: CoreDerivedTerm): DerivedTerm {
  if (kind === "spline") return { type: "spline", inputs, knots: parameters };
  if (kind === "product") return { type: "product", inputs, centers: Array.from(parameters) };
  return { type: "function", inputs, function: "log", lower: parameters[0] };
}

/** The design with the curves and products that the core added, in the core's order. */
export function addCoreTerms(design: Design, { derivedTerms }: EvidenceResult): Design {
  return derivedTerms.length > 0
    ? addDerivedTerms(design, derivedTerms.map(toDerivedTerm))
    : design;
}
