// The script of a worker that runs jobs.
import { serveCore } from "./serve-core.ts";

serveCore();
