// Seeded sparse matrices, in the CSC form that the library takes.
import {
  computeLinearPredictor,
  createVector,
  drawColumns,
  drawResponse,
  toData,
} from "./random.js";

/** `createColumn(j)` returns that column's [row, value] entries. */
function buildSparse(rows, columns, createColumn) {
  const [values, rowIndices, columnPointers] = [[], [], [0]];
  for (let j = 0; j < columns; j++) {
    for (const [row, value] of createColumn(j)) {
      rowIndices.push(row);
      values.push(value);
    }
    columnPointers.push(values.length);
  }
  return {
    rows,
    columns,
    values: new Float64Array(values),
    rowIndices: new Int32Array(rowIndices),
    columnPointers: new Int32Array(columnPointers),
  };
}

export function toSparse(columns) {
  return buildSparse(columns[0].length, columns.length, (j) =>
    Array.from(columns[j], (value, row) => [row, value]).filter(([, value]) => value !== 0),
  );
}

export function toDenseColumns({ rows, columns, values, rowIndices, columnPointers }) {
  return Array.from({ length: columns }, (_, j) => {
    const column = new Float64Array(rows);
    for (let i = columnPointers[j]; i < columnPointers[j + 1]; i++)
      column[rowIndices[i]] = values[i];
    return column;
  });
}

/** Each row with the given probability, by geometric skips. */
function* drawRows(random, rowCount, probability) {
  const drawSkip = () => Math.floor(Math.log(random.uniform()) / Math.log1p(-probability));
  for (let row = drawSkip(); row < rowCount; row += 1 + drawSkip()) yield row;
}

/** Word counts. The frequency of the j-th word is proportional to 1 / (j + 10), as in Zipf's law. */
export function drawTextMatrix(random, rows, columns, wordsPerRow = 50) {
  const scale = wordsPerRow / Math.log(1 + columns / 10);
  return buildSparse(rows, columns, (j) =>
    Array.from(drawRows(random, rows, -Math.expm1(-scale / (j + 10))), (row) => [
      row,
      1 + random.poisson(0.3),
    ]),
  );
}

/** Minor allele counts, with frequencies from 0.5% to 10%. Neighbors in blocks of 10 share carriers. */
export function drawGenotypeMatrix(random, rows, columns) {
  let frequency;
  let founders;
  return buildSparse(rows, columns, (j) => {
    if (j % 10 === 0) {
      frequency = 0.005 * 20 ** random.uniform();
      founders = [...drawRows(random, 2 * rows, frequency)];
    }
    const haplotypes = new Set([
      ...founders.filter(() => random.uniform() < 0.7),
      ...drawRows(random, 2 * rows, 0.3 * frequency),
    ]);
    const counts = new Map();
    for (const haplotype of [...haplotypes].sort((a, b) => a - b))
      counts.set(haplotype >> 1, (counts.get(haplotype >> 1) ?? 0) + 1);
    return counts;
  });
}

/** A response with `effectCount` effects among the first `rankLimit` columns, and a linear predictor of variance 1, or 4 for binomial. */
export function drawSparseResponse(random, family, x, effectCount, rankLimit = x.columns) {
  const eta = new Float64Array(x.rows);
  for (let effect = 0; effect < effectCount; effect++) {
    const j = random.integer(0, rankLimit - 1);
    const [start, end] = x.columnPointers.subarray(j, j + 2);
    const coefficient = random.normal() / Math.sqrt(end - start + 50);
    for (let i = start; i < end; i++) eta[x.rowIndices[i]] += coefficient * x.values[i];
  }
  const mean = eta.reduce((sum, value) => sum + value) / x.rows;
  const deviation = Math.sqrt(eta.reduce((sum, value) => sum + (value - mean) ** 2, 0) / x.rows);
  const scale = { gaussian: 1, binomial: 2, poisson: 0.5 }[family] / deviation;
  return drawResponse(
    random,
    family,
    createVector(x.rows, (i) => scale * (eta[i] - mean)),
  );
}

/** A table of 10 numbers, of which 3 matter, and `store`, whose levels have normal effects. */
export function drawLevelData(random, family, rowCount, levelCount, effectDeviation = 0.5) {
  const columns = drawColumns(random, rowCount, 10);
  const effects = createVector(levelCount, () => effectDeviation * random.normal());
  const codes = Array.from({ length: rowCount }, () => random.integer(0, levelCount - 1));
  const eta = computeLinearPredictor(columns, [0.5, -0.4, 0.3]).map(
    (sum, i) => sum + effects[codes[i]],
  );
  const y = drawResponse(random, family, eta);
  return {
    columns,
    codes,
    data: { ...toData(columns, y), store: codes.map((code) => `s${code}`) },
  };
}

/** The design of drawLevelData, with an indicator column for each level. */
export function encodeLevelData({ columns, codes }, levelCount) {
  const levelRows = Map.groupBy(codes.keys(), (row) => codes[row]);
  return buildSparse(codes.length, columns.length + levelCount, (j) =>
    j < columns.length
      ? columns[j].entries()
      : (levelRows.get(j - columns.length) ?? []).map((row) => [row, 1]),
  );
}
