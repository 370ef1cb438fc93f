// Bundles the TypeScript, with the core and the workers embedded, into dist/.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { formatNotices } from "./notices.js";
import { root, runPackageBin, TO_STDERR } from "./shell.js";

/**
 * Serves each text as the module `embedded:<name>`.
 * @param {Record<string, string>} textsByName
 * @returns {import("esbuild").Plugin}
 */
function createEmbedPlugin(textsByName) {
  return {
    name: "embed",
    setup(plugin) {
      const filter = new RegExp(`^embedded:(${Object.keys(textsByName).join("|")})$`);
      plugin.onResolve({ filter }, ({ path }) => ({
        path: path.split(":")[1],
        namespace: "embedded",
      }));
      plugin.onLoad({ filter: /./, namespace: "embedded" }, ({ path }) => ({
        contents: textsByName[path],
        loader: "text",
      }));
    },
  };
}

/** @param {import("./core.js").CoreFiles} coreFiles */
export async function buildPackage(coreFiles) {
  /** @type {import("esbuild").BuildOptions} */
  const commonOptions = {
    absWorkingDir: root,
    bundle: true,
    minify: true,
    // Node prints the line that throws an uncaught error, which would include an embedded module.
    lineLimit: 2000,
    target: "es2024",
    define: { "import.meta.url": '""' },
    alias: { "embedded:glue": coreFiles.loader },
    logLevel: "warning",
  };
  const [worker, readerWorker] = await Promise.all(
    ["worker", "reader-worker"].map((name) =>
      build({
        ...commonOptions,
        entryPoints: [`web/src/engine/${name}.ts`],
        format: "iife",
        write: false,
        metafile: true,
      }),
    ),
  );
  const embedPlugin = createEmbedPlugin({
    "base-module": readFileSync(coreFiles.base, "base64"),
    "full-module": readFileSync(coreFiles.full, "base64"),
    worker: worker.outputFiles[0].text,
    "reader-worker": readerWorker.outputFiles[0].text,
  });
  rmSync(join(root, "dist"), { recursive: true, force: true });
  const entries = await build({
    ...commonOptions,
    metafile: true,
    entryPoints: {
      index: "web/src/index.ts",
      model: "web/src/model.ts",
      plot: "web/src/plot/index.ts",
      element: "web/src/element/index.ts",
    },
    loader: { ".css": "text" },
    format: "esm",
    splitting: true,
    chunkNames: "parts/[name]-[hash]",
    outdir: "dist",
    plugins: [embedPlugin],
  });
  const metafiles = [entries, worker, readerWorker].map(({ metafile }) => metafile);
  writeFileSync(join(root, "dist/NOTICE.txt"), formatNotices(metafiles));
  runPackageBin("typescript", ["-p", "web/tsconfig.types.json"], TO_STDERR);
}
