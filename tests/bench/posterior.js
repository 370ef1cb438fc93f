// posterior against BMS. The whole call is timed.
import { posterior } from "riata";
import { readDataTable } from "../support/data.js";
import { drawData, toMatrix } from "../support/random.js";
import { formatNumber, formatRatio, measureMinTime, startTable } from "./measure.js";
import { callR, getBmsRscript } from "./peer.js";

const simulateGaussianData = (rows, columnCount) =>
  drawData(
    1,
    "gaussian",
    rows,
    columnCount,
    [0.8, 0.5, 0, 0, -0.5, 0, 0, 0, 0, 0.4, 0, 0, 0, 0, 0.3],
  );

function measureBmsTime({ y, ...columns }, proposals) {
  return callR(getBmsRscript(), "bms_time", {
    x: toMatrix(Object.values(columns)).data,
    y,
    proposals,
  }).time[0];
}

export async function benchmarkPosterior() {
  const printRow = startTable(
    "posterior against BMS, in ms",
    "work",
    "BMS, g prior",
    "riata, g prior",
    "ratio",
    "riata, robust prior",
    "ratio",
  );
  const printComparison = async (name, data, peer, options, divisor = 1) => {
    const cells = [];
    for (const prior of ["g", "robust"]) {
      const { time } = await measureMinTime(() =>
        posterior(data, { y: "y", classical: true, prior, ...options }),
      );
      cells.push(formatNumber(time / divisor), peer ? formatRatio((peer * divisor) / time) : "");
    }
    printRow(name, peer ? formatNumber(peer) : "not run", ...cells);
  };
  const crime = (await readDataTable("uscrime")).toJSON();
  await printComparison("uscrime, exact", crime, measureBmsTime(crime));
  await printComparison(
    "n = 100, p = 20, exact",
    simulateGaussianData(100, 20),
    measureBmsTime(simulateGaussianData(100, 20)),
  );
  // A sweep is counted as p proposals, although its swap scores p more.
  const sweeps = 4000;
  await printComparison(
    "n = 200, p = 100, per p proposals",
    simulateGaussianData(200, 100),
    measureBmsTime(simulateGaussianData(200, 100), 1e5) / 1e3,
    { sweeps },
    4 * (sweeps + 100),
  );
  await printComparison("n = 100, p = 25, exact", simulateGaussianData(100, 25));
}
