// The validators of the options that several calls share.
import { RiataError } from "../common/errors.ts";
import {
  acceptAnyValue,
  createEnumValidator,
  createIntegerValidator,
  createRecordValidator,
  createValidator,
  type Validator,
  type Validators,
  validateBoolean,
  validateLevel,
  validateMissingValues,
  validateNames,
  validateNumber,
  validatePerRow,
  validateString,
} from "../common/validators.ts";
import type { DataOptions, EvidenceOptions } from "../design/options.ts";
import type { RunOptions } from "../engine/progress-monitor.ts";
import { TIES } from "../family/cox.ts";
import { FAMILY_NAMES } from "../family/families.ts";
import { INVERSE_LINKS } from "../family/links.ts";

export const RUN_VALIDATORS: Validators<RunOptions> = {
  signal: createValidator(
    "an AbortSignal",
    (value) => typeof (value as AbortSignal | null)?.addEventListener === "function",
  ),
  onProgress: createValidator("a function", (value) => typeof value === "function"),
  seed: createValidator("an integer", Number.isSafeInteger),
  workers: createIntegerValidator(1),
};

/** One of these is required. */
export const RESPONSE_KEYS = ["y", "formula"];

export const DATA_VALIDATORS: Validators<DataOptions> = {
  y: validateString,
  formula: validateString,
  x: validateNames,
  exclude: validateNames,
  sparse: acceptAnyValue,
  family: createEnumValidator(FAMILY_NAMES),
  link: createEnumValidator(Object.keys(INVERSE_LINKS)),
  event: validateLevel,
  trials: validatePerRow,
  theta: validateNumber,
  status: validateString,
  start: validatePerRow,
  strata: validateNames,
  ties: createEnumValidator(TIES),
  force: validateNames,
  categorical: validateNames,
  reference: createRecordValidator(validateLevel),
  weights: validatePerRow,
  frequencies: validatePerRow,
  offset: validatePerRow,
  exposure: validatePerRow,
  missing: createEnumValidator(["auto", "drop", "impute"]),
  missingValues: validateMissingValues,
};

const validateColumnOrFalse = createValidator(
  "a column's name or false",
  (value) => typeof value === "string" || value === false,
);

export const EVIDENCE_VALIDATORS: Validators<EvidenceOptions> = {
  classical: validateBoolean,
  nonlinear: validateBoolean,
  outliers: createEnumValidator(["auto", "keep"]),
  cluster: validateColumnOrFalse,
  orderBy: validateColumnOrFalse,
  interactions: validateBoolean,
  groupLevels: validateBoolean,
  priorInclusion: createRecordValidator(
    createValidator(
      "a probability above 0 and below 1 (for 0 use exclude, and for 1 use force)",
      (value) => typeof value === "number" && value > 0 && value < 1,
    ),
  ),
};

/** For a call that cannot obey limits on the coefficients, for this `reason`. */
export function refuseLimits(reason: string): Record<string, Validator> {
  const refuse: Validator = (_, name) => {
    const message = `The option ${name} is not available here, because ${reason}. Use select, whose models all obey it.`;
    throw new RiataError("INVALID_OPTION", message);
  };
  return { lowerLimits: refuse, upperLimits: refuse };
}

export const DEFAULT_REPLICATES = 200;
export const validateReplicates = createIntegerValidator(1, 1e6);
