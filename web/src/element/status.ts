import { renderButton } from "./controls.ts";
import { type Child, h, renderHint, renderToolbar } from "./dom.ts";
import { STAGE_LABELS } from "./labels.ts";
import { adaptMessage } from "./messages.ts";
import type { Analysis } from "./state/analysis.ts";
import type { StageName } from "./state/stages.ts";

/** Updates the progress bars in place, because replacing them would lose a click on Cancel. */
export function updateProgressBars(root: ParentNode, { snapshot }: Analysis): void {
  for (const bar of root.querySelectorAll("progress")) {
    const progress = snapshot.tasks[bar.dataset.stage as StageName]?.progress;
    // A bar with no value is indeterminate.
    if (progress?.done) bar.value = progress.done / progress.total;
    else bar.removeAttribute("value");
  }
}

export const renderError = ({ message }: Error): HTMLElement =>
  h("p", { class: "error", role: "alert" }, adaptMessage(message));

/** The progress of a running stage with a button to cancel it, or a button to restart a canceled one. */
export function renderTaskProgress(analysis: Analysis, stage: StageName): Child {
  const status = analysis.snapshot.tasks[stage]?.status;
  const label = STAGE_LABELS[stage];
  const key = { "data-key": stage };
  if (status === "canceled") {
    const restartButton = renderButton("Start again", () => analysis.startStage(stage), key);
    return renderToolbar(renderHint(`${label} was canceled.`), restartButton);
  }
  if (status !== "running") return undefined;
  return h(
    "div",
    { class: "toolbar delayed" },
    renderHint(`${label}…`),
    h("progress", { "aria-label": label, "data-stage": stage }),
    renderButton("Cancel", () => analysis.cancelStage(stage), key),
  );
}

/** As `renderTaskProgress`, or the stage's error. Returns undefined if it is done or has not started. */
export function renderTaskStatus(analysis: Analysis, stage: StageName): Child {
  const error = analysis.snapshot.tasks[stage]?.error;
  return error ? renderError(error) : renderTaskProgress(analysis, stage);
}
