// The licenses of everything that the site distributes, as one text.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { NOTICE_SEPARATOR } from "../tools/notices.js";
import { readText, root } from "../tools/shell.js";
import { EXAMPLES } from "./examples.ts";

const DATA_LICENSES = "examples/data/licenses";

export function formatSiteLicenses() {
  const credits = EXAMPLES.map(({ file, credit }) => `${file}: ${credit}`);
  return [
    `riata\n\n${readText("LICENSE")}`,
    readText("dist/NOTICE.txt"),
    ["The example data sets keep their own licenses, which follow.\n", ...credits].join("\n"),
    ...readdirSync(join(root, DATA_LICENSES)).map((file) => readText(DATA_LICENSES, file)),
  ].join(NOTICE_SEPARATOR);
}
