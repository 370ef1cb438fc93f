// The result as one sentence and a ranked list. Only what is likely is stated as a fact.
import { formatCount, formatList, formatNumber } from "../../common/format.ts";
import { getOwnProperty } from "../../common/values.ts";
import { FAMILIES } from "../../family/families.ts";
import type { Posterior, Selection, Table } from "../../index.ts";
import { getCriterionLabel } from "../../report/criteria.ts";
import { getRatioName } from "../../report/effects.ts";
import { describeRowShortage, LIKELY_PROBABILITY } from "../../report/posterior.ts";
import { toLevelColumn } from "../../table/column.ts";
import { renderButton } from "../controls.ts";
import { type Child, h, renderHint } from "../dom.ts";
import type { Direction } from "../effects.ts";
import { type Finding, listFindings } from "../findings.ts";
import { formatProbability } from "../labels.ts";
import { changeOptions, getResponse } from "../state/roles.ts";
import { renderTaskStatus } from "../status.ts";
import { renderTable, renderTag } from "../tables.ts";
import { renderDirection, renderProbability } from "./marks.ts";
import type { View } from "./view.ts";

/** With more variables than this, the sentence counts them and the list names them. */
const MAX_SENTENCE_NAME_COUNT = 6;
const MAX_NAME_COUNT = 4;
const VISIBLE_FINDING_COUNT = 10;
const VERBS: Record<Direction, { factual: string; tentative: string }> = {
  positive: { factual: "rises", tentative: "may rise" },
  negative: { factual: "falls", tentative: "may fall" },
  mixed: { factual: "varies", tentative: "may vary" },
};

/** "a, b and c", of any content. */
function renderList(items: Child[], conjunction = "and", maxCount = Infinity): Child {
  const separators = formatList(
    items.map(() => "\0"),
    maxCount,
    conjunction,
  ).split("\0");
  return separators.map((text, i) => [text, i < separators.length - 1 && items[i]]);
}

const renderName = (name: string): Child => h("b", {}, name);

function renderSubject(fit: Selection, article: "The" | "the"): Child {
  const name = renderName(fit.response);
  const event = renderName(String(fit.event));
  const { baseline, trials, exposure } = fit.model().toJSON();
  if (baseline) return [`${article} hazard of `, renderName(baseline.status), " = ", event];
  if (trials) return [`${article} proportion of `, name, " in ", renderName(trials)];
  if (fit.event !== undefined) return [`${article} probability that `, name, " is ", event];
  return exposure ? [`${article} rate of `, name] : name;
}

function renderObject({ variables, effect }: Finding): Child {
  if (effect) return renderName(effect.subject);
  if (variables.length > 3) return `one of ${variables.length} similar variables`;
  return ["one of ", renderList(variables.map(renderName), "or")];
}

/** "y rises with a and b, and falls with c." */
function renderClauses(fit: Selection, findings: Finding[], mood: "factual" | "tentative"): Child {
  const subject = renderSubject(fit, "The");
  if (findings.length > MAX_SENTENCE_NAME_COUNT) {
    const count = formatCount(findings.length, "variable");
    const leaders = renderList(findings.slice(0, 3).map(renderObject));
    return [subject, ` ${VERBS.mixed[mood]} with ${count}, among them `, leaders, "."];
  }
  const clauses = Object.entries(VERBS).flatMap(([direction, verbs]) => {
    const objects = findings.filter((finding) => finding.direction === direction);
    return objects.length > 0
      ? [[` ${verbs[mood]} with `, renderList(objects.map(renderObject))]]
      : [];
  });
  const getSeparator = (i: number): string =>
    i === 0 ? "" : i < clauses.length - 1 ? "," : ", and";
  return [subject, clauses.map((clause, i) => [getSeparator(i), clause]), "."];
}

function renderSentence(
  fit: Selection,
  posterior: Posterior | undefined,
  findings: Finding[],
): Child {
  const subject = renderSubject(fit, "the");
  if (!posterior) {
    const chosen = findings.filter(({ status }) => status === "uncertain");
    return chosen.length > 0
      ? renderClauses(fit, chosen, "tentative")
      : ["So far, no candidate helps to explain ", subject, "."];
  }
  if (describeRowShortage(posterior))
    return "There are too few rows to tell which variables matter.";
  const facts = findings.filter(({ status }) => status === "likely" || status === "set");
  if (facts.length > 0) return renderClauses(fit, facts, "factual");
  return 1 - posterior.dimension[0] < LIKELY_PROBABILITY
    ? ["No candidate clearly helps to explain ", subject, "."]
    : ["Some candidates help to explain ", subject, ", but these data cannot tell which."];
}

/** `change` is on the scale of the link. */
function formatChange(change: number, isRatio: boolean): string {
  if (isRatio) return `×${formatNumber(Math.exp(change), 3)}`;
  const size = Math.abs(change);
  const digits =
    size >= 1e3 && size < 1e12
      ? size.toLocaleString("en", { maximumSignificantDigits: 3 })
      : formatNumber(size, 3);
  return `${change < 0 ? "−" : "+"}${digits}`;
}

