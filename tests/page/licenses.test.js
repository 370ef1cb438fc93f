import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/data.js";

const readText = (path) => readFileSync(join(root, path), "utf8");

const CODE_LICENSES = [
  /Emscripten authors/,
  /musl as a whole is licensed/,
  /libc\+\+.*Apache License v2\.0 with LLVM Exceptions/s,
  /Eigen.*Mozilla Public License Version 2\.0/s,
  /Boost Software License/,
  /papaparse \d.*Permission is hereby granted/s,
  /d3-scale \d.*Mike Bostock/s,
];
const DATA_LICENSES = [
  /GNU GENERAL PUBLIC LICENSE\s+Version 2/,
  /GNU LESSER GENERAL PUBLIC LICENSE\s+Version 2\.1/,
  /The scikit-learn developers/,
  /modeldata authors/,
];

test("the package has the license of each library in its core and its bundles", () => {
  const notice = readText("dist/NOTICE.txt");
  for (const pattern of CODE_LICENSES) expect(notice).toMatch(pattern);
  // The workbook reader's XML parser.
  expect(notice).toMatch(/\nsaxen \d/);
  expect(notice).not.toMatch(/\n(vitest|esbuild) \d/);
});

test.each(["licenses.txt", "riata-offline.html"])(
  "the site's %s has the licenses of the code and of the data sets",
  (file) => {
    const text = readText(`build/site/${file}`);
    for (const pattern of [/The riata authors/, ...CODE_LICENSES, ...DATA_LICENSES])
      expect(text).toMatch(pattern);
  },
);
