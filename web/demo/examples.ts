export interface Example {
  file: string;
  title: string;
  /** The explorer's attributes. */
  attributes: Record<string, string>;
  about: string;
  credit: string;
}

export const EXAMPLES: Example[] = [
  {
    file: "heart.csv",
    title: "Heart disease",
    attributes: { y: "chd" },
    about: "Coronary heart disease among South African men.",
    credit: "Rousseauw et al. 1983, from the R package bestglm (GPL ≥ 2).",
  },
  {
    file: "diabetes.csv",
    title: "Diabetes",
    attributes: { y: "progression" },
    about: "How far diabetes had progressed after a year.",
    credit: "Efron, Hastie, Johnstone and Tibshirani 2004, from scikit-learn (BSD).",
  },
  {
    file: "prostate.csv",
    title: "Prostate",
    attributes: { y: "lpsa" },
    about: "Prostate-specific antigen, on a log scale. Row 32 has a well-known typo in lweight.",
    credit: "Stamey et al. 1989, from the R package lasso2 (GPL ≥ 2).",
  },
  {
    file: "uscrime.csv",
    title: "US crime",
    attributes: { y: "y" },
    about: "Crime rates in 47 states.",
    credit: "Ehrlich 1973 and Vandaele 1978, from the R package MASS (GPL).",
  },
  {
    file: "biochemists.csv",
    title: "Articles",
    attributes: { y: "art", family: "poisson" },
    about: "A count: the articles that doctoral students of biochemistry published.",
    credit: "Long 1990, from the R package pscl (GPL-2).",
  },
  {
    file: "credit.csv",
    title: "Credit",
    attributes: { y: "Status" },
    about: "Good and bad loans, with text columns and missing cells.",
    credit: "Credit scoring data, from the R package modeldata (MIT).",
  },
  {
    file: "gasoline.csv",
    title: "Gasoline",
    attributes: { y: "octane" },
    about: "Octane from 401 wavelengths of near-infrared light, in only 60 samples.",
    credit: "Kalivas 1997, from the R package pls (GPL-2).",
  },
  {
    file: "golub.csv",
    title: "Leukemia",
    attributes: { y: "leukemia" },
    about: "Two kinds of leukemia, 3051 genes and only 38 patients.",
    credit: "Golub et al. 1999, from the Bioconductor package multtest (LGPL).",
  },
];
