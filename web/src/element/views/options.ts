// The options of the fit and of the posterior.

import { PRIORS } from "../../api/posterior.ts";
import { getOwnProperty } from "../../common/values.ts";
import { FAMILIES, type Family, inferFamily } from "../../family/families.ts";
import { CRITERIA, getCriterionLabel } from "../../report/criteria.ts";
import { type Column, isMissing, toLevelColumn } from "../../table/column.ts";
import {
  type Choices,
  renderMenuField,
  renderNumberField,
  renderSwitch,
  renderTextField,
  toChoices,
} from "../controls.ts";
import { type Child, h, renderColumns, renderHint, renderSection } from "../dom.ts";
import { CONTROL_LABELS, SETTING_CHOICES } from "../labels.ts";
import { getApplicableOptions, isCriterionSuspended } from "../state/call-options.ts";
import { assignRole, changeOptions, getResponse, setFormula } from "../state/roles.ts";
import type { ModelOptions, Settings } from "../state/state.ts";
import type { ViewContext } from "./view.ts";

const MAX_EVENT_CHOICES = 20;
/** The menus of the roles that complete a response. */
const COLUMN_CONTROL_LABELS = {
  status: "Status",
  start: "Start time",
  trials: "Out of (trials)",
  exposure: "Exposure",
};
const FAMILY_CHOICES = Object.entries(FAMILIES).map(
  ([name, { labels }]) => [name as Family, `${labels.response} (${name})`] as const,
);

/** The library's default, which must also be known while there is no fit. */
function getDefaultFamily(column: Column, { roles, options }: Settings): Family {
  const { length } = column.kind === "number" ? column.values : column.codes;
  const rows = new Int32Array(length).map((_, row) => row).filter((row) => !isMissing(column, row));
  return inferFamily({ column, rows, options: { ...roles, event: options.event } });
}

export function renderOptions({ analysis, state, table }: ViewContext): Child {
  const options = getApplicableOptions(table, state);
  const applyChanges = (changes: ModelOptions): void =>
    analysis.edit((...current) => changeOptions(...current, changes));
  const renderChoice = <Name extends keyof ModelOptions & keyof typeof CONTROL_LABELS>(
    name: Name,
    choices: Choices<ModelOptions[Name]>,
    { defaultLabel = "automatic", otherChanges = {} as ModelOptions } = {},
  ): HTMLElement =>
    renderMenuField<ModelOptions[Name] | undefined>(
      CONTROL_LABELS[name],
      [[undefined, defaultLabel], ...choices],
      choices.find(([value]) => String(value) === String(options[name]))?.[0],
      (value) => applyChanges({ ...otherChanges, [name]: value }),
    );

  const y = getResponse(table, state);
  const response = table.columns.find(({ name }) => name === y);
  const family = options.family ?? (response && getDefaultFamily(response, state));
  const spec = family && getOwnProperty(FAMILIES, family);
  const { roles } = state;
  const eventName = spec?.options.includes("status") ? roles.status : roles.trials ? undefined : y;
  const eventColumn = table.columns.find(({ name }) => name === eventName);
  const levels = spec?.hasEvent && eventColumn ? toLevelColumn(eventColumn).levels : [];
  const renderColumnChoice = (role: keyof typeof COLUMN_CONTROL_LABELS): Child =>
    spec?.options.includes(role) &&
    renderMenuField<string | undefined>(
      COLUMN_CONTROL_LABELS[role],
      [[undefined, "none"], ...toChoices(table.columnNames.filter((name) => name !== y))],
      roles[role],
      (name) =>
        analysis.edit((current, currentTable) => {
          const formerName = current.roles[role];
          const cleared = formerName
            ? assignRole(current, currentTable, formerName, "exclude")
            : current;
          return name ? assignRole(cleared, currentTable, name, role) : cleared;
        }),
    );
  const [defaultLink, ...links] = spec?.links ?? [];
  const [defaultPrior, ...priors] = PRIORS;
  const { formula } = roles;
  const responseFields = [
    renderChoice("family", FAMILY_CHOICES, {
      otherChanges: { link: undefined, event: undefined, transform: undefined, ties: undefined },
    }),
    (["status", "start", "trials", "exposure"] as const).map(renderColumnChoice),
    formula === undefined &&
      (spec?.assumesConstantVariance || options.transform) &&
      renderChoice("transform", SETTING_CHOICES.transform, { defaultLabel: "as given" }),
    levels.length > 0 && renderChoice("event", toChoices(levels.slice(0, MAX_EVENT_CHOICES))),
    (links.length > 0 || options.link) &&
      renderChoice("link", toChoices(links), { defaultLabel: defaultLink }),
    spec?.options.includes("ties") &&
      renderChoice("ties", SETTING_CHOICES.ties, { defaultLabel: "Efron" }),
    renderChoice("missing", SETTING_CHOICES.missing),
  ];
  const formulaField = renderTextField(
    CONTROL_LABELS.formula,
    formula,
    (text) => analysis.edit((...current) => setFormula(...current, text)),
    {
      placeholder: "log(price) ~ . - id + spline(area, 4) + rooms*age",
      spellcheck: "false",
      autocapitalize: "off",
    },
  );
  formulaField.classList.add("formula");
  const assumptionFields = [
    renderChoice("nonlinear", SETTING_CHOICES.nonlinear),
    renderChoice("outliers", SETTING_CHOICES.outliers),
    renderChoice("interactions", SETTING_CHOICES.interactions, { defaultLabel: "none" }),
    renderChoice("groupLevels", SETTING_CHOICES.groupLevels),
  ];
  const methodFields = [
    renderChoice(
      "criterion",
      CRITERIA.map((name) => [name, getCriterionLabel(name)] as const),
    ),
    renderNumberField(
      CONTROL_LABELS.l1Ratio,
      options.l1Ratio ?? 1,
      (l1Ratio) => applyChanges({ l1Ratio }),
      { min: 0, max: 1, step: 0.1 },
    ),
    renderChoice("prior", toChoices(priors), { defaultLabel: defaultPrior }),
    renderNumberField(CONTROL_LABELS.sweeps, options.sweeps, (sweeps) => applyChanges({ sweeps }), {
      min: 0,
      step: 1000,
    }),
  ];
  const { criterion } = options;
  const suspensionNote =
    criterion &&
    isCriterionSuspended(options) &&
    renderHint(
      `${getCriterionLabel(criterion)} applies only to the lasso. Until “${CONTROL_LABELS.l1Ratio}” is 1, the criterion is automatic.`,
    );
  const renderFields = (...fields: Child[]): HTMLElement => h("div", { class: "fields" }, fields);
  return [
    renderSection("Model", renderFields(responseFields, formulaField)),
    renderColumns(
      renderSection(
        "Assumptions",
        renderFields(assumptionFields),
        renderSwitch(CONTROL_LABELS.classical, options.classical ?? false, (isOn) =>
          applyChanges({ classical: isOn || undefined }),
        ),
        renderHint(
          "The classical model is the textbook's: straight lines, and independent rows of equal variance.",
        ),
      ),
      renderSection("Method", renderFields(methodFields), suspensionNote),
    ),
  ];
}
