// The explorer's immutable state. Every result is a function of it.
import type {
  Criterion,
  EvidenceOptions,
  Model,
  PosteriorOptions,
  ReadOptions,
  RunOptions,
  SelectOptions,
  Table,
} from "../../index.ts";

export interface Source {
  /** Distinguishes sources, whatever their names. */
  readonly id: number;
  readonly name: string;
  /** Whether the user dropped, picked or pasted it. */
  readonly isUsers: boolean;
  /** An Error stands for data or an address that the page gave in an invalid form. */
  readonly content: Blob | Table | URL | Error;
}

export type ReadSettings = Readonly<Omit<ReadOptions, keyof RunOptions>>;

/** All that determines a table. */
export interface Input {
  readonly source: Source;
  readonly readOptions: ReadSettings;
}

/** The response overrides any other role of its column, which returns when the response changes. */
export interface Roles {
  readonly y?: string;
  /** It takes the place of `y`, `x`, `include` and `exclude`. */
  readonly formula?: string;
  readonly x?: readonly string[];
  /** Without `x`: the candidates that the library would exclude, such as dates. */
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly force?: readonly string[];
  readonly categorical?: readonly string[];
  readonly weights?: string;
  readonly frequencies?: string;
  readonly offset?: string;
  readonly exposure?: string;
  readonly trials?: string;
  readonly status?: string;
  readonly start?: string;
  readonly strata?: readonly string[];
  /** False turns the library's detection off. */
  readonly cluster?: string | false;
  readonly orderBy?: string | false;
}

/** The options that belong to one response, and do not pass to another. */
export const RESPONSE_OPTIONS = ["family", "link", "event", "transform", "ties"] as const;
/** The roles that do likewise. */
export const RESPONSE_ROLES = ["exposure", "trials", "status", "start", "strata"] as const;

export type ResponseOptions = Readonly<
  Pick<SelectOptions, "family" | "link" | "event" | "ties"> & {
    /** The function of the response that is fitted. */
    transform?: "log";
  }
>;

export type ModelOptions = ResponseOptions &
  Readonly<
    Pick<SelectOptions, "missing" | "criterion" | "l1Ratio" | "seed"> &
      Pick<
        EvidenceOptions,
        "classical" | "nonlinear" | "outliers" | "interactions" | "groupLevels"
      > &
      Pick<PosteriorOptions, "prior" | "sweeps"> & { cv?: boolean }
  >;

export interface Settings {
  readonly roles: Roles;
  readonly options: ModelOptions;
  /** The options and roles of each former response, by column name. */
  readonly formerResponses?: Readonly<Record<string, { options: ResponseOptions; roles: Roles }>>;
  /** Set once the user has changed a read option, which can rename the columns. */
  readonly ignoresUnknownColumns?: boolean;
  /** The criterion whose model the view `effects` shows. By default it shows the average. */
  readonly shownCriterion?: Criterion;
  /** The times at which a Cox model predicts survival. By default a few round ones. */
  readonly survivalTimes?: readonly number[];
}

export interface OpenedModel {
  /** Distinguishes models, whatever their names. */
  readonly id: number;
  /** Of its file. */
  readonly name: string;
  readonly model: Model;
}

export interface ExplorerState extends Settings {
  readonly input?: Input;
  /** The new rows to predict. */
  readonly predictionInput?: Input;
  /** A model from a file, which predicts in place of the fit's. */
  readonly openedModel?: OpenedModel;
  /** Whether the user produced this state. Otherwise the page did, from its attributes. */
  readonly isEdited?: boolean;
}

export const EMPTY_STATE: ExplorerState = { roles: {}, options: {} };

export function splitOptions(options: ModelOptions): [ResponseOptions, ModelOptions] {
  const { family, link, event, transform, ties, ...others } = options;
  return [{ family, link, event, transform, ties }, others];
}

export const setRoles = (state: ExplorerState, changes: Roles): ExplorerState => ({
  ...state,
  roles: { ...state.roles, ...changes },
});

export const setOptions = (state: ExplorerState, changes: ModelOptions): ExplorerState => ({
  ...state,
  options: { ...state.options, ...changes },
});

export const mergeReadOptions = (input: Input, changes: ReadSettings): Input => ({
  ...input,
  readOptions: { ...input.readOptions, ...changes },
});

export const setReadOptions = (state: ExplorerState, changes: ReadSettings): ExplorerState => ({
  ...state,
  input: state.input && mergeReadOptions(state.input, changes),
  ignoresUnknownColumns: true,
});
