// The tarball, installed outside the checkout and used as the examples use it.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { select } from "riata";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import webpack from "webpack";
import { useBrowser } from "../engine/browser.js";
import { getDataPath, readDataTable, root, toRows } from "../support/data.js";
import { toWorkbook } from "../table/workbook.js";

const temporaryDirectory = mkdtempSync(join(tmpdir(), "riata-package-"));
const runCommand = (cwd, program, ...args) =>
  execFileSync(program, args, {
    cwd,
    encoding: "utf8",
    shell: program === "npm" && process.platform === "win32",
  });
const runNode = (cwd, ...args) => runCommand(cwd, process.execPath, ...args);
const resolveTool = (path) => join(root, "node_modules", path);

const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const heart = await readDataTable("heart");
const computeSummary = async (options) => (await select(heart, { y: "chd", ...options })).summary();
const workbookPath = join(temporaryDirectory, "heart.xlsx");
let tarball;

/** A copy of an example, with the tarball as its only dependency. */
function installExample(example) {
  const directory = mkdtempSync(join(temporaryDirectory, example));
  cpSync(join(root, "examples", example), directory, {
    recursive: true,
    filter: (path) => !/node_modules$|package-lock/.test(path),
  });
  writeFileSync(join(directory, "package.json"), JSON.stringify({ type: "module" }));
  runCommand(
    directory,
    "npm",
    "install",
    "--offline",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    join(temporaryDirectory, tarball.filename),
  );
  return directory;
}

beforeAll(async () => {
  // The script prepack would rebuild dist/ while other tests use it.
  const options = ["--ignore-scripts", "--json", "--pack-destination", temporaryDirectory];
  // npm 11 prints an array, and npm 12 an object.
  [tarball] = Object.values(JSON.parse(runCommand(root, "npm", "pack", ...options)));
  writeFileSync(
    workbookPath,
    await toWorkbook({ Heart: [heart.columnNames, ...toRows(heart).map(Object.values)] }),
  );
});
afterAll(() => rmSync(temporaryDirectory, { recursive: true }));

test("the tarball holds code, types and notices, and no data sets", () => {
  const isExpected = (path) =>
    /^dist\/.*\.(js|d\.ts)$|^package\.json$|README|LICENSE|NOTICE/.test(path);
  expect(tarball.files.map(({ path }) => path).filter((path) => !isExpected(path))).toEqual([]);
  expect(readFileSync(join(root, "dist/NOTICE.txt"), "utf8")).toMatch(
    /Eigen.*d3-scale.*papaparse/s,
  );
});

test("the package declares no script that npm runs or reports when it installs a dependency", () => {
  const installScripts = ["preinstall", "install", "postinstall", "prepare"];
  expect(installScripts.filter((name) => name in manifest.scripts)).toEqual([]);
});

describe("in Node", () => {
  let directory;
  beforeAll(() => {
    directory = installExample("node");
  });

  test.each([
    ["CSV", getDataPath("heart")],
    ["a workbook", workbookPath],
  ])("the example reads %s", async (_, path) => {
    expect(runNode(directory, "main.js", path)).toBe(`${await computeSummary()}\n`);
  });

  test("every entry can be imported with no DOM", () => {
    const entries = Object.keys(manifest.exports).filter((entry) => !entry.endsWith(".json"));
    const imports = entries.map((entry) => `import "riata${entry.slice(1)}";`).join("");
    expect(runNode(directory, "--input-type=module", "-e", imports)).toBe("");
  });

  test("it imports, fits and predicts without the globals that Jest's jsdom environment lacks", () => {
    const absentGlobals = [
      "TextDecoder",
      "TextEncoder",
      "structuredClone",
      "setImmediate",
      "MessageChannel",
      "ReadableStream",
      "DecompressionStream",
      "Response",
      "fetch",
    ];
    const script = `for (const name of ${JSON.stringify(absentGlobals)}) delete globalThis[name];
      await Promise.all(["riata/model", "riata/plot", "riata/element"].map((entry) => import(entry)));
      const { loadModel, readCSV, select } = await import("riata");
      const table = await readCSV("x,y\\n1,2.1\\n3,5.9\\n2,4\\n5,10.1\\n4,7.9");
      const saved = JSON.stringify((await select(table, { y: "y" })).model());
      console.log(loadModel(saved).predict([{ x: 3 }])[0].toFixed(1));`;
    expect(runNode(directory, "--input-type=module", "-e", script)).toBe("6.0\n");
  });

  test.each([
    ["nodenext", "nodenext"],
    ["esnext", "bundler"],
  ])("the types pass a strict check as %s, %s", (module, moduleResolution) => {
    cpSync(join(import.meta.dirname, "consumer.ts"), join(directory, "consumer.ts"));
    const compilerOptions = {
      module,
      moduleResolution,
      target: "es2022",
      lib: ["es2022"],
      strict: true,
      noEmit: true,
      types: [],
    };
    writeFileSync(
      join(directory, "tsconfig.json"),
      JSON.stringify({ compilerOptions, files: ["consumer.ts"] }),
    );
    expect(runNode(directory, resolveTool("typescript/bin/tsc"))).toBe("");
  });
});

describe("in Chromium", () => {
  const openPage = useBrowser();

  async function expectSummaries(directory, options) {
    const page = await openPage(directory, "/index.html");
    for (const path of [getDataPath("heart"), workbookPath]) {
      await page.reload();
      await page.setInputFiles("[name=file]", path);
      await page.click("button");
      expect(await page.textContent("pre:not(:empty)")).toBe(await computeSummary(options));
    }
  }

  test("the plain page runs", () => expectSummaries(installExample("page")));

  test("the Vite app builds with no settings, and runs", () => {
    const directory = installExample("vite");
    runNode(directory, resolveTool("vite/bin/vite.js"), "build", "--logLevel=error");
    return expectSummaries(join(directory, "dist"), { cv: true });
  });

  test("the same app builds with webpack, and runs", async () => {
    const directory = installExample("vite");
    const output = { path: join(directory, "dist"), publicPath: "/" };
    const stats = await promisify(webpack)({
      context: directory,
      entry: "./main.js",
      mode: "production",
      performance: false,
      output,
    });
    expect(stats.toString("errors-warnings")).toBe("webpack compiled successfully");
    cpSync(join(directory, "index.html"), join(output.path, "index.html"));
    await expectSummaries(output.path, { cv: true });
  });
});
