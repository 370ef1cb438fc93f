// The records of a file as given, from which the explorer writes predictions.
import { expect, test } from "vitest";
import { readDelimited } from "../../web/src/table/csv.ts";

const readSource = (text, options) =>
  readDelimited(text, { ...options, keepsSource: true }, () => {}).source;

test("every record keeps its text, and each row of the table its record", () => {
  const text = 'Orders\nid;n\n007013;1,50\n\n123456789012345678; pending\n"a\nb";2\nTotal;3,50\n';
  expect(readSource(text)).toEqual({
    rows: [
      ["Orders"],
      ["id", "n"],
      ["007013", "1,50"],
      [""],
      ["123456789012345678", " pending"],
      ["a\nb", "2"],
      ["Total", "3,50"],
    ],
    headerIndex: 1,
    rowIndices: Int32Array.of(2, 4, 5),
    columnCount: 2,
    delimiter: ";",
  });
});

test("a transposed file gives transposed records", () => {
  const { rows, rowIndices } = readSource("g,s1,s2\nx,01,2\n", { transpose: true });
  expect([rows, [...rowIndices]]).toEqual([
    [
      ["g", "x"],
      ["s1", "01"],
      ["s2", "2"],
    ],
    [1, 2],
  ]);
});
