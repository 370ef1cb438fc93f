// The license texts of the third-party code inside the package.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readManifest, readText, root } from "./shell.js";

/** The libraries that are linked into the WebAssembly core, by their file in licenses/. */
const CORE_LIBRARIES = {
  "emscripten.txt": "Emscripten (https://emscripten.org)",
  "musl.txt": "musl (https://musl.libc.org)",
  "llvm.txt": "LLVM's libc++, libc++abi, libunwind and compiler-rt (https://llvm.org)",
  "eigen.txt": "Eigen (its source is at https://gitlab.com/libeigen/eigen)",
  "boost.txt": "Boost (https://www.boost.org)",
};

export const NOTICE_SEPARATOR = "\n\n----\n\n";

/**
 * The directory of the npm package that holds `path`, and those of the dependencies that it
 * vendors: a vendored copy lies in a subdirectory with the dependency's name.
 * @param {string} path
 */
function findPackageDirectories(path) {
  const [, directory, subpath] = path.match(/^(.*node_modules\/(?:@[^/]+\/)?[^/]+)(.*)/) ?? [];
  if (!directory) return [];
  const vendoredNames = Object.keys(readManifest(directory).dependencies ?? {}).filter((name) =>
    subpath.includes(`/${name}/`),
  );
  return [directory, ...vendoredNames.map((name) => `node_modules/${name}`)];
}

/** @param {string} directory */
function formatPackageNotice(directory) {
  const { name, version } = readManifest(directory);
  const files = readdirSync(join(root, directory)).filter((file) =>
    /^(licen[cs]e|copying|notice)/i.test(file),
  );
  if (files.length === 0) throw new Error(`The bundled package ${name} has no license file.`);
  return [`${name} ${version}`, ...files.map((file) => readText(directory, file))].join("\n\n");
}

/** @param {import("esbuild").Metafile[]} metafiles One for each bundle, workers included. */
export function formatNotices(metafiles) {
  const directories = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([path, { bytesInOutput }]) => (bytesInOutput ? findPackageDirectories(path) : []));
  return [
    "riata's package contains the following software.",
    ...Object.entries(CORE_LIBRARIES).map(
      ([file, title]) => `${title}\n\n${readText("web/tools/licenses", file)}`,
    ),
    ...[...new Set(directories)].sort().map(formatPackageNotice),
  ].join(NOTICE_SEPARATOR);
}
