// The front page as one file, with its script, styles, example data and licenses inside it.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { EXAMPLES } from "./examples.ts";
import { formatSiteLicenses } from "./licenses.js";
import { createPolicyTag, insertPolicyTag } from "./policy.js";

/** @param {string} text */
const computeHashSource = (text) =>
  `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** @param {string} site The directory of the site's source. @param {string} examples That of the data. */
export async function buildOfflinePage(site, examples) {
  /** @param {string} directory @param {string} file */
  const readText = (directory, file) => readFileSync(join(directory, file), "utf8");
  const { outputFiles } = await build({
    entryPoints: [join(site, "main.ts")],
    bundle: true,
    minify: true,
    format: "esm",
    // Without web/tsconfig.json's paths, "riata" is the built package.
    tsconfigRaw: {},
    write: false,
  });
  const script = outputFiles[0].text;
  const style = readText(site, "site.css");
  const icon = `data:image/svg+xml,${encodeURIComponent(readText(site, "icon.svg"))}`;
  const files = EXAMPLES.map(
    ({ file }) => `<script type="text/csv" id="${file}">${readText(examples, file)}</script>`,
  );
  const licenses = formatSiteLicenses().replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const policy = createPolicyTag({
    script: computeHashSource(script),
    style: computeHashSource(style),
    connect: "'none'",
  });
  return insertPolicyTag(readText(site, "index.html"), policy)
    .replace(/<!-- online -->.*?<!-- \/online -->/gs, "")
    .replace(
      /<a href="\.\/licenses\.txt">.*/,
      () => `<details><summary>Licenses</summary><pre>${licenses}</pre></details>`,
    )
    .replace("./icon.svg", icon)
    .replace(/<link rel="stylesheet".*/, () => `<style>${style}</style>`)
    .replace("</body>", () => `${files.join("\n")}</body>`)
    .replace(/<script type="module".*/, () => `<script type="module">${script}</script>`);
}
