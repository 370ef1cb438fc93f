// Every public call with its defaults, in a new Node process and in a new page.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { RESPONSES, readDataText, root } from "../support/data.js";
import { drawData } from "../support/random.js";
import { formatNumber, startTable } from "./measure.js";
import { withSite } from "./page.js";

function generateTallCSV() {
  const data = drawData(4, "gaussian", 100_000, 30, [1, 0, 0, -0.5, 0, 0, 0.1]);
  const rows = Array.from(data.y, (_, i) => Object.values(data).map((x) => x[i].toFixed(4)));
  return [Object.keys(data), ...rows].join("\n");
}

const timerUrl = new URL("time-calls.js", import.meta.url);

function runInNode(text, options) {
  const call = options
    ? `timeCalls(riata, readFileSync(0), ${JSON.stringify(options)})`
    : "timeStudies(riata)";
  const script = `import { readFileSync } from "node:fs"; import * as riata from "riata";
    import * as bench from "${timerUrl}"; console.log(JSON.stringify(await bench.${call}));`;
  const args = ["--input-type=module", "-e", script];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: root, input: text }));
}

/** Runs in the page. */
async function runInPage([name, options]) {
  const [riata, { plotPath }, bench] = await Promise.all(
    ["riata/index", "riata/plot", "time-calls"].map((file) => import(`./${file}.js`)),
  );
  if (!options) return bench.timeStudies(riata);
  const draw = (fit) => {
    document.body.replaceChildren(plotPath(fit));
    return document.body.offsetHeight;
  };
  const bytes = new Uint8Array(await (await fetch(`${name}.csv`)).arrayBuffer());
  return bench.timeCalls(riata, bytes, options, draw);
}

export async function benchmarkCalls() {
  const dataSets = ["heart", "credit", "gasoline", "golub"].map((name) => [
    name,
    readDataText(name),
    RESPONSES[name],
  ]);
  dataSets.push(
    ["pbc", readDataText("pbc"), { y: "time", status: "status", event: 2 }],
    ["penguins", readDataText("penguins"), { y: "species", family: "multinomial" }],
  );
  dataSets.push(["tall", generateTallCSV(), { y: "y" }]);
  const files = {
    "blank.html": "<title>blank</title>",
    "time-calls.js": readFileSync(timerUrl),
    "tall.csv": dataSets.at(-1)[1],
  };
  await withSite(files, async (visit) => {
    const runnersByEnvironment = {
      Node: (_, text, options) => runInNode(text, options),
      Chromium: (name, _, options) =>
        visit("blank.html", (page) => page.evaluate(runInPage, [name, options])),
    };
    const formatCell = (durations = []) => durations.map(formatNumber).join(" / ");
    for (const [environment, run] of Object.entries(runnersByEnvironment)) {
      const results = [];
      for (const dataSet of dataSets) results.push(await run(...dataSet));
      const printRow = startTable(
        `Calls in ${environment}, ms: first / later`,
        "call",
        ...dataSets.map(([name]) => name),
      );
      for (const call of Object.keys(results[0]))
        printRow(call, ...results.map((durations) => formatCell(durations[call])));
      for (const [call, durations] of Object.entries(await run()))
        console.log(`\n${call}: ${formatCell(durations)}`);
    }
  });
}
