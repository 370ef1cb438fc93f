// A Node script that reproduces the analysis, and the data file that it reads.

import { toBootstrapOptions, toPosteriorOptions, toSelectOptions } from "./state/call-options.ts";
import type { Snapshot } from "./state/stages.ts";

export interface DataFile {
  name: string;
  createContent(): Blob;
}

/** The file that was read, or JSON for data that the page gave as rows or columns. */
export function getDataFile({ state, table, tasks }: Snapshot): DataFile {
  const file = tasks.table?.value?.file;
  return file && state.input
    ? { name: state.input.source.name, createContent: () => file }
    : { name: "data.json", createContent: () => new Blob([JSON.stringify(table)]) };
}

/** Names from the data enter the script only as JSON strings. */
export function createScript(snapshot: Snapshot): string | undefined {
  const { state, table, tasks, posterior, validation, bootstrap } = snapshot;
  if (!table) return undefined;
  const options = toSelectOptions(table, state);
  const calls: [name: string, options: object][] = [
    ["select", tasks.crossValidation?.value ? { ...options, cv: true } : options],
  ];
  if (posterior) calls.push(["posterior", toPosteriorOptions(table, state)]);
  if (validation) calls.push(["validate", options]);
  if (bootstrap) calls.push(["bootstrap", toBootstrapOptions(table, state)]);
  const isFile = tasks.table?.value?.file !== undefined;
  const path = JSON.stringify(getDataFile(snapshot).name);
  const readOptions = JSON.stringify(state.input?.readOptions);
  const imports = [...(isFile ? ["readCSV"] : []), ...calls.map(([name]) => name)];
  return [
    'import { readFile } from "node:fs/promises";',
    `import { ${imports.join(", ")} } from "riata";`,
    "",
    isFile
      ? `const table = await readCSV(await readFile(${path})${readOptions === "{}" ? "" : `, ${readOptions}`});`
      : `const table = JSON.parse(await readFile(${path}, "utf8"));`,
    ...calls.flatMap(([name, callOptions]) => [
      "",
      `const ${name}Result = await ${name}(table, ${JSON.stringify(callOptions)});`,
      `console.log(${name}Result.summary());`,
    ]),
    "",
  ].join("\n");
}
