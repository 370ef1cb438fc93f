// Starts a worker from its source text, in Node or in a browser.
import type { Reply, Request } from "./protocol.ts";

export interface WorkerHandle {
  postMessage(request: Request, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

interface UrlPolicy {
  createScriptURL(url: string): string;
}

/** The name that a page's `trusted-types` directive must list. */
const TRUSTED_TYPES_POLICY = "riata";

// Loaded without an import, which bundlers for the browser would try to resolve.
export const nodeThreads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
const scriptUrls = new Map<string, string>();
let urlPolicy: UrlPolicy | undefined;

/** The policy is private to this module, which passes it only the URLs of its own blobs. */
function createUrlPolicy(): UrlPolicy {
  const rules: UrlPolicy = { createScriptURL: (url) => url };
  const { trustedTypes } = globalThis as {
    trustedTypes?: { createPolicy(name: string, rules: UrlPolicy): UrlPolicy };
  };
  try {
    return trustedTypes?.createPolicy(TRUSTED_TYPES_POLICY, rules) ?? rules;
  } catch {
    // A page can restrict policy names without requiring trusted URLs.
    return rules;
  }
}

function getScriptUrl(source: string): string {
  const url =
    scriptUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  scriptUrls.set(source, url);
  urlPolicy ??= createUrlPolicy();
  return urlPolicy.createScriptURL(url);
}

export function spawnWorker(
  source: string,
  onReply: (reply: Reply) => void,
  onExit: (cause: unknown) => void,
): WorkerHandle {
  if (nodeThreads) {
    return new nodeThreads.Worker(source, { eval: true, execArgv: [] })
      .on("message", onReply)
      .on("error", onExit)
      .on("exit", () => onExit("its worker exited"));
  }
  const worker = new Worker(getScriptUrl(source));
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = (event) => {
    event.preventDefault();
    onExit(event.message ?? "its worker exited");
  };
  worker.onmessageerror = () => onExit("its worker's reply could not be deserialized");
  return worker;
}
