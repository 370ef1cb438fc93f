// A model can hold terms that are not on the path. The views describe their source columns.
import { expect, test } from "vitest";
import { listEffects } from "../../web/src/element/effects.ts";

test("a variable with a curve or an interaction has no single direction", () => {
  const createTerm = (column) => ({ type: "numeric", name: column, column, fill: 0 });
  const [age, dose, weight, height] = ["age", "dose", "weight", "height"].map(createTerm);
  const terms = [
    { ...age, coefficient: 1 },
    { type: "function", name: "curve(age)", inputs: [age], coefficient: 1 },
    { type: "product", name: "dose:weight", inputs: [dose, weight], coefficient: 1 },
    { ...height, coefficient: -1 },
  ];
  const effects = listEffects({ toJSON: () => ({ terms }) });
  expect([...effects].map(([variable, { direction }]) => [variable, direction])).toEqual([
    ["age", "mixed"],
    ["dose", "mixed"],
    ["weight", "mixed"],
    ["height", "negative"],
  ]);
});
