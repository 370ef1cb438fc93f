// The figures of effects and predictions put their marks at the right values.
import { DOMParser } from "linkedom";
import { fitModel, posterior, select, validate } from "riata";
import * as plot from "riata/plot";
import { expect, test } from "vitest";
import { computeMean, rows, table } from "../reporting/support.js";
import { expectClose, expectFailure } from "../support/expect.js";

const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml");
const parsePoints = (path) =>
  Array.from(path.getAttribute("d").matchAll(/([\d.-]+),([\d.-]+)/g), ([, x, y]) => [
    Number(x),
    Number(y),
  ]);

/** Maps a position back to its value by the first and last tick labels of an axis. */
function createInverseScale(svg, axis, transform = (value) => value) {
  const anchor = axis === "x" ? "middle" : "end";
  const labels = [...svg.querySelectorAll(`g[font-size="11"][text-anchor="${anchor}"] text`)];
  const [[position, value], [lastPosition, lastValue]] = [labels[0], labels.at(-1)].map((label) => [
    Number(label.getAttribute(axis)) - (axis === "y" ? 4 : 0),
    transform(Number(label.textContent.replace("−", "-"))),
  ]);
  return (at) => value + ((at - position) * (lastValue - value)) / (lastPosition - position);
}

function readPoints(svg, path) {
  const [toX, toY] = ["x", "y"].map((axis) => createInverseScale(svg, axis));
  return parsePoints(path).map(([x, y]) => [toX(x), toY(y)]);
}

const logistic = await fitModel(table, { formula: "binary ~ spline(a, 3) + log(b) + g" });
const cox = await fitModel(table, { formula: "time ~ h", status: "status" });

test.each([640, 300])(
  "plotEffects at the width %i draws each ratio and its interval on a log axis",
  async (width) => {
    const effects = await logistic.effects();
    const svg = plot.plotEffects(effects, { document, width });
    const toLogRatio = createInverseScale(svg, "x", Math.log);
    for (const { term, ratio, ratioLower, ratioUpper } of effects) {
      const row = svg.querySelector(`[data-name="${term}"]`);
      const interval = row.querySelector('[data-part="interval"]');
      const positions = [
        Number(row.querySelector("circle").getAttribute("cx")),
        ...(interval ? parsePoints(interval).map(([x]) => x) : []),
      ];
      expectClose(
        positions.map(toLogRatio),
        [ratio, ratioLower, ratioUpper].filter(Boolean).map(Math.log),
        0.005,
      );
    }
    expect(svg.textContent).toContain("95% intervals");
    expect(plot.plotEffects(logistic, { document, width }).outerHTML).toBe(svg.outerHTML);
  },
);

test("plotPartialEffect draws the curve of partialEffect", async () => {
  const fit = await fitModel(table, { formula: "y ~ spline(a, 3)" });
  const svg = plot.plotPartialEffect(fit, { document, variable: "a" });
  const { points } = await fit.partialEffect("a");
  expectClose(
    readPoints(svg, svg.querySelector('[data-part="curve"]')),
    points.map(({ value, estimate }) => [value, estimate]),
    0.005,
  );
  expect(svg.querySelector('[data-part="band"]')).not.toBeNull();
  await expectFailure(
    () => plot.plotPartialEffect(fit, { document, variable: "b" }),
    "INVALID_OPTION",
    '"b"',
  );
});

test("plotResiduals draws each residual, with the offset in the prediction", async () => {
  const data = rows.slice(0, 12);
  const fit = await fitModel(data, { formula: "count ~ a", exposure: "w" });
  const svg = plot.plotResiduals(fit, { document });
  const expected = Array.from(fit.model().predict(data), (mean, i) => [
    mean,
    (data[i].count - mean) / Math.sqrt(mean),
  ]);
  expectClose(readPoints(svg, svg.querySelector('[data-part="residuals"]')), expected, 0.005);
});

