// riata/plot: each figure is (result, options) → an SVG element.

export { type CalibrationFigureOptions, plotCalibration } from "./calibration.ts";
export { type ComparisonFigureOptions, plotComparison } from "./comparison.ts";
export { plotCrossValidation } from "./cross-validation.ts";
export { plotDimension } from "./dimension.ts";
export { type DrawsFigureOptions, plotDraws } from "./draws.ts";
export { plotEffects } from "./effects.ts";
export type { FigureOptions } from "./frame.ts";
export { type FrequenciesFigureOptions, plotFrequencies } from "./frequencies.ts";
export { plotInclusion, type RankedFigureOptions } from "./inclusion.ts";
export { type LambdaAxis, lambdaAxis } from "./lambda-axis.ts";
export { type PartialEffectFigureOptions, plotPartialEffect } from "./partial-effect.ts";
export { type PathFigureOptions, plotBridge, plotPath } from "./path.ts";
export { plotResiduals } from "./residuals.ts";
export { plotRoc } from "./roc.ts";
export { plotScores, type ScoresFigureOptions } from "./scores.ts";
export { plotSizes } from "./sizes.ts";
export { plotSurvival, type SurvivalFigureOptions } from "./survival.ts";
