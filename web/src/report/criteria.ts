// The registry of criteria. cpp/criteria computes them.

interface CriterionSpec {
  label: string;
  description: string;
  /** Whether it tends to select noise variables. */
  keepsNoise?: boolean;
  /** The option that it requires: `l1Ratio` of 1, or `cv`. */
  requires?: "lasso" | "cv";
}

const SPECS = {
  bayesFactor: {
    label: "Bayes factor",
    description: "aims at exactly the true variables",
    requires: "lasso",
  },
  cml: {
    label: "CML",
    description: "empirical Bayes; tends to keep some noise",
    keepsNoise: true,
    requires: "lasso",
  },
  fbcFlat: {
    label: "FBC flat",
    description: "fully Bayes, flat prior; tends to keep some noise",
    keepsNoise: true,
    requires: "lasso",
  },
  fbcConj: { label: "FBC conj", description: "fully Bayes, conjugate prior", requires: "lasso" },
  aic: {
    label: "AIC",
    description: "aims at prediction; keeps noise even when there is no signal",
    keepsNoise: true,
  },
  bic: { label: "BIC", description: "stricter than AIC, and more so as the rows grow" },
  ebic: { label: "EBIC", description: "BIC that also pays for searching many candidates" },
  cp: {
    label: "Cp",
    description: "aims at prediction; tends to keep some noise",
    keepsNoise: true,
  },
  cvMin: { label: "CV min", description: "predicts held-out rows best", requires: "cv" },
  cv1se: {
    label: "CV 1 s.e.",
    description: "the smallest model within a standard error of that",
    requires: "cv",
  },
} satisfies Record<string, CriterionSpec>;

export type Criterion = keyof typeof SPECS;
/** It has an entry for each criterion that was computed. */
export type ByCriterion<Value> = Partial<Record<Criterion, Value>>;

export const CRITERION_SPECS: Record<Criterion, CriterionSpec> = SPECS;
export const getCriterionLabel = (criterion: Criterion): string => CRITERION_SPECS[criterion].label;
export const CRITERIA = Object.keys(SPECS) as Criterion[];
