// Every λ at which a term enters or leaves, or that a criterion chose.
import { bisector } from "d3-array";
import { formatNumber } from "../../common/format.ts";
import type { Criterion, PathEvent, Selection } from "../../index.ts";
import { getCriterionLabel } from "../../report/criteria.ts";
import { type Child, h, renderHint, renderSection } from "../dom.ts";
import { renderTable, renderTag } from "../tables.ts";
import type { View } from "./view.ts";

/** It has no `term` or `change` where a criterion chose a λ that is no knot. */
export interface KnotRow extends Partial<PathEvent> {
  lambda: number;
  /** The number of nonzero terms at `lambda`. */
  size: number;
  /** The fraction of the deviance at the path's start that is explained at `lambda`. */
  devianceExplained: number;
  /** The criteria that chose exactly this λ. */
  criteria: Criterion[];
}

const descendingBisector = bisector((a: number, b: number) => b - a);

export function listKnotRows(fit: Selection): KnotRow[] {
  const { events, path, criteria } = fit;
  const createRow = (event: Partial<PathEvent> & { lambda: number }): KnotRow => {
    const k = Math.min(descendingBisector.left(path.lambda, event.lambda), path.lambda.length - 1);
    const devianceExplained = 1 - path.deviance[k] / path.deviance[0];
    return { ...event, size: path.size[k], devianceExplained, criteria: [] };
  };
  const rows = events.map(createRow);
  for (const criterion of criteria) {
    const { lambda } = fit.model(criterion);
    const row = rows.find((other) => other.lambda === lambda);
    if (row) row.criteria.push(criterion);
    else rows.push({ ...createRow({ lambda }), criteria: [criterion] });
  }
  return rows.sort((a, b) => b.lambda - a.lambda);
}

export const renderKnots: View = ({ fit }) => {
  const hasSearched = Object.values(fit.climb ?? {}).some((terms) => terms.length > 0);
  const renderCriterion = (criterion: Criterion): Child =>
    renderTag(
      getCriterionLabel(criterion) + (criterion === "bayesFactor" && hasSearched ? " (start)" : ""),
    );
  return renderSection(
    "Where terms enter and leave",
    renderHint(
      "From the strongest penalty to the weakest. A term's coefficient is 0 at its own knot, so it is not counted there. “Explained” is the proportion of the deviance.",
      hasSearched && " The Bayes factor starts from the path, and then adds or drops terms.",
    ),
    renderTable({
      label: "Knots",
      className: "knots",
      head: ["Change", "λ", "Terms", "Explained", "Chosen by"],
      items: listKnotRows(fit),
      renderRow: ({ term, change, lambda, size, devianceExplained, criteria }) => [
        [
          term,
          h(
            "span",
            { class: change === "leave" ? "negative" : "muted" },
            change ? ` ${change}s` : "none",
          ),
        ],
        formatNumber(lambda),
        String(size),
        `${(100 * devianceExplained).toFixed(1)}%`,
        criteria.map(renderCriterion),
      ],
    }),
  );
};
