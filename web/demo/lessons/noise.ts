// False findings from clusters and from an outlier, under the classical and the default model.
import { type Data, posterior, simulateData } from "riata";
import { plotInclusion } from "riata/plot";
import { createFigure, onSliderChange, setVerdict } from "./lesson.ts";

const DATA_SET_COUNT = 20;
const CANDIDATE_COUNT = 8;
const CLINIC_COUNT = 30;
const PATIENT_COUNT = 200;
const ROWS_PER_CONDITION = 4;
const FOUND_PROBABILITY = 0.75;

type DataFactory = (setting: number, seed: number) => Promise<Data>;

/** Independent standard normal columns x1, x2, … and y. */
async function drawNoise(rows: number, seed: number): Promise<Record<string, Float64Array>> {
  const coefficients = Array<number>(CANDIDATE_COUNT).fill(0);
  return (await simulateData({ design: { rows, coefficients }, seed })).data;
}

const drawClusteredData: DataFactory = async (patientsPerClinic, seed) => {
  const clinics = await drawNoise(CLINIC_COUNT, seed);
  const { y: errors } = await drawNoise(CLINIC_COUNT * patientsPerClinic, DATA_SET_COUNT + seed);
  const clinicIds = errors.map((_, row) => row % CLINIC_COUNT);
  const columns = Object.entries(clinics).map(([name, values]) => [
    name,
    clinicIds.map((id) => values[id]),
  ]);
  const y = errors.map((error, row) => error + clinics.y[clinicIds[row]]);
  return { ...Object.fromEntries(columns), y, clinic_id: clinicIds };
};

const drawOutlierData: DataFactory = async (error, seed) => {
  const { y } = await drawNoise(PATIENT_COUNT, seed);
  const conditions = Array.from({ length: CANDIDATE_COUNT }, (_, j) => [
    `x${j + 1}`,
    y.map((_, row) => Number(Math.floor(row / ROWS_PER_CONDITION) === j)),
  ]);
  return { ...Object.fromEntries(conditions), y: y.with(0, y[0] + error) };
};

function startExperiment(sectionId: string, sliderId: string, drawData: DataFactory): void {
  const figures = Array.from(
    document.querySelectorAll<HTMLElement>(`#${sectionId} .figure`),
    createFigure,
  );
  const verdictSelector = `#${sectionId} .verdict`;
  const x = Array.from({ length: CANDIDATE_COUNT }, (_, j) => `x${j + 1}`);
  const runExperiment = async ([setting]: number[], signal: AbortSignal): Promise<void> => {
    for (const figure of figures) figure.setBusy();
    const falseCounts = [0, 0];
    for (let seed = 0; seed < DATA_SET_COUNT; seed++) {
      const data = await drawData(setting, seed);
      for (const [i, classical] of [true, false].entries()) {
        const result = await posterior(data, { y: "y", x, classical, signal });
        if (seed === 0) figures[i].show((options) => plotInclusion(result, options));
        if (x.some((name) => result.regularInclusion[name] >= FOUND_PROBABILITY)) falseCounts[i]++;
      }
      // Small fits run on this thread, so the slider needs a turn between them.
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
    }
    setVerdict(
      `Data sets with a false finding, of ${DATA_SET_COUNT}: classical ${falseCounts[0]}, default ${falseCounts[1]}.`,
      verdictSelector,
    );
  };
  onSliderChange([sliderId], runExperiment, verdictSelector);
}

startExperiment("clusters", "patients", drawClusteredData);
startExperiment("outlier", "error", drawOutlierData);
