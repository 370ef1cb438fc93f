import { DOMParser } from "linkedom";
import { bootstrap, bridge, lassoPath, posterior, select, simulate, validate } from "riata";
import * as plot from "riata/plot";
import { describe, expect, test } from "vitest";
import { readDataTable } from "../support/data.js";
import { expectClose, expectFailure } from "../support/expect.js";
import { drawData } from "../support/random.js";

const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml");
const figures = { ...plot };
const drawFigure = (figure, result, options) => figures[figure](result, { document, ...options });
const queryAll = (svg, selector) => [...svg.querySelectorAll(selector)];
const getTexts = (svg, selector = "text") =>
  queryAll(svg, selector).map((text) => text.textContent);
const getNumericAttribute = (element, name) => Number(element.getAttribute(name));
const parsePoints = (path) =>
  path
    .getAttribute("d")
    .slice(1)
    .split("L")
    .map((point) => point.split(",").map(Number));
/** Each bar's length as a fraction of its track. */
const getBarFractions = (svg) =>
  Object.fromEntries(
    queryAll(svg, "[data-name]").map((row) => {
      const [track, bar] = queryAll(row, "rect");
      return [
        row.getAttribute("data-name"),
        getNumericAttribute(bar, "width") / getNumericAttribute(track, "width"),
      ];
    }),
  );

const heart = await readDataTable("heart");
const fit = await select(heart, { y: "chd", cv: { repeats: 3 } });
const post = await posterior(heart, { y: "chd" });
const boot = await bootstrap(heart, { y: "chd", criteria: ["bic", "aic"], replicates: 40 });
const study = await simulate({ design: "poisson I", criteria: ["aic", "bic"], replicates: 40 });
const ridge = await bridge(heart, { y: "chd", exponent: 2 });
const validation = await validate(heart, { y: "chd" });
const RESULTS = {
  plotPath: fit,
  plotScores: fit,
  plotCrossValidation: fit,
  plotInclusion: post,
  plotDimension: post,
  plotFrequencies: boot,
  plotDraws: boot,
  plotComparison: study,
  plotSizes: study,
  plotBridge: ridge,
  plotEffects: fit,
  plotPartialEffect: fit,
  plotResiduals: fit,
  plotCalibration: validation,
  plotRoc: validation,
  plotSurvival: await select(await readDataTable("pbc"), {
    y: "time",
    status: "status",
    event: 2,
    x: "bili",
  }),
};

describe.each(Object.entries(RESULTS))("%s", (figure, result) => {
  test("is a labeled image of the requested size, with no style", () => {
    const svg = drawFigure(figure, result, { width: 343, height: 500 });
    expect(svg.getAttribute("viewBox")).toBe("0 0 343 500");
    expect(svg.getAttribute("role")).toBe("img");
    expect(svg.getAttribute("fill")).toBe("currentColor");
    expect(svg.getAttribute("aria-label").length).toBeGreaterThan(30);
    expect(svg.outerHTML).not.toMatch(/style|NaN|Infinity|undefined/);
  });

  test("names the cause of bad input", async () => {
    const other = result === ridge || figure === "plotPath" ? post : ridge;
    await expectFailure(() => drawFigure(figure, other), "INVALID_OPTION", "draws the result of");
    await expectFailure(
      () => drawFigure(figure, Promise.resolve(result)),
      "INVALID_OPTION",
      "await",
    );
    await expectFailure(
      () => drawFigure(figure, result.toJSON()),
      "INVALID_OPTION",
      "draws the result of",
    );
    await expectFailure(
      () => drawFigure(figure, result, { widht: 400 }),
      "UNKNOWN_OPTION",
      '"width"',
    );
    await expectFailure(() => drawFigure(figure, result, { width: -1 }), "INVALID_OPTION", "width");
    await expectFailure(() => figures[figure](result), "INVALID_OPTION", "document");
  });
});

test("names that a result lacks are rejected, with a suggestion", async () => {
  const expectRejection = (figure, options, word) =>
    expectFailure(() => drawFigure(figure, RESULTS[figure], options), "INVALID_OPTION", word);
  await expectRejection("plotPath", { highlight: ["tobaco"] }, '"tobacco"');
  await expectRejection("plotScores", { criteria: ["BIC"] }, '"bic"');
  await expectRejection("plotFrequencies", { criterion: "cml" }, '"cml"');
  await expectRejection("plotDraws", { terms: "age" }, "an array");
  await expectRejection("plotComparison", { measure: "sise" }, '"size"');
  await expectFailure(
    () => drawFigure("plotCrossValidation", boot.selection),
    "INVALID_OPTION",
    "cv: true",
  );
});

