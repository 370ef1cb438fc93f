import type { Bootstrap, Data, Model, Posterior, Selection, Validation } from "../index.ts";
import {
  ATTRIBUTE_NAMES,
  type AttributeProperties,
  defineAttributeProperties,
  PROPERTY_NAMES,
  parseAttributes,
  SETTING_ATTRIBUTES,
} from "./attributes.ts";
import { listenForFiles } from "./file-input.ts";
import { ExplorerLayout } from "./layout.ts";
import { isSavedFile, openSavedFile } from "./saved-files.ts";
import { Analysis } from "./state/analysis.ts";
import { applySession, isSameSession, type Session, toSession } from "./state/session.ts";
import { createSource, isSameContent, parseAddress, toContent } from "./state/source.ts";
import { type Source, splitOptions } from "./state/state.ts";
import { getStyleSheet } from "./style-sheet.ts";

/** The `detail` of each event. */
export interface ExplorerEvents {
  /** `isUsers` is true for a file that the user dropped, picked or pasted. */
  "riata-open": { name: string; isUsers: boolean };
  "riata-result": Selection;
  "riata-posterior": Posterior;
  "riata-validation": Validation;
  "riata-bootstrap": Bootstrap;
  "riata-cursor": Model;
  "riata-session": Session;
  "riata-error": Error;
}

// Where there is no DOM the class still loads, and is never instantiated.
const Base = (globalThis.HTMLElement ?? Object) as unknown as new () => HTMLElement &
  AttributeProperties;

/** `<riata-explorer>`: its attributes, properties and events. docs/explorer.md lists them. */
export class RiataExplorer extends Base {
  static readonly observedAttributes = ATTRIBUTE_NAMES;

