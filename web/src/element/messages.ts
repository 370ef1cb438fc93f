// Rewrites the library's messages, which name options, for a user who has controls instead.
import { formatList } from "../common/format.ts";
import { getOwnProperty } from "../common/values.ts";
import { CRITERIA, type Criterion, getCriterionLabel } from "../report/criteria.ts";
import { CONTROL_LABELS, ROLE_LABELS } from "./labels.ts";

/** The start of a remedy, such as "give readCSV the option". The remedy ends with its sentence. */
const REMEDY_PATTERN = /\b(?:give(?: readCSV)?|set|use|name it in) the options? (.*)$/i;
const OPTION_PATTERN = /\b([Tt]he) option ([\w.]*\w)/g;
const CRITERION_PATTERN = new RegExp(`\\b(?:${CRITERIA.join("|")})\\b`, "g");
/** A sentence that is about a function of the library. */
const API_PATTERN = /^checkRows /;
/** The space after a sentence, unless it is inside a quoted name. */
const SENTENCE_BOUNDARY = /(?<=[.?]) (?=[A-Za-z](?:[^"]*"[^"]*")*[^"]*$)/;

/** The noun and label of the control that sets an option, as in `role “forced”`. */
function describeControl(option: string): string | undefined {
  const label = getOwnProperty<string>(CONTROL_LABELS, option);
  const roleLabel = getOwnProperty<string>(ROLE_LABELS, option);
  if (option === "columnTypes") return "column's type";
  if (label) return `setting “${label}”`;
  if (option === "categorical") return "type “levels”";
  return roleLabel && `role “${roleLabel}”`;
}

/** Returns an empty string for a remedy that no control offers. */
function adaptSentence(sentence: string): string {
  if (API_PATTERN.test(sentence)) return "";
  const remedy = REMEDY_PATTERN.exec(sentence);
  if (!remedy)
    return sentence.replace(
      OPTION_PATTERN,
      (_, article, option) => `${article} ${describeControl(option) ?? `setting ${option}`}`,
    );
  const [optionList] = remedy[1].split(/[:;]| to /);
  const controls = optionList.split(/\W+/).flatMap((option) => describeControl(option) ?? []);
  if (controls.length === 0) return "";
  // The purpose stays, as in "to name the value", and a value does not, as in `to "drop"`.
  const purpose = remedy[1].match(/ to [a-z].*/)?.[0] ?? ".";
  const verb = remedy.index === 0 ? "Use" : "use";
  return `${sentence.slice(0, remedy.index)}${verb} the ${formatList(controls, 9, "or")}${purpose}`;
}

export function adaptMessage(message: string): string {
  const sentences = message.split(SENTENCE_BOUNDARY).map(adaptSentence);
  return sentences.filter(Boolean).join(" ") || message;
}

/** For a message that stands beside its control: it loses the sentences that name an option. */
export function removeRemedies(message: string): string {
  const sentences = message.split(SENTENCE_BOUNDARY);
  return sentences
    .filter((sentence) => !/\bthe (?:options?|criterion) \w/.test(sentence))
    .join(" ");
}

/** For a message that quotes no user text: each criterion's name becomes its label. */
export const labelCriteria = (message: string): string =>
  message.replace(CRITERION_PATTERN, (name) => getCriterionLabel(name as Criterion));
