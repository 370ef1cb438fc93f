// Designs of simulations, and the eleven of Sam (2008), chapter 6.
import { toPlain } from "../common/values.ts";
import type { Family } from "../family/families.ts";
import type { CriteriaOptions } from "./criteria-options.ts";

export interface SimulationDesign {
  /** By default gaussian. */
  family?: Family;
  rows: number;
  /** One for each column. */
  coefficients: ArrayLike<number>;
  intercept?: number;
  /** The standard deviation of gaussian noise, or the coefficient of variation for gamma. By default 1. */
  sigma?: number;
  /** For binomial: the trials in each row. By default 1. */
  trials?: number;
  /** For negativeBinomial. By default 2. */
  theta?: number;
  /** For multinomial, by default 3. The linear predictor is the log odds of a class to the one before. */
  classCount?: number;
  /** For cox: the probability that a row with the linear predictor 0 is censored. By default 0.3. */
  censoring?: number;
  /** Of neighboring columns. Columns j and k have correlation^|j − k|. */
  correlation?: number;
  /** The variance of a normal term that is added to every column of a row. */
  sharedVariance?: number;
  /** Columns uniform on (−½, ½), instead of standard normal. */
  uniform?: boolean;
  /** Centers and scales each column before the response is drawn. */
  scaleColumns?: boolean;
}

export interface Study {
  design: SimulationDesign;
  options: CriteriaOptions;
  /** 1 where a model's size counts the intercept. */
  sizeBase: number;
  /** The indices of the variables that the measure `significant` asks for. */
  significant: number[];
}

const SPARSE = [3, 1.5, 0, 0, 2, 0, 0, 0];
const WITH_SMALL = [3, 1.5, 0, 0.05, 2, 0, 0, 0];
const significant = [0, 1, 4];

const createLinearStudy = (
  coefficients: number[],
  rest: Partial<SimulationDesign> = {},
): Study => ({
  design: { rows: 20, coefficients, sigma: 3, scaleColumns: true, ...rest },
  // Here b and r are in the units of y.
  options: { classical: true, cmlGamma: 0, fbc: { a: 0.01, b: 20, alpha: 1, beta: 10, r: 1 } },
  sizeBase: 0,
  significant,
});

const createPoissonStudy = (coefficients: number[]): Study => ({
  design: { family: "poisson", rows: 20, coefficients, intercept: 0.5, uniform: true },
  options: {
    classical: true,
    cmlGamma: 0,
    dispersion: 1,
    fbc: { a: 2, b: 20, alpha: 2, beta: 20, r: 1 },
  },
  sizeBase: 1,
  significant,
});

const createLogisticStudy = (coefficients: number[]): Study => ({
  design: { family: "binomial", rows: 100, coefficients, intercept: 0.5 },
  options: {
    classical: true,
    cmlGamma: 0,
    dispersion: 2,
    fbc: { a: 1.2, b: 2, alpha: 1.2, beta: 20, r: 1 },
  },
  sizeBase: 1,
  significant,
});

export const NAMED_STUDIES = {
  "linear I": createLinearStudy(SPARSE),
  "linear II": createLinearStudy(WITH_SMALL),
  "linear III": createLinearStudy(SPARSE.map((value) => value || 0.01)),
  "linear IV": createLinearStudy(SPARSE, { correlation: 0.5 }),
  "linear V": createLinearStudy(
    SPARSE.map(() => 0.85),
    { correlation: 0.5 },
  ),
  "linear VI": createLinearStudy([5, 0, 0, 0, 0, 0, 0, 0], { correlation: 0.5, sigma: 2 }),
  "linear VII": createLinearStudy(
    Array.from({ length: 40 }, (_, j) => (j < 20 ? 2 : 0)),
    { rows: 100, sharedVariance: 1 },
  ),
  "poisson I": createPoissonStudy(SPARSE),
  "poisson II": createPoissonStudy(WITH_SMALL),
  "logistic I": createLogisticStudy(SPARSE),
  "logistic II": createLogisticStudy(WITH_SMALL),
};

export type DesignName = keyof typeof NAMED_STUDIES;

/** In a user's design, the significant variables are those at least a tenth as strong as the strongest. */
export function toStudy(design: DesignName | SimulationDesign): Study {
  if (typeof design === "string") return toPlain(NAMED_STUDIES[design]) as Study;
  const coefficients = Array.from(design.coefficients);
  const maxMagnitude = coefficients.reduce(
    (max, value) => Math.max(max, Math.abs(value)),
    Number.MIN_VALUE,
  );
  return {
    design: { ...design, coefficients },
    options: {},
    sizeBase: 0,
    significant: [...coefficients.keys()].filter(
      (j) => 10 * Math.abs(coefficients[j]) >= maxMagnitude,
    ),
  };
}