function renderFindingRow(finding: Finding, isRatio: boolean): Child[] {
  const { status, variables, probability, direction, effect } = finding;
  const isSet = status === "set";
  const note = isSet ? "the data cannot tell which" : "may matter";
  return [
    [
      renderDirection(direction),
      isSet && "at least one of ",
      renderList(variables.map(renderName), "or", MAX_NAME_COUNT),
    ],
    [
      effect && h("b", {}, formatChange(effect.change, isRatio)),
      " ",
      h("span", { class: "muted" }, effect?.comparison ?? note),
    ],
    status === "forced"
      ? renderTag("forced")
      : probability === undefined
        ? h("span", { class: "muted" }, "not yet known")
        : renderProbability(probability),
  ];
}

/** What the sizes of effects measure. An effect on a logarithm that the user chose is a ratio. */
function describeEffectScale(fit: Selection, y: string): { heading: string; isRatio: boolean } {
  const isOwnScale = FAMILIES[fit.family].links.length === 1;
  const ratioName = getRatioName(fit) ?? (fit.response === `log(${y})` && `ratio of ${y}`);
  if (ratioName) return { heading: ratioName, isRatio: true };
  return {
    heading: `effect on ${isOwnScale ? fit.response : `the ${fit.link} scale`}`,
    isRatio: false,
  };
}

/** How the criterion's model, which predicts, differs from the list. */
function describeChosenModel(fit: Selection, posterior: Posterior, forced: string[]): string {
  const chosen = new Set(
    fit
      .model()
      .toJSON()
      .terms.map(({ variable }) => variable),
  );
  const getProbability = (name: string): number =>
    getOwnProperty(posterior.regularInclusion, name) ?? 0;
  const listWithProbabilities = (isListed: (name: string) => boolean): string =>
    formatList(
      posterior.variables
        .filter(isListed)
        .sort((a, b) => getProbability(b) - getProbability(a))
        .map((name) => `${name} (${formatProbability(getProbability(name))})`),
      MAX_NAME_COUNT,
    );
  const isLikely = (name: string): boolean => getProbability(name) >= LIKELY_PROBABILITY;
  const weak = listWithProbabilities((name) => chosen.has(name) && !isLikely(name));
  const omitted = listWithProbabilities((name) => !chosen.has(name) && isLikely(name));
  const clauses = [
    weak && `uses ${weak}, on weak evidence`,
    omitted && `leaves out ${omitted}`,
  ].filter(Boolean);
  return [
    describeRowShortage(posterior) && "These probabilities hold only if few variables matter.",
    clauses.length > 0 &&
      `The model chosen by ${getCriterionLabel(fit.criterion)} ${clauses.join(", and ")}.`,
    forced.length > 0 &&
      `Forced into every model, and so not tested: ${formatList(forced, MAX_NAME_COUNT)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The response's other value, if it has exactly two. */
function findOtherEvent(table: Table, y: string, fit: Selection): string | undefined {
  if (fit.event === undefined) return undefined;
  const { levels } = toLevelColumn(table.getColumn(y));
  return levels.length === 2 ? levels.find((level) => level !== String(fit.event)) : undefined;
}

export const renderAnswer: View = ({ analysis, state, table, fit, posterior, isPrinted }) => {
  const findings = listFindings(fit, posterior, state.roles.force ?? []);
  const forced = findings.flatMap(({ status, variables }) =>
    status === "forced" ? variables : [],
  );
  const y = getResponse(table, state);
  const { heading, isRatio } = describeEffectScale(fit, y);
  const event =
    state.roles.status || state.roles.trials ? undefined : findOtherEvent(table, y, fit);
  const flipEvent = (): void => analysis.edit((...current) => changeOptions(...current, { event }));
  return [
    h("p", { class: "finding" }, renderSentence(fit, posterior, findings)),
    findings.length > 0 &&
      renderTable({
        label: "Findings",
        className: "findings",
        head: ["variable", heading, "probability"],
        items: findings,
        renderRow: (finding) => renderFindingRow(finding, isRatio),
        pagination: { visibleRowCount: isPrinted ? Infinity : VISIBLE_FINDING_COUNT },
      }),
    posterior
      ? h(
          "p",
          { class: "certainty hint" },
          findings.length > 0
            ? "Each effect holds the other variables fixed, and need not be a cause. "
            : "No variable is more likely than not to matter. ",
          describeChosenModel(fit, posterior, forced),
        )
      : renderHint("This is one model, which the probabilities have yet to confirm."),
    renderTaskStatus(analysis, "posterior"),
    event !== undefined &&
      renderButton(`Explain ${y} = ${event} instead`, flipEvent, {
        class: "link",
        "data-key": "flip",
      }),
  ];
};
