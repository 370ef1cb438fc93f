// Checks that need a browser: text extents, and whether an exported file parses.
import { DOMParser } from "linkedom";
import { bootstrap, posterior, select, simulate, validate } from "riata";
import * as plot from "riata/plot";
import { beforeEach, expect, test } from "vitest";
import { useChromium } from "../support/chromium.js";
import { readDataTable } from "../support/data.js";
import { drawData } from "../support/random.js";

const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml");
const getBrowser = useChromium();
let page;
beforeEach(async () => {
  page ??= await getBrowser().newPage();
});

async function listFigures(data, y) {
  const fit = await select(data, { y, cv: true });
  const post = await posterior(data, {
    y,
    ...(fit.terms.length > 20 && { x: fit.variables.slice(0, 60), sweeps: 5 }),
  });
  const boot = await bootstrap(data, { y, criteria: ["aic"], replicates: 10 });
  const validation = await validate(data, { y, folds: 3, criterion: "bic" });
  const caseFigures = [
    plot.plotResiduals,
    plot.plotCalibration,
    ...(fit.event === undefined ? [] : [plot.plotRoc]),
  ];
  return [
    [plot.plotEffects, fit],
    [plot.plotEffects, await post.effects()],
    [plot.plotPartialEffect, await post.partialEffect(post.variables[0])],
    ...caseFigures.map((figure) => [figure, validation]),
    ...[plot.plotPath, plot.plotScores, plot.plotCrossValidation].map((figure) => [figure, fit]),
    ...[plot.plotInclusion, plot.plotDimension].map((figure) => [figure, post]),
    ...[plot.plotFrequencies, plot.plotDraws].map((figure) => [figure, boot]),
  ];
}

/** Parses a figure as a file and shows it. Runs in the page. */
function inspectFigure(source) {
  const svg = new window.DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  window.document.body.replaceChildren(svg);
  const bounds = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].map((text) => [
    text.textContent,
    text.getBoundingClientRect(),
  ]);
  const doOverlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const isClipped = ({ left, right, top, bottom }) =>
    Math.max(bounds.left - left, right - bounds.right, bounds.top - top, bottom - bounds.bottom) >
    1;
  return {
    defects: texts.flatMap(([text, box], i) => [
      ...(isClipped(box) ? [`${text} is clipped`] : []),
      ...texts
        .slice(0, i)
        .filter(([, other]) => doOverlap(box, other))
        .map(([other]) => `${text} overlaps ${other}`),
    ]),
    tags: [...new Set([svg, ...svg.querySelectorAll("*")].map(({ localName }) => localName))],
    content: svg.textContent,
  };
}

const renderFigure = (figure, result, width) =>
  page.evaluate(inspectFigure, figure(result, { document, width }).outerHTML);

async function expectLegible(figures) {
  for (const [i, [figure, result]] of figures.entries()) {
    for (const width of [343, 640])
      expect
        .soft((await renderFigure(figure, result, width)).defects, `figure ${i} at ${width}`)
        .toEqual([]);
  }
}

test.each([
  ["heart", "chd"],
  ["golub", "leukemia"],
  ["gasoline", "octane"],
  ["uscrime", "y"],
])("no text is clipped or overlapped for %s", async (name, y) =>
  expectLegible(await listFigures(await readDataTable(name), y)),
);

test("no text is clipped or overlapped for a simulation", async () => {
  const study = await simulate({ design: "linear VII", replicates: 10 });
  await expectLegible([plot.plotComparison, plot.plotSizes].map((figure) => [figure, study]));
});

test("column names with markup stay text in an exported file", async () => {
  const names = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "a&b]]>",
    "__proto__",
    "bell\u0007",
  ];
  const { y, ...columns } = drawData(3, "gaussian", 60, names.length, [2, 2, 2, 2, 2]);
  const data = Object.fromEntries([
    ...Object.values(columns).map((x, j) => [names[j], x]),
    ["y", y],
  ]);
  const unnamed = [
    plot.plotScores,
    plot.plotCrossValidation,
    plot.plotDimension,
    plot.plotPartialEffect,
    plot.plotResiduals,
    plot.plotCalibration,
  ];
  for (const [figure, result] of await listFigures(data, "y")) {
    const { tags, content } = await renderFigure(figure, result, 640);
    expect(["svg", "g", "path", "rect", "circle", "text", "title"]).toEqual(
      expect.arrayContaining(tags),
    );
    if (!unnamed.includes(figure))
      for (const name of names.slice(0, -1)) expect(content).toContain(name);
  }
});
