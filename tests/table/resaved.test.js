// The example files, saved again as people and programs save them.
import { readCSV, select } from "riata";
import { beforeAll, describe, expect, test } from "vitest";
import { RESPONSES, readDataText } from "../support/data.js";
import { joinRows } from "./support.js";
import { toWorkbook } from "./workbook.js";

const isNumber = (cell) => cell !== "" && !Number.isNaN(Number(cell));
const isMissing = (cell) => cell === "" || cell === "NA";
const mapCells = ([header, ...rows], transform) => [
  header,
  ...rows.map((row) => row.map(transform)),
];
const mapNumbers = (rows, transform) =>
  mapCells(rows, (cell) => (isNumber(cell) ? transform(cell) : cell));
const createLocaleFormatter = (locale) => (cell) => Number(cell).toLocaleString(locale);
const quoteCells = (rows) => rows.map((row) => row.map((cell) => `"${cell}"`));
const encodeUtf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const toTypedCells = (rows) =>
  mapCells(rows, (cell) => (isMissing(cell) ? null : isNumber(cell) ? Number(cell) : cell));
const addRowLabels = ([header, ...rows], corner, first) => [
  [...corner, ...header],
  ...rows.map((row, i) => [i + first, ...row]),
];
const MISSING_TEXTS = ["", "NA", "N/A", "NaN", "null", ".", "?", "#N/A", "#DIV/0!"];

const VARIANTS = {
  semicolons: (rows) => joinRows(rows, ";"),
  bars: (rows) => joinRows(rows, "|"),
  "cells pasted from a spreadsheet": (rows) => joinRows(rows, "\t", "\r\n"),
  "a sep= line": (rows) => `sep=;\r\n${joinRows(rows, ";", "\r\n")}`,
  CR: (rows) => joinRows(rows, ",", "\r"),
  "doubled CR": (rows) => joinRows(rows, ",", "\r\r\n"),
  "no last line break": (rows) => joinRows(rows).trimEnd(),
  "a BOM": (rows) => Buffer.from(`\uFEFF${joinRows(rows)}`),
  "UTF-16 LE": (rows) => encodeUtf16(joinRows(rows, "\t", "\r\n")),
  "UTF-16 BE": (rows) => encodeUtf16(joinRows(rows)).swap16(),
  "a Blob": (rows) => new Blob([joinRows(rows)]),
  "an ArrayBuffer": (rows) => new TextEncoder().encode(joinRows(rows)).buffer,
  "every cell quoted": (rows) => joinRows(quoteCells(rows)),
  "spaces around values": (rows) => joinRows(rows, " , "),
  "spaces before quotes": (rows) => joinRows(quoteCells(rows), ", "),
  "decimal commas": (rows) =>
    joinRows(
      mapNumbers(rows, (cell) => cell.replace(".", ",")),
      ";",
    ),
  "French numbers": (rows) => joinRows(mapNumbers(rows, createLocaleFormatter("fr")), ";"),
  "Swiss numbers": (rows) => joinRows(mapNumbers(rows, createLocaleFormatter("de-CH")), ";"),
  dollars: (rows) =>
    joinRows(mapNumbers(rows, (cell) => `"$${createLocaleFormatter("en")(cell)}"`)),
  exponents: (rows) =>
    joinRows(mapNumbers(rows, (cell) => Number(cell).toExponential().toUpperCase())),
  "a title": (rows) => `Study of risks\nExported on 3 May 2024, by the clinic\n\n${joinRows(rows)}`,
  "a title as wide as the table": (rows) =>
    joinRows([rows[0].map((_, j) => (j ? "" : "Study")), rows[0].map(() => ""), ...rows]),
  "empty rows": (rows) =>
    joinRows(rows.flatMap((row, i) => (i % 7 ? [row] : [row, row.map(() => ""), []]))),
  "empty last columns": (rows) => joinRows(rows, ",", ",,,\n"),
  "an empty first column": (rows) => joinRows(rows.map((row) => ["", ...row])),
  comments: (rows) =>
    `# Source: a survey, 1983\n# Units: see the codebook\n${joinRows(rows.slice(0, 9))}# checked\n${joinRows(rows.slice(9))}`,
  "a total and a note below": (rows) =>
    `${joinRows([...rows, rows[0].map((_, j) => (j ? 9999 : "Total"))])}\nSource: the clinic\n`,
  "a Markdown fence": (rows) => ["```csv", joinRows(rows), "```"].join("\n"),
  "a title with a separator": (rows) => `Report;2024\n${joinRows(rows, ";")}`,
  "rows of questions and units": ([header, ...rows]) =>
    joinRows([header, header.map((name) => `Your ${name}?`), header.map(() => "kg"), ...rows]),
  "a Markdown table": ([header, ...rows]) =>
    joinRows(
      [header, header.map(() => "---"), ...rows].map((row) => ["", ...row, ""]),
      " | ",
    ),
  "a repeated header": (rows) => joinRows([...rows.slice(0, 50), rows[0], ...rows.slice(50)]),
  "R's write.csv": (rows) => joinRows(addRowLabels(rows, ['""'], 1)),
  "R's write.table": (rows) => joinRows(addRowLabels(rows, [], 1), "\t"),
  "R's write.table with its default spaces": (rows) =>
    joinRows(
      addRowLabels(
        mapCells(rows, (cell) => (isMissing(cell) ? "NA" : cell)),
        [],
        1,
      ),
      " ",
    ),
  "pandas' to_csv": (rows) => joinRows(addRowLabels(rows, [""], 0)),
  ...Object.fromEntries(
    MISSING_TEXTS.map((text) => [
      `missing values as "${text}"`,
      (rows) => joinRows(mapCells(rows, (cell) => (isMissing(cell) ? text : cell))),
    ]),
  ),
  "a workbook": (rows) => toWorkbook({ Data: toTypedCells(rows) }),
  "a workbook of text cells": (rows) => toWorkbook({ Data: rows }),
  "a workbook with a title and a sheet of notes": (rows) =>
    toWorkbook({ Notes: [["Read me"]], Data: [["Study of risks"], [], ...toTypedCells(rows)] }),
};

describe.each(["heart", "credit"])("%s", (name) => {
  const rows = readDataText(name)
    .trimEnd()
    .split("\n", 500)
    .map((line) => line.split(","));
  const fitModels = async (file, options) => {
    const fit = await select(await readCSV(file, options), RESPONSES[name]);
    return [
      fit.terms,
      ...fit.criteria.map((criterion) => {
        const { intercept, coefficients } = fit.model(criterion);
        return { intercept, coefficients };
      }),
    ];
  };
  let expected;
  beforeAll(async () => {
    expected = await fitModels(joinRows(rows));
  });

  test.each(Object.keys(VARIANTS))("with %s gives the clean file's models", async (variant) => {
    expect(await fitModels(await VARIANTS[variant](rows))).toEqual(expected);
  });

  test.each([
    ["en", "."],
    ["de", ","],
  ])(
    "with the thousands of locale %s gives them, or asks for the mark",
    async (locale, decimal) => {
      const file = joinRows(mapNumbers(rows, createLocaleFormatter(locale)), ";");
      const actual = await fitModels(file).catch((error) => {
        expect(error.code).toBe("AMBIGUOUS_NUMBER");
        return fitModels(file, { decimal });
      });
      expect(actual).toEqual(expected);
    },
  );
});
