import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/data.js";

test("the element's JSX types accept its properties and reject wrong ones", () => {
  const flags = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--jsx",
    "react-jsx",
    "--module",
    "preserve",
  ];
  const args = [
    join(root, "node_modules/typescript/bin/tsc"),
    ...flags,
    "tests/page/component.tsx",
  ];
  expect(execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" })).toBe("");
});