test("plotRoc encloses the area of the pairs, and plotCalibration has each level's proportion", async () => {
  const fit = await fitModel(table, { formula: "binary ~ g" });
  const predictions = fit.model().predict(table);
  const [positives, negatives] = [1, 0].map((y) =>
    [...predictions].filter((_, i) => rows[i].binary === y),
  );
  const auc = computeMean(
    positives.flatMap((a) => negatives.map((b) => (1 + Math.sign(a - b)) / 2)),
  );
  const roc = plot.plotRoc(fit, { document });
  const curve = readPoints(roc, roc.querySelector('[data-part="curve"]'));
  expectClose(
    curve
      .slice(1)
      .reduce((area, [x, y], i) => area + ((x - curve[i][0]) * (y + curve[i][1])) / 2, 0),
    auc,
    0.001,
  );
  expect(roc.getAttribute("aria-label")).toContain(`AUC of ${auc.toFixed(3)}`);

  const calibration = plot.plotCalibration(fit, { document });
  const proportions = ["p", "q", "r"].map((level) =>
    computeMean(rows.filter(({ g }) => g === level).map(({ binary }) => binary)),
  );
  expectClose(
    readPoints(calibration, calibration.querySelector('[data-part="groups"] path')),
    proportions.sort().map((value) => [value, value]),
    0.001,
  );
});

test("plotSurvival and plotCalibration draw each group's Kaplan–Meier estimate", () => {
  const TIME = 10;
  const estimates = ["no", "yes"].map((level) => {
    const group = rows.filter(({ h }) => h === level);
    const count = (isCounted) => group.filter(isCounted).length;
    let survival = 1;
    for (let t = 1; t <= TIME; t++)
      survival *=
        1 - count(({ time, status }) => time === t && status) / count(({ time }) => time >= t);
    return survival;
  });
  const readAtTime = (svg) =>
    Array.from(
      svg.querySelectorAll('[data-part="curve"]'),
      (path) => readPoints(svg, path).findLast(([time]) => time < TIME + 0.5)[1],
    );
  expectClose(readAtTime(plot.plotSurvival(cox, { document, width: 2000 })), estimates, 0.003);

  const data = { h: ["no", "yes"] };
  const [predicted] = cox.model().predictSurvival(data, { times: [TIME] });
  expectClose(
    readAtTime(plot.plotSurvival(cox.model(), { document, data, width: 2000 })),
    [...predicted],
    0.003,
  );
  const calibration = plot.plotCalibration(cox, { document, time: TIME });
  const risks = estimates.map((survival, k) => [1 - predicted[k], 1 - survival]);
  expectClose(
    readPoints(calibration, calibration.querySelector('[data-part="groups"] path')),
    risks,
    0.001,
  );
});

test.each([
  { y: "y" },
  { y: "binary", link: "probit" },
  { y: "successes", trials: "trials" },
  { y: "count", family: "negativeBinomial", exposure: "w" },
  { y: "positive", family: "gamma" },
  { y: "class" },
  { y: "time", status: "status", start: "entry", strata: "f" },
])("every figure that applies to %j is finite, with or without variables", async (options) => {
  const figures = [plot.plotResiduals, plot.plotCalibration];
  if (["binary", "successes", "class"].includes(options.y)) figures.push(plot.plotRoc);
  if (options.status) figures.push(plot.plotSurvival);
  const data = rows.map((row, i) => ({ ...row, noise: Math.sin(i) }));
  for (const x of [["a", "b", "g"], ["noise"]]) {
    for (const run of [select, posterior, fitModel, validate]) {
      const result = await run(data, { ...options, x });
      const hasVariables = run !== validate && result.model().variables.length > 0;
      const applicable = [
        ...figures,
        ...(run === validate ? [] : [plot.plotEffects]),
        ...(hasVariables ? [plot.plotPartialEffect] : []),
      ];
      for (const figure of applicable)
        expect(figure(result, { document }).outerHTML).not.toMatch(/NaN|Infinity|undefined/);
    }
  }
});

test("a figure of another family says so", async () => {
  await expectFailure(() => plot.plotRoc(cox, { document }), "INVALID_OPTION", "cox");
  await expectFailure(
    () => plot.plotSurvival(logistic, { document }),
    "INVALID_OPTION",
    "binomial",
  );
  await expectFailure(
    () => plot.plotSurvival(cox.model(), { document }),
    "INVALID_OPTION",
    "option data",
  );
});