describe("the path", () => {
  test("has an axis that falls to the right, holds every knot and drops the flat tail", () => {
    const axis = plot.lambdaAxis(fit, { width: 500 });
    expect(axis.first).toBe(fit.path.lambda[0]);
    expect(axis.last).toBeLessThan(fit.events.at(-1).lambda);
    expect(axis.last).toBeGreaterThan(1e-3 * axis.first);
    expect(axis.toX(0.01)).toBeGreaterThan(axis.toX(0.1));
    expect(axis.toLambda(axis.toX(0.02))).toBeCloseTo(0.02, 12);
    expect([axis.toLambda(0), axis.toLambda(500)]).toEqual([axis.first, axis.last]);
  });

  test.each(["plotPath", "plotScores"])("shares that axis with the cursor of %s", (figure) => {
    const cursor = drawFigure(figure, fit, { width: 500, cursor: 0.02 }).querySelector(
      "[data-part=cursor]",
    );
    expect(parsePoints(cursor)[0][0]).toBeCloseTo(
      plot.lambdaAxis(fit, { width: 500 }).toX(0.02),
      0,
    );
  });

  test.each([true, false])(
    "follows the solution between knots (standardized: %s)",
    async (standardized) => {
      const linear = await select(await readDataTable("diabetes"), { y: "progression" });
      const axis = plot.lambdaAxis(linear);
      const svg = drawFigure("plotPath", linear, { standardized });
      const drawn = ["bmi", "s5", "sex"].flatMap((term) => {
        const scale = standardized ? linear.path.scale[linear.terms.indexOf(term)] : 1;
        const points = parsePoints(svg.querySelector(`[data-term=${term}]`));
        return points.slice(1).map(([x, y], i) => {
          const lambda = axis.toLambda((x + points[i][0]) / 2);
          return {
            value: scale * (linear.model({ lambda }).coefficients[term] ?? 0),
            y: (y + points[i][1]) / 2,
          };
        });
      });
      const [low, high] = [0, -1].map((end) => drawn.toSorted((a, b) => a.value - b.value).at(end));
      const slope = (high.y - low.y) / (high.value - low.value);
      expect(slope).toBeLessThan(0);
      for (const { value, y } of drawn)
        expect(Math.abs(low.y + slope * (value - low.value) - y)).toBeLessThan(0.6);
    },
  );

  test("names every term and every criterion", () => {
    const svg = drawFigure("plotPath", fit);
    expect(getTexts(svg, "[data-part=labels] text").sort()).toEqual(fit.terms.toSorted());
    expect(getTexts(svg, "[data-part=choices] text").join(", ").split(", ").sort()).toEqual([
      "AIC",
      "BIC",
      "Bayes factor",
      "CML",
      "CV 1 s.e.",
      "CV min",
      "EBIC",
      "FBC conj",
      "FBC flat",
    ]);
    expect(
      getTexts(drawFigure("plotPath", fit, { highlight: ["ldl"] }), "[data-part=labels] text"),
    ).toEqual(["ldl"]);
  });

  test("draws only the terms that enter, of thousands", async () => {
    const wide = await select(await readDataTable("golub"), { y: "leukemia" });
    const svg = drawFigure("plotPath", wide);
    const drawn = queryAll(svg, "[data-term]").map((line) => line.getAttribute("data-term"));
    expect(new Set(drawn)).toEqual(new Set(wide.events.map(({ term }) => term)));
    expect(getTexts(svg, "[data-part=labels] text")).toHaveLength(16);
  });

  test("numbers the columns of a bare path, and rejects a single point", async () => {
    const [x, y] = [
      [
        [1, 0],
        [2, 1],
        [3, 5],
        [4, 2],
      ],
      [1, 2, 2, 5],
    ];
    expect(
      getTexts(drawFigure("plotPath", await lassoPath(x, y)), "[data-part=labels] text"),
    ).toEqual(["x1", "x2"]);
    const point = await lassoPath(x, y, { lambda: [0.1] });
    await expectFailure(() => drawFigure("plotPath", point), "INVALID_OPTION", "two λ");
  });
});

