// The compiled core, which all threads share. cpp/core/on_demand.hpp describes its two modules.
import baseModule from "embedded:base-module";
import { RiataError } from "../common/errors.ts";
import { loadChunk } from "../common/on-demand.ts";

/** The module that new jobs use, gzipped, in base64. */
let encodedModule = baseModule;
let compiledModule: Promise<WebAssembly.Module> | undefined;

async function decodeModule(encoded: string): Promise<BufferSource> {
  // Node's web streams take longer to load than a small fit takes to run.
  const zlib = globalThis.process?.getBuiltinModule?.("node:zlib");
  if (zlib) return zlib.gunzipSync(Buffer.from(encoded, "base64")) as BufferSource;
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(
    new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
}

export function compileCore(): Promise<WebAssembly.Module> {
  compiledModule ??= decodeModule(encodedModule)
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((cause: unknown) => {
      const message =
        "WebAssembly with SIMD could not be compiled here. Use a current browser, and if the page has a Content-Security-Policy, add 'wasm-unsafe-eval' to its script-src.";
      throw new RiataError("NO_WEBASSEMBLY", message, { cause });
    });
  return compiledModule;
}

/** Makes every later job use the full module, which is a superset of the base module. */
export async function loadFullModule(): Promise<void> {
  const { default: fullModule } = await loadChunk(import("embedded:full-module"));
  if (encodedModule === fullModule) return;
  encodedModule = fullModule;
  compiledModule = undefined;
}
