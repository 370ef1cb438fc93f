// Chromium, with directories served as a static host would serve them.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { onTestFinished } from "vitest";
import { useChromium } from "../support/chromium.js";

const MIME_TYPES = { ".html": "text/html", ".js": "text/javascript" };

async function serveDirectory(directory, headers) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const body =
      pathname === "/"
        ? "<!doctype html>"
        : await readFile(join(directory, pathname)).catch(() => undefined);
    const type = MIME_TYPES[extname(pathname)] ?? "text/html";
    response.writeHead(body ? 200 : 404, { "content-type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Returns a function that opens a page of a directory for one test. The path "/" is an empty page. */
export function useBrowser() {
  const getBrowser = useChromium();
  return async (directory, path, headers) => {
    const page = await getBrowser().newPage();
    await page.goto((await serveDirectory(directory, headers)) + path);
    onTestFinished(() => page.close());
    return page;
  };
}
