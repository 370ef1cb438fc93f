// The built site on a static host, under a sub-path.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const siteDirectory = join(import.meta.dirname, "../../build/site");
const SUB_PATH = "/some/sub-path/";
const MIME_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".csv": "text/csv",
};

/** `extra` gives further files by name, as text or as a function of the request's URL. */
export async function serveSite(extra = {}) {
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://localhost");
    const name = url.pathname.slice(SUB_PATH.length) || "index.html";
    const given = typeof extra[name] === "function" ? extra[name](url) : extra[name];
    const body =
      url.pathname.startsWith(SUB_PATH) &&
      (given ?? (await readFile(join(siteDirectory, name)).catch(() => false)));
    response.writeHead(body === false ? 404 : 200, {
      "Content-Type": MIME_TYPES[extname(name)] ?? "text/plain",
      "Access-Control-Allow-Origin": "*",
    });
    response.end(body || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