  readonly #analysis: Analysis = new Analysis({
    onChange: () => this.#scheduleRender(),
    onProgress: () => this.#layout.updateProgress(),
    onError: (error) => {
      this.#render();
      this.#emit("riata-error", error);
    },
    isVisible: (stage) => this.#layout.isStageVisible(stage),
  });
  readonly #layout: ExplorerLayout = new ExplorerLayout(this.#analysis, {
    openFile: (file) => this.#openFile(file),
    onCursorMove: (lambda) => this.#emit("riata-cursor", this.selection?.model({ lambda })),
    onTabChange: () => this.#analysis.synchronize(),
  });
  readonly #root = this.attachShadow({ mode: "open" });
  #data: Data | Blob | undefined;
  /** The last content that `data` gave, while `data` is set. */
  #dataContent: Source["content"] | undefined;
  /** The attributes and properties set since the last update, which together cause one fit. */
  readonly #changedNames = new Set(["views"]);
  #requestedLambda: number | undefined;
  #requestedSession: Session | undefined;
  /** For each event type, the value that it last reported. */
  readonly #reportedValues = new Map<string, unknown>();
  #renderTimer: ReturnType<typeof setTimeout> | undefined;
  #connection = new AbortController();

  constructor() {
    super();
    this.#root.append(this.#layout.element);
    // Properties that were set before the element was defined would hide the accessors.
    for (const name of [...PROPERTY_NAMES, "data", "lambda", "session"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    // An upgrade reports no attribute that the constructor sets.
    this.#changedNames.add("src");
  }

  /** Rows, columns, a table or a file. It replaces `src`. Data equal to the last are ignored. */
  get data(): Data | Blob | undefined {
    return this.#data;
  }

  set data(data: Data | Blob | null | undefined) {
    this.#data = data ?? undefined;
    this.#scheduleUpdate("data");
  }

  get selection(): Selection | undefined {
    return this.#analysis.snapshot.fit;
  }

  get posterior(): Posterior | undefined {
    return this.#analysis.snapshot.posterior;
  }

  /** The λ of the cursor on the path. */
  get lambda(): number | undefined {
    return this.#requestedLambda ?? this.#analysis.cursorLambda;
  }

  set lambda(value: number | null | undefined) {
    const lambda = Number.isFinite(value) ? Number(value) : undefined;
    // It also applies to data and attributes that are set with it.
    this.#requestedLambda = lambda;
    this.#scheduleUpdate("lambda");
  }

  /** The source, settings and open view, as a value that can be stored and assigned later. */
  get session(): Session {
    return toSession(this.#analysis.state, this.#layout.tab);
  }

  set session(session: Session | null | undefined) {
    this.#requestedSession = session ?? undefined;
    this.#scheduleUpdate("session");
  }

  attributeChangedCallback(name: string, _oldValue: string | null, value: string | null): void {
    const isDataPending = this.#changedNames.has("data");
    if (name === "src" && value !== null && !isDataPending) this.#data = undefined;
    this.#scheduleUpdate(name);
  }

  connectedCallback(): void {
    // A document with no window, such as that of a template, renders nothing.
    if (!this.ownerDocument.defaultView) return;
    this.#root.adoptedStyleSheets = [getStyleSheet(this.ownerDocument)];
    this.#scheduleUpdate("whole-page");
  }

  disconnectedCallback(): void {
    this.#connection.abort();
    // A move within the page disconnects and connects at once, and interrupts no task.
    queueMicrotask(() => this.isConnected || this.#analysis.setActive(false));
  }

  #scheduleUpdate(name: string): void {
    this.#changedNames.add(name);
    queueMicrotask(() => this.#update());
  }

  #update(): void {
    if (!this.isConnected || this.#changedNames.size === 0) return;
    const changedNames = new Set(this.#changedNames);
    this.#changedNames.clear();
    if (changedNames.has("whole-page")) this.#addListeners();
    if (changedNames.has("views")) this.#layout.setViews(this.views);
    this.#applyPageState(changedNames);
    this.#applySession();
    this.#analysis.setActive(true);
    const hasLambda = changedNames.has("lambda") || this.#requestedLambda !== undefined;
    if (hasLambda && this.#analysis.state.input) this.#applyLambda();
  }

  /** A controlled component assigns each session that it was given, which must change nothing. */
  #applySession(): void {
    const session = this.#requestedSession;
    this.#requestedSession = undefined;
    if (!session) return;
    this.#layout.selectTab(session.view);
    if (!isSameSession(this.session, session))
      this.#analysis.setPageState(applySession(this.#analysis.state, session, this.baseURI));
  }

  #applyLambda(): void {
    const lambda = this.#requestedLambda;
    this.#requestedLambda = undefined;
    if (lambda === this.#analysis.cursorLambda) return;
    this.#analysis.cursorLambda = lambda;
    this.#layout.moveCursor(lambda);
  }

  /** A change of the source or of a setting replaces the state with that of the attributes. */
  #applyPageState(changedNames: Set<string>): void {
    const oldContent = this.#dataContent;
    if (changedNames.has("data") || this.#data === undefined)
      this.#dataContent = this.#data === undefined ? undefined : toContent(this.#data);
    const content = this.#dataContent;
    const isNewSource = content
      ? !oldContent || !isSameContent(oldContent, content)
      : oldContent !== undefined || changedNames.has("src");
    if (!isNewSource && !SETTING_ATTRIBUTES.some((name) => changedNames.has(name))) return;
    const pageContent = content ?? (this.src ? parseAddress(this.src, this.baseURI) : undefined);
    const oldInput = this.#analysis.state.input;
    const source = isNewSource ? pageContent && createSource(pageContent) : oldInput?.source;
    // The read attributes describe the page's file, and not one of the user's.
    const isUsers = source?.isUsers === true;
    const { readOptions, ...settings } = parseAttributes(this);
    this.#analysis.setPageState({
      ...settings,
      input: isUsers ? oldInput : source && { source, readOptions },
      isEdited: isUsers,
    });
  }

  #addListeners(): void {
    this.#connection.abort();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    listenForFiles(this.wholePage ? this.ownerDocument : this, {
      onFile: (file) => this.#receiveFile(file),
      onDragChange: (isOver) => this.#layout.setDropHighlight(isOver),
      signal,
    });
    this.#layout.observeWidth(signal);
  }

  /** A dropped table holds new rows while the view `predict` is open, and otherwise new data. */
  #receiveFile(file: File): void {
    const { table, state } = this.#analysis.snapshot;
    const isPredicting = this.#layout.tab === "predict" && (table || state.openedModel);
    if (isPredicting && !isSavedFile(file)) this.#analysis.setPredictionFile(file);
    else if (isPredicting || this.#layout.hasView("source")) this.#openFile(file);
  }

  #openFile(file: File): void {
    if (isSavedFile(file)) {
      openSavedFile(this.#analysis, file, () => this.#layout.selectTab("predict"));
      return;
    }
    // The attributes' other options apply to any table.
    const [, options] = splitOptions(parseAttributes(this).options);
    const input = { source: createSource(file, true), readOptions: {} };
    this.#analysis.setUserState({ input, roles: {}, options });
  }

  /** Deferred, so that the event that caused the change completes on the old controls. */
  #scheduleRender(): void {
    this.#renderTimer ??= setTimeout(() => this.#render());
  }

  #render(): void {
    clearTimeout(this.#renderTimer);
    this.#renderTimer = undefined;
    this.#layout.render();
    const { state, table, fit, posterior, validation, bootstrap } = this.#analysis.snapshot;
    const { name = "", isUsers = false } = state.input?.source ?? {};
    this.#emitIfChanged("riata-open", table, { name, isUsers });
    this.#emitIfChanged("riata-result", fit, fit);
    this.#emitIfChanged("riata-posterior", posterior, posterior);
    this.#emitIfChanged("riata-validation", validation, validation);
    this.#emitIfChanged("riata-bootstrap", bootstrap, bootstrap);
    const { session } = this;
    const sessionKey = JSON.stringify([state.input?.source.id, { ...session, source: undefined }]);
    this.#emitIfChanged("riata-session", sessionKey, session);
  }

  #emitIfChanged<Type extends keyof ExplorerEvents>(
    type: Type,
    value: unknown,
    detail: ExplorerEvents[Type] | undefined,
  ): void {
    if (value === this.#reportedValues.get(type)) return;
    this.#reportedValues.set(type, value);
    if (value) this.#emit(type, detail);
  }

  #emit<Type extends keyof ExplorerEvents>(type: Type, detail?: ExplorerEvents[Type]): void {
    if (detail)
      this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

defineAttributeProperties(RiataExplorer.prototype);
