// Checks that a directory imports only from itself and those listed before it, and that imports form no cycle.
import { dirname, join, relative } from "node:path/posix";
import { exitWithError, listFiles, readText } from "./shell.js";

const TREES = [
  {
    sourceRoot: "cpp",
    order: "core numeric data family penalty solver path bayes criteria resample jobs wasm",
    pattern: /^#include "(.+)"/gm,
    isRelative: false,
  },
  {
    sourceRoot: "web/src",
    order: "common table family terms design formula model engine report api plot element",
    pattern: /(?:from |import\(?)\s*"(\.[^"]+)"/g,
    isRelative: true,
  },
];

/**
 * Returns the files of one import cycle, found by depth-first search.
 * @param {Map<string, string[]>} importsByFile
 * @returns {string[] | undefined}
 */
function findCycle(importsByFile) {
  const visited = new Set();
  /** @param {string} file @param {string[]} stack @returns {string[] | undefined} */
  const visitFile = (file, stack) => {
    if (stack.includes(file)) return [...stack.slice(stack.indexOf(file)), file];
    if (visited.has(file)) return undefined;
    visited.add(file);
    return importsByFile
      .get(file)
      ?.map((target) => visitFile(target, [...stack, file]))
      .find(Boolean);
  };
  return [...importsByFile.keys()].map((file) => visitFile(file, [])).find(Boolean);
}

export function checkLayers() {
  for (const { sourceRoot, order, pattern, isRelative } of TREES) {
    const directories = order.split(" ");
    /** Files at the top are the package's entries, which rank just after api. @param {string} file */
    const getRank = (file) => {
      const [directory, ...rest] = relative(sourceRoot, file).split("/");
      if (rest.length === 0) return directories.indexOf("api") + 0.5;
      return directories.includes(directory)
        ? directories.indexOf(directory)
        : exitWithError(`${file} is in no directory that layers.js lists.`);
    };
    /** @type {Map<string, string[]>} */
    const importsByFile = new Map();
    for (const file of listFiles(sourceRoot, /\.([ch]pp|ts)$/)) {
      const targets = Array.from(readText(file).matchAll(pattern), (match) =>
        join(isRelative ? dirname(file) : sourceRoot, match[1]),
      );
      const laterTarget = targets.find((target) => getRank(target) > getRank(file));
      if (laterTarget) exitWithError(`${file} imports ${laterTarget}, from a later layer.`);
      importsByFile.set(file, targets);
    }
    const cycle = findCycle(importsByFile);
    if (cycle) exitWithError(`Import cycle: ${cycle.join(" → ")}.`);
  }
}
