// Compiled, never run, and with neither the DOM's types nor Node's: the shipped types must accept
// this, and reject the marked lines.
import {
  bootstrap,
  bridge,
  type Data,
  fitModel,
  lassoPath,
  posterior,
  RiataError,
  readCSV,
  type Selection,
  type SelectOptions,
  select,
  validate,
} from "riata";
import { type CellIssue, loadModel, type Model } from "riata/model";

const table = await readCSV(new Uint8Array(), { decimal: "," });
const fit: Selection = await select(table, {
  y: "chd",
  cv: { folds: 5 },
  onProgress: ({ done, total }) => done / total,
});
const model: Model = loadModel(fit.model("bic").toJSON());

export const predictions: Float64Array = model.predict([{ age: 52 }], { onInvalid: "nan" });
export const issues: CellIssue[] = model.checkRows(table);
export const inclusion: number = (await posterior({ a: [1], y: [2] }, { y: "y" })).inclusion.a ?? 0;
export const slopes: Float64Array = (await lassoPath([[1]], [1])).coefficients(0);
export const levels = model.toJSON().terms.map(({ name, level, fill }) => [name, level, fill]);
export const getCode = (error: unknown) => (error instanceof RiataError ? error.code : undefined);

export const ratio: number | undefined = (await fit.effects({ level: 0.9 }))[0]?.ratio;
export const formulaOptions: SelectOptions = { formula: "chd ~ age" };
export const auc = (await validate(table, { ...formulaOptions, folds: 5 })).metrics.auc?.estimate;
export const errors: Record<string, number> = (await fitModel(table, { formula: "chd ~ age" }))
  .standardError;

// @ts-expect-error There is no such criterion.
fit.model("best");
// @ts-expect-error There is no such family.
select(table, { y: "chd", family: "normal" });
// @ts-expect-error The response is required.
select(table, {});

interface House {
  price: number;
  area: number;
  district?: string;
}
interface HouseColumns {
  price: Float64Array;
  area: number[];
}
declare const houses: House[];
declare const columns: HouseColumns;
declare const anyName: string;
declare const storedOptions: SelectOptions;
const inferredOptions = { y: "price", x: ["area"] };

select(houses, { y: "price", x: ["area", "district"], weights: "area" });
select(columns, { y: "price", force: "area", weights: [1, 2] });
model.predict(columns);
select(houses, { y: anyName, exclude: ["area"] });
select(houses, { y: "price", x: [anyName], force: anyName, weights: new Float64Array(2) });
select(houses, { y: "price", x: undefined, onProgress: ({ done }) => done });
select(houses, { ...storedOptions, y: "price" });
export const selectPrice = <Row extends House>(rows: Row[]) => select(rows, { y: "price" });
export const selectAny = <Row extends object>(rows: Row[], y: string) => select(rows, { y });
export const selectFromData = (data: Data) => select(data, { y: "price" });
select(houses, storedOptions);
select(houses, inferredOptions);
select([] as Record<string, number>[], { y: "price" });
select([] as object[], { y: "price" });
select(JSON.parse("[]"), { y: "price" });

// @ts-expect-error The rows have no such column.
select(houses, { y: "prcie" });
// @ts-expect-error The rows have no such column.
posterior(houses, { y: "price", x: ["area", "distrct"] });
// @ts-expect-error The rows have no such column.
bootstrap(houses, { y: "price", weights: "w" });
// @ts-expect-error There is no such column.
bridge(columns, { y: "prcie", exponent: 1 });
// @ts-expect-error There is no such option.
select(houses, { y: "price", famly: "poisson" });
