// The element's attributes, their properties, and the settings that they give.
import type { Input, ModelOptions, ReadSettings, Roles } from "./state/state.ts";

type AttributeType = "text" | "names" | "number" | "flag" | "nameOrFalse" | "record";

const READ_TYPES = {
  sheet: "text",
  delimiter: "text",
  encoding: "text",
  header: "flag",
  headerRow: "number",
  dataRow: "number",
  footerRows: "number",
  decimal: "text",
  dateOrder: "text",
  missingValues: "names",
  transpose: "flag",
  columnTypes: "record",
} as const satisfies Record<keyof ReadSettings, AttributeType>;

const ROLE_TYPES = {
  y: "text",
  formula: "text",
  x: "names",
  include: "names",
  exclude: "names",
  force: "names",
  categorical: "names",
  weights: "text",
  frequencies: "text",
  offset: "text",
  exposure: "text",
  trials: "text",
  status: "text",
  start: "text",
  strata: "names",
  cluster: "nameOrFalse",
  orderBy: "nameOrFalse",
} as const satisfies Record<keyof Roles, AttributeType>;

const OPTION_TYPES = {
  family: "text",
  link: "text",
  event: "text",
  ties: "text",
  transform: "text",
  classical: "flag",
  nonlinear: "flag",
  outliers: "text",
  interactions: "flag",
  groupLevels: "flag",
  missing: "text",
  criterion: "text",
  l1Ratio: "number",
  cv: "flag",
  prior: "text",
  sweeps: "number",
  seed: "number",
} as const satisfies Record<keyof ModelOptions, AttributeType>;

const SETTING_TYPES = { ...READ_TYPES, ...ROLE_TYPES, ...OPTION_TYPES };

const PROPERTY_TYPES = {
  src: "text",
  views: "names",
  theme: "text",
  wholePage: "flag",
  ...SETTING_TYPES,
} as const;

interface ValueTypes {
  text: string;
  names: string | readonly (string | number)[];
  number: number | string;
  flag: boolean | string;
  nameOrFalse: string | false;
  record: string | Readonly<Record<string, string>>;
}

/** One property for each attribute. Setting it to undefined or null removes the attribute. */
export type AttributeProperties = {
  -readonly [Name in keyof typeof PROPERTY_TYPES]:
    | ValueTypes[(typeof PROPERTY_TYPES)[Name]]
    | null
    | undefined;
};

/** Returns `text` itself if it is not JSON. */
function tryParseJSON(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A JSON array, which can hold any name, or else names separated by commas. */
function parseNames(text: string): unknown[] {
  const names = tryParseJSON(text);
  return Array.isArray(names) ? names : text.split(",").flatMap((name) => name.trim() || []);
}

/** The library validates the values, so an invalid attribute gets its usual message. */
const PARSERS: Record<AttributeType, (text: string) => unknown> = {
  text: String,
  names: parseNames,
  number: Number,
  flag: (text) => text !== "false",
  nameOrFalse: (text) => text !== "false" && text,
  record: tryParseJSON,
};

const formatAttribute = (value: unknown): string =>
  typeof value === "object" ? JSON.stringify(value) : String(value);

const toAttributeName = (property: string): string =>
  property.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export const PROPERTY_NAMES = Object.keys(PROPERTY_TYPES);
export const ATTRIBUTE_NAMES = PROPERTY_NAMES.map(toAttributeName);
export const SETTING_NAMES = Object.keys(SETTING_TYPES);
export const SETTING_ATTRIBUTES = SETTING_NAMES.map(toAttributeName);

function parseAttribute(element: Element, property: string, type: AttributeType): unknown {
  const text = element.getAttribute(toAttributeName(property));
  return text === null ? undefined : PARSERS[type](text);
}

function parseFields(
  types: Record<string, AttributeType>,
  getValue: (property: string) => unknown,
): object {
  const entries = Object.entries(types).flatMap(([property, type]) => {
    const value = getValue(property);
    return value === undefined || value === null
      ? []
      : [[property, PARSERS[type](formatAttribute(value))]];
  });
  return Object.fromEntries(entries);
}

export interface ParsedSettings {
  readOptions: Input["readOptions"];
  roles: Roles;
  options: ModelOptions;
}

/** `getValue` gives the value of each property, or the text of its attribute. */
export function parseSettings(getValue: (property: string) => unknown): ParsedSettings {
  return {
    readOptions: parseFields(READ_TYPES, getValue),
    roles: parseFields(ROLE_TYPES, getValue),
    options: parseFields(OPTION_TYPES, getValue),
  };
}

export const parseAttributes = (element: Element): ParsedSettings =>
  parseSettings((property) => element.getAttribute(toAttributeName(property)));

/** Defines the accessors of AttributeProperties. Setting an equal value has no effect. */
export function defineAttributeProperties(prototype: object): void {
  for (const [property, type] of Object.entries(PROPERTY_TYPES)) {
    const attribute = toAttributeName(property);
    Object.defineProperty(prototype, property, {
      configurable: true,
      get(this: Element) {
        return parseAttribute(this, property, type);
      },
      set(this: Element, value: unknown) {
        if (value === undefined || value === null) return this.removeAttribute(attribute);
        const text = formatAttribute(value);
        if (text !== this.getAttribute(attribute)) this.setAttribute(attribute, text);
      },
    });
  }
}
