import { RiataError } from "../common/errors.ts";
import { quote } from "../common/format.ts";
import { hasFields, isArrayOf, isNullOr, isString } from "../common/predicates.ts";
import { isRecord } from "../common/values.ts";
import type { Baseline, HazardCurve } from "../design/baseline-hazard.ts";
import { FAMILIES, FAMILY_NAMES } from "../family/families.ts";
import { isCellFormat } from "../table/format.ts";
import { isValidTermSpec, type ModelTerm } from "../terms/terms.ts";
import { migrateModel } from "./migrations.ts";
import { Model } from "./model.ts";
import { ESTIMATORS, FORMAT, type SavedModel } from "./saved-model.ts";

const isUnique = (values: unknown[]): boolean => new Set(values).size === values.length;

const isOffsetSpec = isNullOr(
  hasFields({
    column: isNullOr(isString),
    fill: isNullOr(Number.isFinite),
    format: (format) => isCellFormat(format) && format.type === "number",
    unfittedValues: isArrayOf(isString),
  }),
);
const isColumnList = isArrayOf(
  hasFields({ name: isString, format: isCellFormat, unfittedValues: isArrayOf(isString) }),
);
const isLevelList = isArrayOf(
  hasFields({ variable: isString, levels: isArrayOf(isNullOr(isString)) }),
);
const isTermList = isArrayOf(hasFields({ variable: isString, coefficient: Number.isFinite }));

/** Every text column, and no other, has one list of distinct levels. */
function areLevelsConsistent({ columns, levels }: SavedModel): boolean {
  const textNames = columns.filter(({ format }) => format.type === "text").map(({ name }) => name);
  const listedNames = new Set(levels.map(({ variable }) => variable));
  return (
    levels.length === textNames.length &&
    textNames.every((name) => listedNames.has(name)) &&
    levels.every((entry) => isUnique(entry.levels))
  );
}

function areTermsConsistent({ terms, columns, levels }: SavedModel): boolean {
  const levelSets = new Map(levels.map((entry) => [entry.variable, new Set(entry.levels)]));
  const columnLevels = new Map(columns.map(({ name }) => [name, levelSets.get(name)]));
  return terms.every((term) => isValidTermSpec(term, columnLevels));
}

const isNumberList = isArrayOf(Number.isFinite);

function isClassList(value: unknown, { classes }: SavedModel): boolean {
  if (!classes) return value === undefined;
  return isNumberList(value) && (value as number[]).length === classes.length;
}

const hasBaselineFields = hasFields({
  status: isString,
  strataColumns: isArrayOf(
    hasFields({
      name: isString,
      format: (format) => isCellFormat(format) && format.type === "text",
    }),
  ),
  curves: isArrayOf(
    hasFields({
      stratum: isArrayOf(isString),
      times: isNumberList,
      cumulativeHazard: isNumberList,
    }),
  ),
});

function isBaselineConsistent({ strataColumns, curves }: Baseline): boolean {
  const isCurve = ({ stratum, times, cumulativeHazard }: HazardCurve): boolean =>
    stratum.length === strataColumns.length &&
    times.length === cumulativeHazard.length &&
    times.every((time, i) => i === 0 || time > times[i - 1]) &&
    cumulativeHazard.every((hazard, i) => hazard >= (cumulativeHazard[i - 1] ?? 0));
  const keys = curves.map(({ stratum }) => JSON.stringify(stratum));
  return curves.length > 0 && curves.every(isCurve) && isUnique(keys);
}

/** The checks run in this order, so each may rely on the fields before it. */
const FIELD_PREDICATES: Record<
  Exclude<keyof SavedModel, "format">,
  (value: unknown, model: SavedModel) => boolean
> = {
  response: isString,
  family: (_, { family }) => FAMILY_NAMES.includes(family),
  link: (_, { family, link }) => FAMILIES[family].links.includes(link),
  event: isNullOr(
    (value) => isString(value) || typeof value === "boolean" || Number.isFinite(value),
  ),
  rowCount: Number.isInteger,
  estimator: (_, { estimator }) => ESTIMATORS.includes(estimator),
  lambda: Number.isFinite,
  intercept: Number.isFinite,
  trials: (value) => value === undefined || isNullOr(isString)(value),
  theta: (value, { family }) =>
    FAMILIES[family].options.includes("theta")
      ? Number.isFinite(value) && Number(value) > 0
      : value === undefined,
  classes: (value, { family, classes = [] }) =>
    family === "multinomial"
      ? isArrayOf(isString)(value) && classes.length > 1 && isUnique(classes)
      : value === undefined,
  classIntercepts: isClassList,
  baseline: (value, { family }) =>
    FAMILIES[family].options.includes("status")
      ? hasBaselineFields(value) && isBaselineConsistent(value as Baseline)
      : value === undefined,
  offset: isOffsetSpec,
  exposure: isOffsetSpec,
  columns: (value, { columns }) => isColumnList(value) && isUnique(columns.map(({ name }) => name)),
  levels: (value, model) => isLevelList(value) && areLevelsConsistent(model),
  terms: (value, model) =>
    isTermList(value) &&
    areTermsConsistent(model) &&
    model.terms.every((term) => isClassList(term.classCoefficients, model)),
};

/** The first term that has the name or the definition of an earlier one. */
function findRepeatedTerm(terms: ModelTerm[]): ModelTerm | undefined {
  const names = new Set<string>();
  const definitions = new Set<string>();
  return terms.find(({ name, variable, fill, coefficient, classCoefficients, ...parameters }) => {
    const definition = JSON.stringify(Object.entries(parameters).sort());
    const isRepeated = names.has(name) || definitions.has(definition);
    names.add(name);
    definitions.add(definition);
    return isRepeated;
  });
}

function createInvalidModelError(reason: string, cause?: unknown): RiataError {
  const message = `This is not a valid saved model: ${reason}. Save it again with JSON.stringify(model).`;
  return new RiataError("INVALID_MODEL", message, { cause });
}

/** Also copies an object, so that the model shares nothing with the caller. */
function parseJson(json: unknown): unknown {
  try {
    return JSON.parse(typeof json === "string" ? json : JSON.stringify(json));
  } catch (cause) {
    throw createInvalidModelError("it is not valid JSON", cause);
  }
}

/** Restores a model from its `toJSON()`, or from the text of that. It reads every earlier format. */
export function loadModel(json: string | object): Model {
  const parsed = parseJson(json);
  if (!isRecord(parsed) || !Number.isInteger(parsed.format))
    throw createInvalidModelError("it has no format number");
  const format = parsed.format as number;
  if (format < 1 || format > FORMAT) {
    const message = `The model has format ${format}, and this version of riata reads formats 1 to ${FORMAT}. Update riata.`;
    throw new RiataError("UNKNOWN_FORMAT", message);
  }
  const migrated = migrateModel(parsed, format);
  const saved = migrated as unknown as SavedModel;
  for (const [key, isValid] of Object.entries(FIELD_PREDICATES)) {
    if (!isValid(migrated[key], saved))
      throw createInvalidModelError(`its field "${key}" is missing or damaged`);
  }
  const repeatedTerm = findRepeatedTerm(saved.terms);
  if (repeatedTerm)
    throw createInvalidModelError(`its field "terms" repeats the term ${quote(repeatedTerm.name)}`);
  return new Model(saved);
}
