import { RiataError } from "../index.ts";
import { type Child, h, renderHint } from "./dom.ts";
import { Region } from "./region.ts";
import type { Analysis } from "./state/analysis.ts";
import type { Snapshot, StageName } from "./state/stages.ts";
import { renderError, renderTaskProgress, updateProgressBars } from "./status.ts";
import { renderTabList } from "./tabs.ts";
import { ANSWER_PANELS, type Panel, parseViews, TAB_PANELS } from "./views/index.ts";
import { hasQuestion, renderQuestion } from "./views/question.ts";
import { renderReadFailure } from "./views/read-options.ts";
import { renderSourceBar } from "./views/source-bar.ts";
import type { CursorBinding } from "./views/view.ts";

export interface LayoutCallbacks {
  openFile(file: File): void;
  onCursorMove(lambda: number): void;
  onTabChange(): void;
}

/** The previous frame stays, whole, for up to this long, so that a fast refit does not flicker. */
const PENDING_RENDER_DELAY_MS = 200;
/** The width of an element that is not displayed. It is rendered again once it has a width. */
const DEFAULT_WIDTH = 640;
/** In a narrower element the figures are scaled down. */
const MIN_FIGURE_WIDTH = 240;

const isPending = ({ tasks }: Snapshot): boolean =>
  tasks.table?.status === "running" || tasks.selection?.status === "running";

