import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";
import { formatSiteLicenses } from "./licenses.js";
import { buildOfflinePage } from "./offline.js";
import { createPolicyTag, insertPolicyTag } from "./policy.js";

const site = import.meta.dirname;
const dist = join(site, "../../dist");
const examples = join(site, "../../examples/data");
const outDir = join(site, "../../build/site");
const PAGES = [
  "index",
  "embed",
  "lessons/zero",
  "lessons/criteria",
  "lessons/wide",
  "lessons/noise",
];

/** @type {import("vite").Plugin} */
const buildPlugin = {
  name: "riata-build",
  apply: "build",
  // The iframe form loads whichever src the embedding page's author gives it.
  transformIndexHtml: (html, { path }) =>
    insertPolicyTag(html, createPolicyTag(path === "/embed.html" ? { connect: "*" } : {})),
  async writeBundle() {
    const filter = (/** @type {string} */ path) => path !== join(dist, "types");
    cpSync(dist, join(outDir, "riata"), { recursive: true, filter });
    writeFileSync(join(outDir, "licenses.txt"), formatSiteLicenses());
    writeFileSync(join(outDir, "riata-offline.html"), await buildOfflinePage(site, examples));
  },
};

/** @type {import("vite").Plugin} */
const servePlugin = {
  name: "riata-serve",
  // The files that the build adds, for `npm start`.
  configureServer({ middlewares }) {
    middlewares.use("/riata-offline.html", async (_request, response) => {
      response.setHeader("Content-Type", "text/html");
      response.end(await buildOfflinePage(site, examples));
    });
    middlewares.use("/licenses.txt", (_request, response) => {
      response.setHeader("Content-Type", "text/plain; charset=utf-8");
      response.end(formatSiteLicenses());
    });
    middlewares.use((request, _response, next) => {
      request.url = request.url?.replace(/^\/riata\//, `/@fs${dist}/`);
      next();
    });
  },
};

export default defineConfig({
  base: "./",
  appType: "mpa",
  publicDir: examples,
  plugins: [buildPlugin, servePlugin],
  resolve: {
    alias: [
      { find: /^riata$/, replacement: join(dist, "index.js") },
      { find: /^riata\/(\w+)$/, replacement: join(dist, "$1.js") },
    ],
  },
  server: { fs: { allow: [site, dist] } },
  build: {
    outDir,
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    modulePreload: { polyfill: false },
    rolldownOptions: { input: PAGES.map((page) => join(site, `${page}.html`)) },
  },
});
