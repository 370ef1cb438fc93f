// The effects in the model that the default criterion chose.
import { formatNumber } from "../../common/format.ts";
import type { Effect } from "../../index.ts";
import { getCriterionLabel } from "../../report/criteria.ts";
import { describeStep, getEffectName, listEffectRemarks } from "../../report/effect-table.ts";
import { getRatioName, isReferenceRow } from "../../report/effects.ts";
import { type Child, h, renderHint, renderSection } from "../dom.ts";
import { renderTable, renderTag } from "../tables.ts";
import type { View } from "./view.ts";

const renderStep = (effect: Effect): Child =>
  h("span", { class: "muted" }, ` ${describeStep(effect)}`);

const renderRatio = (effect: Effect): Child =>
  effect.ratio !== undefined && [
    formatNumber(effect.ratio, 3),
    (effect.unit ?? 1) !== 1 && renderStep(effect),
  ];

export const renderChosenModel: View = ({ fit, state }) => {
  const model = fit.model();
  const ratioName = getRatioName(model);
  const effects = fit.listEffects();
  const getTag = (effect: Effect): string | false =>
    isReferenceRow(effect)
      ? "reference"
      : state.roles.force?.includes(effect.variable) === true && "forced";
  return renderSection(
    `The model chosen by ${getCriterionLabel(fit.criterion)}`,
    renderTable({
      label: "Coefficients of the chosen model",
      className: "narrow",
      head: ["Term", "coefficient", ...(ratioName ? [ratioName] : [])],
      items: [...fit.listIntercepts(), ...effects],
      renderRow(effect) {
        const tag = getTag(effect);
        return [
          [
            getEffectName(effect),
            effect.from !== undefined && renderStep(effect),
            tag && [" ", renderTag(tag)],
          ],
          formatNumber(effect.estimate),
          ...(ratioName ? [renderRatio(effect)] : []),
        ];
      },
    }),
    renderHint(
      "Coefficients are per unit of each column, ",
      model.estimator === "refit"
        ? "refitted without the lasso's penalty."
        : "shrunk by the penalty.",
      effects.some(({ from }) => from !== undefined) &&
        " A curve's row is the change between the two values that it names.",
      effects.some(isReferenceRow) &&
        " A level is compared with its variable's reference, whose 0 is a baseline and does not mean that it has no effect.",
      effects[0]?.referenceClass !== undefined &&
        ` Each class is compared with ${effects[0].referenceClass}.`,
      listEffectRemarks(effects).map((remark) => ` ${remark}`),
    ),
  );
};