/** Renders the analysis's current snapshot. */
export class ExplorerLayout {
  readonly #analysis: Analysis;
  readonly #callbacks: LayoutCallbacks;
  readonly #source = new Region();
  readonly #readFailure = new Region({ class: "status" });
  readonly #errors = new Region({ class: "status sticky" });
  readonly #progress = new Region({ class: "status" });
  readonly #question = new Region({ class: "status" });
  readonly #answerRegions = {
    words: new Region({ class: "words", "aria-live": "polite" }),
    performance: new Region({ class: "performance" }),
    decisions: new Region({ class: "decisions" }),
  };
  readonly #answer = h(
    "div",
    { class: "answer" },
    Object.values(this.#answerRegions).map(({ element }) => element),
  );
  readonly #tabs = new Region();
  readonly #panel = new Region({ id: "panel", class: "stack" });
  readonly #summary = h("div", {}, this.#progress.element, this.#answer);
  readonly #frame = h(
    "div",
    { class: "frame", part: "frame" },
    [this.#source, this.#readFailure, this.#question, this.#errors].map(({ element }) => element),
    this.#summary,
    this.#tabs.element,
    this.#panel.element,
  );
  readonly element = h("div", { class: "root" }, this.#frame);
  #views = parseViews(undefined);
  #tab: string | undefined;
  #cursor: CursorBinding | undefined;
  #pendingTimer: ReturnType<typeof setTimeout> | undefined;
  /** The snapshot that is on display. */
  #renderedSnapshot: Snapshot | undefined;
  #renderedFitError: Error | undefined;

  constructor(analysis: Analysis, callbacks: LayoutCallbacks) {
    this.#analysis = analysis;
    this.#callbacks = callbacks;
  }

  get tab(): string | undefined {
    return this.#tab;
  }

  get #tabNames(): string[] {
    return this.#views.names.filter((name) => Object.hasOwn(TAB_PANELS, name));
  }

  hasView(name: string): boolean {
    return this.#views.names.includes(name);
  }

  isStageVisible(stage: StageName): boolean {
    const tabStages = this.#tab ? TAB_PANELS[this.#tab].stages : [];
    const answerStages = this.hasView("answer")
      ? Object.values(ANSWER_PANELS).flatMap(({ stages }) => stages)
      : [];
    const isPreloaded =
      stage === "posterior" && (this.hasView("grid") || this.hasView("posterior"));
    return isPreloaded || [...tabStages, ...answerStages].includes(stage);
  }

  setViews(attribute: unknown): void {
    this.#views = parseViews(attribute);
    this.selectTab(this.#tab);
  }

  selectTab(name: string | undefined): void {
    this.#tab = this.#tabNames.find((other) => other === name) ?? this.#tabNames[0];
  }

  setDropHighlight(isOver: boolean): void {
    this.#frame.classList.toggle("drop-target", isOver && this.hasView("source"));
  }

  /** Moves the cursor of the path on display, by default to the λ of the chosen model. */
  moveCursor(lambda: number | undefined): void {
    const { fit } = this.#analysis.snapshot;
    if (fit && this.#tab === "path" && fit === this.#renderedSnapshot?.fit)
      this.#cursor?.moveTo?.(lambda ?? fit.model().lambda);
  }

  observeWidth(signal: AbortSignal): void {
    const window = this.element.ownerDocument.defaultView ?? globalThis;
    // Rendering changes the height, so it waits for the next frame, which avoids an observer loop.
    const observer = new window.ResizeObserver(() =>
      window.requestAnimationFrame(() => this.render()),
    );
    observer.observe(this.#tabs.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  updateProgress(): void {
    updateProgressBars(this.#frame, this.#analysis);
  }

  render(): void {
    const isDelayed = isPending(this.#analysis.snapshot) && this.#renderedSnapshot?.fit;
    if (!isDelayed) this.#renderNow();
    else this.#pendingTimer ??= setTimeout(() => this.#renderNow(), PENDING_RENDER_DELAY_MS);
  }

  #renderNow(): void {
    clearTimeout(this.#pendingTimer);
    this.#pendingTimer = undefined;
    const { snapshot } = this.#analysis;
    const fitError = snapshot.tasks.selection?.error;
    const isNewError = fitError && fitError !== this.#renderedFitError && !hasQuestion(snapshot);
    if (isNewError && this.hasView("data")) this.#tab = "data";
    this.#renderedFitError = fitError;
    this.#renderedSnapshot = snapshot;
    // Views are empty during a fit. Their height is kept, so that the page does not scroll.
    for (const element of [this.#summary, this.#panel.element])
      element.style.minHeight = isPending(snapshot) ? `${element.offsetHeight}px` : "";
    this.#renderHeader(snapshot);
    for (const name of ["words", "performance", "decisions"] as const) {
      const panel = this.hasView("answer") ? ANSWER_PANELS[name] : undefined;
      this.#renderPanel(this.#answerRegions[name], panel, snapshot);
    }
    this.#renderTabs(snapshot);
    this.#renderPanel(this.#panel, this.#tab ? TAB_PANELS[this.#tab] : undefined, snapshot);
    this.updateProgress();
  }

  #renderHeader(snapshot: Snapshot): void {
    const { state, tasks, table } = snapshot;
    const analysis = this.#analysis;
    const { readFailure, previousState } = analysis;
    const views = this.#views;
    this.#source.update([views, state, table, previousState], () =>
      this.hasView("source")
        ? renderSourceBar(analysis, this.#callbacks.openFile)
        : !state.input &&
          h("div", { class: "delayed" }, renderHint("No data: neither src nor data is set.")),
    );
    this.#readFailure.update(
      [views, readFailure?.error],
      () => readFailure && renderReadFailure(analysis, readFailure, this.hasView("source")),
    );
    const fitError = tasks.selection?.error;
    this.#question.update([fitError], () => renderQuestion(analysis));
    const errors = [views.error, hasQuestion(snapshot) ? undefined : fitError];
    this.#errors.update(errors, () => errors.map((error) => error && renderError(error)));
    this.#progress.update([tasks.table?.status, tasks.selection?.status], () => [
      renderTaskProgress(analysis, "table"),
      renderTaskProgress(analysis, "selection"),
    ]);
  }

  #renderTabs({ table }: Snapshot): void {
    const tab = this.#tab;
    const tabs = this.#tabNames.map((name) => ({ name, title: TAB_PANELS[name].title }));
    const hasTabs = tab !== undefined && tabs.length > 1 && table !== undefined;
    const onSelect = (name: string): void => {
      this.#tab = name;
      this.#callbacks.onTabChange();
      this.#renderNow();
    };
    this.#tabs.update(
      [this.#views, tab, hasTabs],
      () => hasTabs && renderTabList(tabs, tab, onSelect),
    );
    this.#panel.element.role = hasTabs ? "tabpanel" : null;
    this.#panel.element.ariaLabel = hasTabs ? TAB_PANELS[tab].title : null;
  }

  #renderPanel(region: Region, panel: Panel | undefined, snapshot: Snapshot): void {
    const { state, table, tasks } = snapshot;
    const availableWidth = Math.max(
      MIN_FIGURE_WIDTH,
      this.#tabs.element.clientWidth || DEFAULT_WIDTH,
    );
    const outcomes = panel?.stages.flatMap((name) => [tasks[name], tasks[name]?.status]) ?? [];
    const dependencies = [
      panel,
      state,
      table,
      panel?.hasFigures && availableWidth,
      ...outcomes,
      ...(panel?.listDependencies?.(snapshot) ?? []),
    ];
    region.update(dependencies, (): Child => {
      if (!panel) return undefined;
      if (!table)
        return panel.renderWithoutTable?.({
          ...snapshot,
          analysis: this.#analysis,
          openFile: this.#callbacks.openFile,
        });
      const cursor: CursorBinding = {
        onMove: (lambda) => this.#handleCursorMove(snapshot, lambda),
      };
      if (region === this.#panel) this.#cursor = cursor;
      try {
        return panel.render({
          ...snapshot,
          table,
          analysis: this.#analysis,
          availableWidth,
          cursor,
          openFile: this.#callbacks.openFile,
        });
      } catch (error) {
        // Some fits cannot be drawn, such as a path with no candidate on it.
        if (error instanceof RiataError) return renderError(error);
        throw error;
      }
    });
  }

  #handleCursorMove({ fit }: Snapshot, lambda: number): void {
    if (fit !== this.#analysis.snapshot.fit) return;
    this.#analysis.cursorLambda = lambda;
    this.#callbacks.onCursorMove(lambda);
  }
}
