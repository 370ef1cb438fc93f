// For each of the library's decisions, the change of state that reverses it or acts on it.
import type { Diagnostic, Table } from "../index.ts";
import { assignRole, changeOptions, setCategorical } from "./state/roles.ts";
import type { Snapshot } from "./state/stages.ts";
import {
  type ExplorerState,
  type ModelOptions,
  type ReadSettings,
  type Roles,
  setReadOptions,
  setRoles,
} from "./state/state.ts";

export interface Remedy {
  label: string;
  apply(state: ExplorerState, table: Table): ExplorerState;
}

type RemedyFactory = (diagnostic: Diagnostic, snapshot: Snapshot) => Remedy[];

/** More excluded columns than this get no buttons. Their roles are in the view `data`. */
const MAX_COLUMN_BUTTON_COUNT = 3;
const SWEEP_FACTOR = 4;

export const createOptionRemedy = (label: string, changes: ModelOptions): Remedy => ({
  label,
  apply: (state, table) => changeOptions(state, table, changes),
});

export const createRoleRemedy = (label: string, changes: Roles): Remedy => ({
  label,
  apply: (state) => setRoles(state, changes),
});

export const createReadRemedy = (label: string, changes: ReadSettings): Remedy => ({
  label,
  apply: (state) => setReadOptions(state, changes),
});

const listInclusionRemedies: RemedyFactory = ({ columns = [] }, { state }) =>
  columns.length > MAX_COLUMN_BUTTON_COUNT || state.roles.formula !== undefined
    ? []
    : columns.map((name) => ({
        label: `Use ${name}`,
        apply: (current, table) => assignRole(current, table, name, "x"),
      }));

/** The codes that are missing values now. Giving a list turns detection off, so it must hold them. */
const listMissingValues = ({ table }: Snapshot): (string | number)[] => [
  ...new Set([
    ...(table?.missingValues ?? []),
    ...(table?.columns.flatMap(
      ({ format }) => (format.type === "number" && format.missingCodes) || [],
    ) ?? []),
  ]),
];

const REMEDIES: Record<string, RemedyFactory> = {
  NO_HEADER: () => [createReadRemedy("Read it as names", { header: true })],
  HEADER_CHOSEN: ({ message }) =>
    message.includes("header: false")
      ? [createReadRemedy("Read it as data", { header: false })]
      : [],
  AMBIGUOUS_NUMBER: () => [
    createReadRemedy("Decimal point", { decimal: "." }),
    createReadRemedy("Decimal comma", { decimal: "," }),
  ],
  TOTAL_ROW_KEPT: () => [createReadRemedy("Skip the last row", { footerRows: 1 })],
  MISSING_CODE: () => [createReadRemedy("Read all codes as numbers", { missingValues: [] })],
  NA_LEVEL: (_, snapshot) => [
    createReadRemedy("Read NA as missing", {
      missingValues: [...listMissingValues(snapshot), "NA"],
    }),
  ],
  NUMBERS_AS_TEXT: ({ columns: [name] = [] }, { state }) => [
    createReadRemedy(`Read ${name} as numbers`, {
      columnTypes: { ...state.input?.readOptions.columnTypes, [name]: "number" },
    }),
  ],
  ANNOTATED_NUMBERS: ({ columns: [name] = [] }, { state }) =>
    state.roles.categorical?.includes(name)
      ? []
      : [
          {
            label: `Read ${name} as levels`,
            apply: (...current) => setCategorical(...current, name, true),
          },
        ],
  IDENTIFIER_COLUMN: listInclusionRemedies,
  DATE_COLUMN: listInclusionRemedies,
  GAPPY_COLUMN: () => [createOptionRemedy("Keep them, and impute the mean", { missing: "impute" })],
  FILLED_GAPS: () => [createOptionRemedy("Drop those rows instead", { missing: "drop" })],
  // A row that lacks its weight or offset cannot be imputed.
  INCOMPLETE_ROWS: ({ columns = [] }, { state }) =>
    Object.values(state.roles).includes(columns[0])
      ? []
      : [createOptionRemedy("Keep them, and impute the mean", { missing: "impute" })],
  OUTLIER_ROWS: ({ rows = [] }) => [
    createOptionRemedy(rows.length === 1 ? "Keep it" : "Keep them", { outliers: "keep" }),
  ],
  CLUSTER_COLUMN: () => [createRoleRemedy("Treat rows as independent", { cluster: false })],
  TIME_ORDER: () => [createRoleRemedy("Treat rows as independent", { orderBy: false })],
  CURVED_EFFECT: () => [createOptionRemedy("Fit straight lines", { nonlinear: false })],
  WEAK_EFFECTS: (_, { fit }) =>
    fit?.criterion === "cvMin"
      ? []
      : [createOptionRemedy("Predict with CV min", { criterion: "cvMin" })],
  SKEWED_RESPONSE: (_, { state }) =>
    state.roles.formula === undefined && !state.options.transform
      ? [createOptionRemedy("Fit its logarithm", { transform: "log" })]
      : [],
  COUNT_RESPONSE: () => [createOptionRemedy("Fit it as a count", { family: "poisson" })],
  DISCRETE_RESPONSE: () => [
    createOptionRemedy("Fit it as classes", { family: "multinomial" }),
    createOptionRemedy("Fit it as a count", { family: "poisson" }),
  ],
  NOT_CONVERGED: (diagnostic, { posterior }) =>
    posterior?.diagnostics.includes(diagnostic) && posterior.sweeps > 0
      ? [
          createOptionRemedy(`Run ${SWEEP_FACTOR} times as long`, {
            sweeps: SWEEP_FACTOR * posterior.sweeps,
          }),
        ]
      : [],
};

export const listRemedies: RemedyFactory = (diagnostic, snapshot) =>
  REMEDIES[diagnostic.code]?.(diagnostic, snapshot) ?? [];
