// Code that the package loads when a call first needs it.
import { RiataError } from "./errors.ts";

/** Awaits a dynamic import, and gives its failure the code LOAD_FAILED. */
export function loadChunk<Chunk>(chunk: Promise<Chunk>): Promise<Chunk> {
  return chunk.catch((cause: unknown) => {
    const message =
      "A file of riata that this call loads on demand could not be loaded. Check the connection, and that the directory parts/ is served beside riata's script.";
    throw new RiataError("LOAD_FAILED", message, { cause });
  });
}
