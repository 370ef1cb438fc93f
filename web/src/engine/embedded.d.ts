// What the package's build supplies.

declare module "embedded:base-module" {
  /** base.wasm.gz in base64. */
  const text: string;
  export default text;
}

declare module "embedded:full-module" {
  /** full.wasm.gz in base64. */
  const text: string;
  export default text;
}

declare module "embedded:worker" {
  /** worker.ts as one script. */
  const source: string;
  export default source;
}

declare module "embedded:reader-worker" {
  /** reader-worker.ts as one script. */
  const source: string;
  export default source;
}

declare module "embedded:glue" {
  /** Emscripten's loader. */
  export default function createModule(settings: object): Promise<unknown>;
}
