// The registry of families.
import { RiataError } from "../common/errors.ts";
import { formatList, quote } from "../common/format.ts";
import { binomial } from "./binomial.ts";
import { cox } from "./cox.ts";
import {
  type EncodedResponse,
  FAMILY_OPTIONS,
  type FamilyOption,
  type ResponseInput,
} from "./family-spec.ts";
import { gamma } from "./gamma.ts";
import { gaussian } from "./gaussian.ts";
import type { Link } from "./links.ts";
import { multinomial } from "./multinomial.ts";
import { negativeBinomial } from "./negative-binomial.ts";
import { poisson } from "./poisson.ts";

/** Where several are the default for a response, the last one applies. */
export const FAMILIES = { gaussian, binomial, poisson, negativeBinomial, gamma, multinomial, cox };

export type Family = keyof typeof FAMILIES;
export type Measure = (typeof FAMILIES)[Family]["measures"][number];

export const FAMILY_NAMES = Object.keys(FAMILIES) as Family[];
/** The family of a call that has no table to infer one from. */
export const DEFAULT_FAMILY: Family = "gaussian";
export const MEASURES: Measure[] = [
  ...new Set(FAMILY_NAMES.flatMap((family) => FAMILIES[family].measures)),
];

export function chooseLink(family: Family, link: Link = FAMILIES[family].links[0]): Link {
  const { links } = FAMILIES[family];
  if (links.includes(link)) return link;
  throw new RiataError(
    "INVALID_OPTION",
    `The link ${quote(link)} does not fit the ${family} family, which takes ${formatList(links.map(quote), 9, "or")}.`,
  );
}

export function inferFamily(input: ResponseInput): Family {
  return FAMILY_NAMES.findLast((family) => FAMILIES[family].isDefaultFor(input)) ?? DEFAULT_FAMILY;
}

/** For a call that has no table: the first family that takes one of the options. */
export function inferFamilyFromOptions(options: ResponseInput["options"]): Family {
  const isGiven = (option: FamilyOption): boolean => options[option] !== undefined;
  return FAMILY_NAMES.find((family) => FAMILIES[family].options.some(isGiven)) ?? DEFAULT_FAMILY;
}

/** Throws if the family does not take one of `options`, or lacks one that it requires. */
export function validateFamilyOptions(
  family: Family,
  options: ResponseInput["options"],
  requiredOptions = FAMILIES[family].requiredOptions,
): void {
  for (const option of FAMILY_OPTIONS) {
    const isGiven = options[option] !== undefined;
    if (!isGiven && requiredOptions?.includes(option))
      throw new RiataError(
        "INVALID_OPTION",
        `The ${family} family needs more than y. Give the option ${option}.`,
      );
    if (!isGiven || FAMILIES[family].options.includes(option)) continue;
    const names = FAMILY_NAMES.filter((name) => FAMILIES[name].options.includes(option));
    const remedy = option === "exposure" ? "Use offset instead." : "Omit one of the two.";
    const message = `The option ${option} requires the ${formatList(names, 9, "or")} family, but the family is ${family}. ${remedy}`;
    throw new RiataError("INVALID_OPTION", message);
  }
}

export function encodeResponse(family: Family, input: ResponseInput): EncodedResponse {
  validateFamilyOptions(family, input.options);
  if (input.options.event !== undefined && !FAMILIES[family].hasEvent) {
    const eventFamilies = FAMILY_NAMES.filter((name) => FAMILIES[name].hasEvent);
    throw new RiataError(
      "INVALID_OPTION",
      `The option event is for the ${formatList(eventFamilies, 9, "or")} family, not for ${family}. Omit one of the two.`,
    );
  }
  return FAMILIES[family].encodeResponse(input);
}
