// Dates as candidates: each spelling counts the same days.
import { readCSV, select } from "riata";
import { expect, test } from "vitest";
import { generateArray } from "../design/calls.js";
import { expectClose, expectFailure, findDiagnostic } from "../support/expect.js";

const days = generateArray(120, (i) => 19_500 + ((i * 37) % 400));
const y = days.map((day, i) => 0.1 * (day - 19_500) + Math.sin(i));
const toDate = (day) => new Date(day * 86_400_000);
const toIso = (day) => toDate(day).toJSON().slice(0, 10);
const createFormatter = (locale, options) => (day) =>
  toDate(day).toLocaleString(locale, { timeZone: "UTC", ...options });
const fitModel = async (data) => (await select(data, { y: "y", x: ["date"] })).model();
const expected = await fitModel({ date: days, y });
const toFile = (dates) => `date,y\n${dates.map((date, i) => `"${date}",${y[i]}\n`).join("")}`;

test.each(
  [
    toIso,
    toDate,
    (day) => `${toIso(day)}T02:00:00+02:00`,
    (day) => Number(toIso(day).replaceAll("-", "")),
    (day) => day + 25_569,
    (day) => toDate(day).toUTCString(),
    (day) => Temporal.PlainDate.from(toIso(day)),
    (day) => Temporal.PlainDate.from(toIso(day)).toZonedDateTime("UTC"),
    createFormatter("en-US", {}),
    ...["en-US", "en-GB", "de", "ja"].map((locale) =>
      createFormatter(locale, { dateStyle: "short" }),
    ),
    ...["en-US", "en-GB", "de", "fr", "es", "it", "pt", "nl"].map((locale) =>
      createFormatter(locale, { dateStyle: "long" }),
    ),
    createFormatter("en-US", { dateStyle: "full" }),
    createFormatter("en-US", { dateStyle: "medium" }),
  ].map((formatDate) => [String(formatDate(days[1])), formatDate]),
)("dates such as %s are left out, and count days if named", async (_, formatDate) => {
  const data = { date: days.map(formatDate), x: y.map(Math.cos), y };
  expect(findDiagnostic(await select(data, { y: "y" }), "DATE_COLUMN").columns).toEqual(["date"]);
  const model = await fitModel(data);
  expectClose(model.coefficients, expected.coefficients, 1e-9);
  for (const date of [data.date, days.map(toIso)])
    expectClose(model.predict({ date }), expected.predict({ date: days }), 1e-8);
});

test("dates that do not show their order ask for dateOrder", async () => {
  const file = toFile(generateArray(120, (i) => `${1 + (i % 12)}/${1 + (i % 11)}/2024`));
  await expectFailure(fitModel(await readCSV(file)), "AMBIGUOUS_DATE", '"date"', "dateOrder");
  const isoDates = generateArray(120, (i) => new Date(Date.UTC(2024, i % 11, 1 + (i % 12))));
  const { terms } = await select(await readCSV(file, { dateOrder: "dmy" }), {
    y: "y",
    x: ["date"],
  });
  expect(terms).toEqual(["date"]);
  const fitSlope = async (data) =>
    (await select(data, { y: "y", x: ["date"] })).model({ lambda: 0.01 }).coefficients.date;
  expect(await fitSlope(await readCSV(file, { dateOrder: "dmy" }))).toBe(
    await fitSlope({ date: isoDates, y }),
  );
});

test("a word among dates is missing, and reported", async () => {
  const fit = await select(
    { date: days.map(toIso).with(3, "unknown"), y },
    { y: "y", x: ["date"] },
  );
  expect([fit.rowCount, findDiagnostic(fit, "STRAY_TEXT").rows]).toEqual([119, [4]]);
});

test.each(["salary", "sales_to_date", "update"])(
  "numbers near 45,000 named %s are no dates",
  async (name) => {
    expect(
      (await select({ [name]: days.map((day) => day + 25_569), y }, { y: "y" })).terms,
    ).toEqual([name]);
  },
);

test("a model never reads a file's dates in another order than the file shows", async () => {
  const model = await fitModel({
    date: days.map(createFormatter("en-GB", { dateStyle: "short" })),
    y,
  });
  const file = "date\n03/04/2024\n03/25/2024\n";
  await expectFailure(
    async () => model.predict(await readCSV(file)),
    "AMBIGUOUS_DATE",
    "03/04/2024",
  );
  expect(model.predict(await readCSV(file, { dateOrder: "mdy" }))).toEqual(
    model.predict({ date: ["2024-03-04", "2024-03-25"] }),
  );
});
