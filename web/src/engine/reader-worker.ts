// The script of a worker that also parses files. Jobs alone load the smaller worker.ts.
import { readDelimited } from "../table/csv.ts";
import type { FileContents } from "../table/sheet.ts";
import { listArrays } from "../table/table.ts";
import { readWorkbook } from "../table/workbook/read-workbook.ts";
import { reportProgress, transferWithReply } from "./serve.ts";
import { serveCore } from "./serve-core.ts";

function transferContents(contents: FileContents): FileContents {
  transferWithReply(listArrays(contents.table));
  return contents;
}

serveCore({
  readDelimited: (source, options) =>
    transferContents(readDelimited(source, options, reportProgress)),
  readWorkbook: (source, options) =>
    transferContents(readWorkbook(source, options, reportProgress)),
});
