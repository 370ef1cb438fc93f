// Hues after Okabe and Ito, at a lightness that shows on both white and near-black.
const COLORS = ["#2b7fc9", "#d55e00", "#009e73", "#c4679c", "#b58500", "#8570dd", "#2a9db3"];
const DASH_PATTERNS = [undefined, "6 2", "2 2"];

export const [PRIMARY_COLOR, ACCENT_COLOR] = COLORS;
export const MUTED_COLOR = "#8a8f98";
export const TEXT_COLOR = "currentColor";

export interface Stroke {
  stroke: string;
  "stroke-dasharray"?: string;
}

/** The stroke of line `index`. Colors repeat, each time with another dash pattern. */
export function getStroke(index: number): Stroke {
  return {
    stroke: COLORS[index % COLORS.length],
    "stroke-dasharray": DASH_PATTERNS[Math.floor(index / COLORS.length) % DASH_PATTERNS.length],
  };
}