test("a score is lowest at the λ that its criterion chose", () => {
  const points = parsePoints(drawFigure("plotScores", fit).querySelector("[data-criterion=bic]"));
  const [[x]] = points.toSorted((a, b) => b[1] - a[1]);
  expect(x).toBeCloseTo(plot.lambdaAxis(fit).toX(fit.model("bic").lambda), 0);
});

test("cross-validation marks its two rules and each repeat", () => {
  const svg = drawFigure("plotCrossValidation", fit);
  expect(getTexts(svg, "[data-part=choices] text")).toEqual(["CV 1 s.e.", "CV min"]);
  expect(queryAll(svg, "[data-part=repeats] path")).toHaveLength(3);
});

test("bars are as long as their proportions", () => {
  expectClose(getBarFractions(drawFigure("plotInclusion", post)), post.regularInclusion, 1e-3);
  expectClose(
    getBarFractions(drawFigure("plotFrequencies", boot, { criterion: "aic" })),
    boot.frequency.aic,
    1e-3,
  );
  const { aic, bic } = study.results;
  const contained = getBarFractions(drawFigure("plotComparison", study, { measure: "contained" }));
  expectClose(contained, { aic: aic.contained, bic: bic.contained, oracle: 1 }, 1e-3);
});

test("the variables past `most` are counted", () => {
  const svg = drawFigure("plotInclusion", post, { most: 2 });
  expect(Object.keys(getBarFractions(svg))).toEqual(["age", "famhist"]);
  expect(getTexts(svg)[0]).toMatch(/^The other 7 variables: at most 0.9/);
});

test("too few rows is stated first, and the bars are not shrunk towards ½", async () => {
  const underdetermined = await posterior(drawData(1, "gaussian", 6, 100, []), {
    y: "y",
    sweeps: 200,
  });
  expect(underdetermined.singularProbability).toBeGreaterThan(0.5);
  for (const figure of ["plotInclusion", "plotDimension"]) {
    const svg = drawFigure(figure, underdetermined);
    expect(getTexts(svg)[0]).toMatch(/^Too few rows to tell/);
    expect(svg.getAttribute("aria-label")).toMatch(/^Too few rows to tell.*Pˢ = 0\.\d/);
  }
  for (const [name, fraction] of Object.entries(
    getBarFractions(drawFigure("plotInclusion", underdetermined)),
  ))
    expect(fraction).toBeCloseTo(underdetermined.regularInclusion[name], 2);
});

describe("histograms", () => {
  const getHeightFractions = (bars) => {
    const total = bars.reduce((sum, bar) => sum + getNumericAttribute(bar, "height"), 0);
    return bars.map((bar) => getNumericAttribute(bar, "height") / total);
  };
  const getMarkedFraction = (panel) => {
    const bars = queryAll(panel, "rect");
    return getHeightFractions(bars)[
      bars.findIndex((bar) => bar.getAttribute("fill") === "#d55e00")
    ];
  };

  test("of dimension follow the posterior", () => {
    const drawn = getHeightFractions(queryAll(drawFigure("plotDimension", post), "rect"));
    expectClose(drawn, [...post.dimension.filter(Boolean)], 1e-3);
  });

  test("of draws keep the zeros apart", () => {
    const panel = drawFigure("plotDraws", boot, { terms: ["sbp"] }).querySelector(
      "[data-name=sbp]",
    );
    expect(getMarkedFraction(panel)).toBeCloseTo(1 - boot.frequency.bic.sbp, 2);
  });

  test("of draws have at least two ticks on each coefficient axis", () => {
    for (const width of [343, 500, 640]) {
      const svg = drawFigure("plotDraws", boot, { width, criterion: "aic" });
      for (const panel of queryAll(svg, "[data-name]"))
        expect(getTexts(panel, "[text-anchor=middle] text").length).toBeGreaterThanOrEqual(2);
    }
  });

  test("of sizes mark the true size, intercept included", () => {
    const panel = drawFigure("plotSizes", study).querySelector("[data-name=bic]");
    expect(getMarkedFraction(panel)).toBeCloseTo(study.results.bic.sizes[4] / 40, 2);
  });
});
