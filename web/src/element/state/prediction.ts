// Predictions for a file of new rows, and that file with the predictions appended.
import { group, max, ticks } from "d3-array";
import type { Model, RunOptions, Table } from "../../index.ts";
import type { CellIssue } from "../../model/cell-issues.ts";
import { loadRecords } from "./source.ts";
import type { Input } from "./state.ts";

export interface PredictionColumn {
  heading: string;
  values: ArrayLike<number | string | null>;
}

export interface Prediction extends Awaited<ReturnType<typeof loadRecords>> {
  model: Model;
  columns: PredictionColumn[];
  /** The cells that the model could not use as given, by table row from 0. */
  issuesByRow: Map<number, CellIssue[]>;
}

export const SUBSTITUTION_HEADING = "substituted cells";

const ISSUE_DESCRIPTIONS: Record<CellIssue["reason"], string> = {
  missing: "missing",
  missingOffset: "missing",
  notNumeric: "not a number",
  ambiguousNumber: "ambiguous number",
  ambiguousDate: "ambiguous date",
  nonFinite: "not finite",
  outOfDomain: "outside the domain of a function",
  negativeExposure: "negative",
  unseenLevel: "unseen level",
  unseenStratum: "unseen stratum",
  unfitted: "not in the fitted rows",
};

const DEFAULT_TIME_COUNT = 3;

/** Round times up to the last event of a Cox model. */
export function listDefaultTimes(model: Model): number[] {
  const lastTime = max(model.toJSON().baseline?.curves ?? [], ({ times }) => times.at(-1)) ?? 0;
  return ticks(0, lastTime, DEFAULT_TIME_COUNT + 1).slice(1);
}

function predictColumns(
  model: Model,
  table: Table,
  survivalTimes?: readonly number[],
): PredictionColumn[] {
  const { response, event, classes } = model;
  const options = { onInvalid: "mean" } as const;
  const describeProbability = (value: unknown): string =>
    `probability that ${response} is ${value}`;
  if (classes) {
    const probabilities = model.predictProbabilities(table, options);
    return [
      { heading: `predicted ${response}`, values: model.predictClass(table, options) },
      ...classes.map((name) => ({
        heading: describeProbability(name),
        values: probabilities[name],
      })),
    ];
  }
  const values = model.predict(table, options);
  const { baseline, trials } = model.toJSON();
  if (baseline) {
    const times = survivalTimes ?? listDefaultTimes(model);
    const survival = model.predictSurvival(table, { ...options, times });
    return [
      { heading: "hazard ratio against the average row", values },
      ...times.map((time, i) => ({
        heading: `probability of no event by ${response} ${time}`,
        values: survival[i],
      })),
    ];
  }
  if (trials !== undefined) return [{ heading: `predicted proportion of ${response}`, values }];
  if (event !== undefined) return [{ heading: describeProbability(event), values }];
  const heading = `predicted ${response}`;
  const isLogarithm = /^log\(.*\)$/.test(response);
  return [
    { heading, values },
    ...(isLogarithm ? [{ heading: `exp(${heading})`, values: values.map(Math.exp) }] : []),
  ];
}

export async function computePrediction(
  model: Model,
  input: Input,
  survivalTimes: readonly number[] | undefined,
  options: RunOptions,
): Promise<Prediction> {
  const { table, source } = await loadRecords(input, options);
  // A missing cell is not substituted where the model has a level for it.
  const columnsWithMissingLevel = model
    .toJSON()
    .levels.flatMap(({ variable, levels }) => (levels.includes(null) ? variable : []));
  const issues = model
    .checkRows(table)
    .filter(
      ({ column, reason }) => reason !== "missing" || !columnsWithMissingLevel.includes(column),
    );
  const columns = predictColumns(model, table, survivalTimes);
  return { table, source, model, columns, issuesByRow: group(issues, ({ row }) => row - 1) };
}

export const describeSubstitutions = ({ issuesByRow }: Prediction, row: number): string =>
  issuesByRow
    .get(row)
    ?.map(({ column, reason }) => `${column} (${ISSUE_DESCRIPTIONS[reason]})`)
    .join(", ") ?? "";

/** Every record of the file as given. The header and the data rows get the further cells. */
export function appendPredictions(prediction: Prediction): (string | number)[][] {
  const { table, source, columns } = prediction;
  const columnCount = max(source.rows, (cells) => cells.length) ?? 0;
  const hasDecimalComma = table.columns.some(
    ({ format }) => format.type === "number" && format.decimal === ",",
  );
  const isText = source.delimiter !== undefined;
  const records = [...source.rows];
  const appendCells = (index: number, ...cells: (string | number)[]): void => {
    const padding = Array<string>(columnCount - records[index].length).fill("");
    records[index] = [...records[index], ...padding, ...cells];
  };
  if (source.headerIndex !== undefined)
    appendCells(source.headerIndex, ...columns.map(({ heading }) => heading), SUBSTITUTION_HEADING);
  const toCell = (value: number | string | null): number | string =>
    typeof value === "number" && isText && hasDecimalComma
      ? String(value).replace(".", ",")
      : (value ?? "");
  for (const [row, index] of source.rowIndices.entries())
    appendCells(
      index,
      ...columns.map(({ values }) => toCell(values[row])),
      describeSubstitutions(prediction, row),
    );
  return records;
}
