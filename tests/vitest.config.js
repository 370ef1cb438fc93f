import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: join(import.meta.dirname, ".."),
  test: {
    include: ["tests/**/*.test.js"],
    maxWorkers: "100%",
    expect: { poll: { timeout: 45_000 } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The package is tested as built.
    server: { deps: { external: [/\/dist\//] } },
  },
});
