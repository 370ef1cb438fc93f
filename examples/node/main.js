// After npm install in the repository's root: npm install && node main.js ../data/heart.csv
import { readFile } from "node:fs/promises";
import { readCSV, select } from "riata";

const [path, y = "chd"] = process.argv.slice(2);
if (!path) {
  console.error("Usage: node main.js FILE [RESPONSE]");
  process.exit(2);
}

const table = await readCSV(await readFile(path));
const fit = await select(table, { y });
console.log(fit.summary());
