// The lasso's diamond and the ellipse of equal fit, tied to the cursor on the path.
import { type Model, simulateData } from "riata";
import { getElement } from "../page.ts";
import { explorer } from "./explorer.ts";
import { getSlider, setOutput, setVerdict } from "./lesson.ts";

const { data } = await simulateData({
  design: { rows: 200, coefficients: [1.8, 0.7], correlation: 0.3, scaleColumns: true },
});

// The columns are centered, so least squares needs only their products.
const computeMeanProduct = (a: Float64Array, b: Float64Array): number =>
  a.reduce((sum, value, i) => sum + value * b[i], 0) / a.length;
const { x1, x2, y } = data;
const [g11, g12, g22] = [
  computeMeanProduct(x1, x1),
  computeMeanProduct(x1, x2),
  computeMeanProduct(x2, x2),
];
const determinant = g11 * g22 - g12 * g12;
const ols1 = (g22 * computeMeanProduct(x1, y) - g12 * computeMeanProduct(x2, y)) / determinant;
const ols2 = (g11 * computeMeanProduct(x2, y) - g12 * computeMeanProduct(x1, y)) / determinant;
/** The increase in mean squared error at an offset (u, v) from the least-squares solution. */
const computeExcessLoss = (u: number, v: number): number =>
  g11 * u * u + 2 * g12 * u * v + g22 * v * v;

function setAttributes(id: string, attributes: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(attributes))
    getElement(`#${id}`).setAttribute(name, String(value));
}

/** SVG's y axis points down. */
const formatPolygon = (points: number[][]): string =>
  `M${points.map(([u, v]) => [u, -v]).join("L")}Z`;

function traceEllipse(b1: number, b2: number): number[][] {
  const level = computeExcessLoss(b1 - ols1, b2 - ols2);
  return Array.from({ length: 120 }, (_, i) => {
    const [u, v] = [Math.cos((i * Math.PI) / 60), Math.sin((i * Math.PI) / 60)];
    const radius = Math.sqrt(level / computeExcessLoss(u, v));
    return [ols1 + radius * u, ols2 + radius * v];
  });
}

const budget = getSlider("budget");
const getMaxLambda = (): number => explorer.selection?.path.lambda[0] ?? 1;

function drawGeometry({ coefficients, lambda }: Model): void {
  const { x1: b1 = 0, x2: b2 = 0 } = coefficients;
  const size = Math.abs(b1) + Math.abs(b2);
  setAttributes("diamond", { d: `M${size} 0L0 ${size}L${-size} 0L0 ${-size}Z` });
  setAttributes("ellipse", { d: formatPolygon(traceEllipse(b1, b2)) });
  setAttributes("lasso", { cx: b1, cy: -b2 });
  budget.valueAsNumber = 100 * (1 - lambda / getMaxLambda());
  setOutput(budget, size.toFixed(2));
  if (size === 0) setVerdict("With no budget, both coefficients are zero.");
  else if (b2 === 0)
    setVerdict(`They touch at a corner: x1 gets ${b1.toFixed(2)}, and x2 exactly zero.`);
  else
    setVerdict(`They touch along an edge: x1 gets ${b1.toFixed(2)}, and x2 gets ${b2.toFixed(2)}.`);
}

function setBudget(percent: number): void {
  explorer.lambda = getMaxLambda() * (1 - percent / 100);
}

setAttributes("best", { cx: ols1, cy: -ols2 });
setAttributes("best-label", { x: ols1, y: -ols2 });
explorer.addEventListener("riata-cursor", ({ detail }) => drawGeometry(detail));
explorer.addEventListener("riata-result", () => setBudget(Number(budget.defaultValue)));
budget.addEventListener("input", () => setBudget(budget.valueAsNumber));
explorer.data = data;
