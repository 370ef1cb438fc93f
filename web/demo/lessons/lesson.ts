// What the lessons share.
import { getElement } from "../page.ts";

const MIN_FIGURE_WIDTH = 240;

export function setVerdict(verdict: string, selector = "#verdict"): void {
  getElement(selector).textContent = verdict;
}

export interface LessonFigure {
  /** Dims the figure until the next `show`. */
  setBusy(): void;
  /** Draws the figure, and again whenever its width changes. */
  show(plot: (options: { width: number }) => SVGSVGElement): void;
}

export function createFigure(container: HTMLElement): LessonFigure {
  let currentPlot: Parameters<LessonFigure["show"]>[0] | undefined;
  let renderedWidth = 0;
  const render = (): void => {
    renderedWidth = container.clientWidth;
    if (currentPlot)
      container.replaceChildren(currentPlot({ width: Math.max(MIN_FIGURE_WIDTH, renderedWidth) }));
  };
  addEventListener("resize", () => container.clientWidth === renderedWidth || render());
  return {
    setBusy: () => container.setAttribute("aria-busy", "true"),
    show(plot) {
      currentPlot = plot;
      container.removeAttribute("aria-busy");
      render();
    },
  };
}

export const getSlider = (id: string): HTMLInputElement => getElement(`#${id}`);

export function setOutput(slider: HTMLInputElement, text = slider.value): void {
  getElement(`output[for=${slider.id}]`).textContent = text;
}

/** Calls `handler` at once and whenever a slider moves. A newer call aborts the signal of the last. */
export function onSliderChange(
  ids: string[],
  handler: (values: number[], signal: AbortSignal) => Promise<void>,
  verdictSelector?: string,
): void {
  const sliders = ids.map(getSlider);
  let controller = new AbortController();
  const handleInput = (): void => {
    controller.abort();
    controller = new AbortController();
    const { signal } = controller;
    for (const slider of sliders) setOutput(slider);
    const values = sliders.map((slider) => slider.valueAsNumber);
    setVerdict("Computing…", verdictSelector);
    handler(values, signal).catch(
      (error: Error) => signal.aborted || setVerdict(error.message, verdictSelector),
    );
  };
  for (const slider of sliders) slider.addEventListener("input", handleInput);
  handleInput();
}
