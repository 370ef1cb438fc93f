// Inverse link functions, from the linear predictor η to the mean.

/** Φ(x), by its Taylor series for |x| < 2 and by Laplace's continued fraction in the tails. */
function normalCdf(x: number): number {
  const magnitude = Math.abs(x);
  const density = Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
  let remainder = 0;
  if (magnitude < 2) {
    for (let power = 61; power > 1; power -= 2) remainder = ((1 + remainder) * x * x) / power;
    return 0.5 + density * x * (1 + remainder);
  }
  for (let depth = 120; depth > 0; depth--) remainder = depth / (magnitude + remainder);
  const tail = density / (magnitude + remainder);
  return x < 0 ? tail : 1 - tail;
}

export const INVERSE_LINKS = {
  identity: (eta: number): number => eta,
  logit: (eta: number): number => 1 / (1 + Math.exp(-eta)),
  probit: normalCdf,
  cloglog: (eta: number): number => -Math.expm1(-Math.exp(eta)),
  log: Math.exp,
};

export type Link = keyof typeof INVERSE_LINKS;

export function applyInverseLink(eta: Float64Array, link: Link): Float64Array {
  return eta.map(INVERSE_LINKS[link]);
}

/** Turns each class's linear predictor into its probability, in place. */
export function applySoftmax(columns: Float64Array[]): Float64Array[] {
  for (let row = 0; row < columns[0].length; row++) {
    let max = -Infinity;
    let total = 0;
    for (const column of columns) max = Math.max(max, column[row]);
    for (const column of columns) {
      column[row] = Math.exp(column[row] - max);
      total += column[row];
    }
    for (const column of columns) column[row] /= total;
  }
  return columns;
}
