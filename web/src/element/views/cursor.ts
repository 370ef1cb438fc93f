// A cursor over figures that share the λ axis, for mouse, touch and keyboard.
import { formatNumber } from "../../common/format.ts";
import type { Selection } from "../../index.ts";
import { lambdaAxis } from "../../plot/index.ts";
import { h } from "../dom.ts";

const STEP_COUNT = 100;
/** A touch drags the cursor once it has moved this many pixels horizontally. */
const DRAG_THRESHOLD = 8;

export interface Cursor {
  /** Overlays a figure drawn with the option `cursor`. The first figure becomes the slider. */
  attachTo(figure: SVGSVGElement): HTMLElement;
  moveTo(lambda: number): void;
  handleKey(event: KeyboardEvent): void;
}

/** Calls `onDrag` for a mouse or pen that is down, and for a touch that taps or drags but does not scroll. */
function listenForDrags(area: HTMLElement, onDrag: (clientX: number) => void): void {
  /** Where a touch started, until it is known to be a drag. */
  let touchStartX: number | undefined;
  area.addEventListener("pointerdown", ({ pointerId, pointerType, clientX }) => {
    area.setPointerCapture(pointerId);
    touchStartX = pointerType === "touch" ? clientX : undefined;
    if (touchStartX === undefined) onDrag(clientX);
  });
  area.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (!area.hasPointerCapture(pointerId)) return;
    if (touchStartX !== undefined && Math.abs(clientX - touchStartX) < DRAG_THRESHOLD) return;
    touchStartX = undefined;
    onDrag(clientX);
  });
  // A touch that scrolls ends with pointercancel instead.
  area.addEventListener("pointerup", ({ clientX }) => {
    if (touchStartX !== undefined) onDrag(clientX);
  });
}

export function createCursor(
  fit: Selection,
  width: number,
  onMove: (lambda: number) => void,
): Cursor {
  const { toX, toLambda, first: maxLambda, last: minLambda } = lambdaAxis(fit, { width });
  const [left, right] = [toX(maxLambda), toX(minLambda)];
  const tracks: HTMLElement[] = [];
  let currentLambda = maxLambda;

  function moveTo(lambda: number): void {
    // The axis omits the path's flat tail, but a criterion may choose a λ in it.
    currentLambda = Math.min(maxLambda, Math.max(fit.path.lambda.at(-1) ?? minLambda, lambda));
    const x = toX(currentLambda);
    for (const track of tracks) track.style.setProperty("--x", `${(100 * x) / width}%`);
    const step = Math.round((STEP_COUNT * (x - left)) / (right - left)) || 0;
    tracks[0].setAttribute("aria-valuenow", String(step));
    tracks[0].setAttribute("aria-valuetext", `λ = ${formatNumber(currentLambda, 3)}`);
    onMove(currentLambda);
  }

  const offsetLambda = (stepCount: number): number =>
    toLambda(toX(currentLambda) + (stepCount * (right - left)) / STEP_COUNT);
  const keyTargets: Record<string, () => number> = {
    ArrowRight: () => offsetLambda(1),
    ArrowUp: () => offsetLambda(1),
    ArrowLeft: () => offsetLambda(-1),
    ArrowDown: () => offsetLambda(-1),
    PageUp: () => fit.events.find(({ lambda }) => lambda < currentLambda)?.lambda ?? minLambda,
    PageDown: () =>
      fit.events.findLast(({ lambda }) => lambda > currentLambda)?.lambda ?? maxLambda,
    Home: () => maxLambda,
    End: () => minLambda,
  };

  function handleKey(event: KeyboardEvent): void {
    if (!Object.hasOwn(keyTargets, event.key)) return;
    event.preventDefault();
    moveTo(keyTargets[event.key]());
  }

  function attachTo(figure: SVGSVGElement): HTMLElement {
    const slider = {
      role: "slider",
      tabindex: 0,
      "aria-label": "Penalty λ, from strongest to weakest",
      "aria-valuemin": 0,
      "aria-valuemax": STEP_COUNT,
      "data-key": "cursor",
    };
    const track = h("div", { class: "track", ...(tracks.length === 0 && slider) }, figure);
    // The figure's static rule gives the plot's vertical extent. The moving cursor replaces it.
    const rule = figure.querySelector('[data-part="cursor"]');
    const [, top, , bottom] = rule?.getAttribute("d")?.match(/[\d.]+/g) ?? [];
    for (const [end, y] of Object.entries({ top, bottom }))
      track.style.setProperty(`--${end}`, `${(100 * Number(y)) / figure.viewBox.baseVal.height}%`);
    rule?.remove();
    listenForDrags(track, (clientX) => {
      const box = figure.getBoundingClientRect();
      moveTo(toLambda(((clientX - box.left) * width) / box.width));
    });
    track.addEventListener("keydown", handleKey);
    tracks.push(track);
    return track;
  }

  return { attachTo, moveTo, handleKey };
}
