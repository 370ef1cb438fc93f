// Times every public call on one file. It runs unchanged in Node and in a page.

async function measureFirstAndLater(action) {
  const durations = [];
  do {
    const start = performance.now();
    await action();
    durations.push(performance.now() - start);
  } while (durations.length < (durations[0] > 3000 ? 1 : durations[0] > 300 ? 2 : 8));
  return durations.length > 1 ? [durations[0], Math.min(...durations.slice(1))] : durations;
}

/** By call, its first duration and the minimum of the later ones. `draw` is given in a page. */
export async function timeCalls(riata, bytes, options, draw) {
  const durations = {};
  const measureCall = async (name, action) => {
    let result;
    durations[name] = await measureFirstAndLater(async () => {
      result = await action();
    });
    return result;
  };
  const table = await measureCall("readCSV", () => riata.readCSV(bytes));
  const fit = await measureCall("select", () => riata.select(table, options));
  const predictMethod = fit.family === "multinomial" ? "predictProbabilities" : "predict";
  await measureCall("predict", () => fit.model()[predictMethod](table));
  if (draw) await measureCall("plotPath", () => draw(fit));
  await measureCall("select, cv", () => riata.select(table, { ...options, cv: true }));
  const post = await measureCall("posterior", () => riata.posterior(table, options));
  await measureCall("intervals", () => post.intervals());
  await measureCall("effects", () => fit.effects());
  await measureCall("validate", () => riata.validate(table, options));
  const { variables } = fit.model();
  await measureCall("fitModel", () => riata.fitModel(table, { ...options, x: variables }));
  const { y: response, ...roles } = options;
  const formula = `\`${response}\` ~ ${variables.map((name) => `\`${name}\``).join(" + ")}`;
  await measureCall("select, formula", () => riata.select(table, { ...roles, formula }));
  await measureCall("bootstrap", () => riata.bootstrap(table, options));
  if (!["gaussian", "binomial"].includes(fit.family)) return durations;
  await measureCall("bridge, ν = ½", () => riata.bridge(table, { ...options, exponent: 0.5 }));
  await measureCall("bridge, ν = 1.5", () => riata.bridge(table, { ...options, exponent: 1.5 }));

  const columns = fit.terms.filter((term) => table.columnNames.includes(term));
  const readNumbers = (name) => Array.from(table.column(name), (cell) => Number(cell) || 0);
  const x = {
    data: Float64Array.from(columns.flatMap(readNumbers)),
    rows: table.rowCount,
    columns: columns.length,
  };
  const y = Array.from(table.column(options.y), (cell) =>
    fit.event === undefined ? cell : Number(cell === fit.event),
  );
  await measureCall("lassoPath", () => riata.lassoPath(x, y, { family: fit.family }));
  return durations;
}

/** The same for the calls that take no data. */
export async function timeStudies(riata) {
  const information = [
    [1, 0.5],
    [0.5, 1],
  ];
  return {
    simulate: await measureFirstAndLater(() =>
      riata.simulate({ design: "linear I", replicates: 200 }),
    ),
    bridgeLimit: await measureFirstAndLater(() =>
      riata.bridgeLimit({ coefficients: [1, 0], information, exponent: 0.5, lambda: 1 }),
    ),
  };
}
