import { type Child, h } from "./dom.ts";

type Attributes = Record<string, string | number | boolean | undefined>;

export function renderButton(
  label: string,
  onClick: () => void,
  attributes: Attributes = {},
): HTMLButtonElement {
  const control = h("button", { type: "button", "data-key": label, ...attributes }, label);
  control.addEventListener("click", onClick);
  return control;
}

export type Choices<Value> = readonly (readonly [value: Value, label: string])[];

/** Choices that are their own labels. */
export const toChoices = <Value extends string>(values: readonly Value[]): Choices<Value> =>
  values.map((value) => [value, value]);

/** Nothing is selected if `current` is not among the choices. */
export function renderMenu<Value>(
  name: string,
  choices: Choices<Value>,
  current: Value,
  onChange: (value: Value) => void,
): HTMLSelectElement {
  const control = h(
    "select",
    { "aria-label": name, "data-key": name },
    choices.map(([, label]) => h("option", {}, label)),
  );
  control.selectedIndex = choices.findIndex(([value]) => value === current);
  control.addEventListener("change", () => onChange(choices[control.selectedIndex][0]));
  return control;
}

const renderField = (label: string, control: Child): HTMLElement =>
  h("label", { class: "field" }, h("span", {}, label), control);

export const renderMenuField: <Value>(
  ...parameters: Parameters<typeof renderMenu<Value>>
) => HTMLElement = (...parameters) => renderField(parameters[0], renderMenu(...parameters));

/** `onChange` receives undefined for an empty field. */
export function renderTextField(
  label: string,
  value: string | undefined,
  onChange: (value: string | undefined) => void,
  attributes: Attributes = {},
): HTMLElement {
  const input = h("input", { "data-key": label, placeholder: "automatic", value, ...attributes });
  input.addEventListener("change", () => onChange(input.value.trim() || undefined));
  return renderField(label, input);
}

export const renderNumberField = (
  label: string,
  value: number | undefined,
  onChange: (value: number | undefined) => void,
  attributes: Attributes = {},
): HTMLElement =>
  renderTextField(
    label,
    value?.toString(),
    (text) => onChange(text === undefined ? undefined : Number(text)),
    { type: "number", ...attributes },
  );

export function renderSwitch(
  label: string,
  isOn: boolean,
  onChange: (isOn: boolean) => void,
): HTMLElement {
  const input = h("input", { type: "checkbox", role: "switch", "data-key": label, checked: isOn });
  input.addEventListener("change", () => onChange(input.checked));
  return h("label", { class: "switch" }, input, label);
}

/** With `accept`, it picks a saved file and not data, and its button is secondary. */
export function renderFilePicker(
  label: string,
  onFile: (file: File) => void,
  accept?: string,
): Child {
  const input = h("input", {
    type: "file",
    accept: accept ?? ".csv,.tsv,.txt,.xlsx,.json",
    hidden: true,
  });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    // Cleared, so that picking the same file again fires another change event.
    input.value = "";
    if (file) onFile(file);
  });
  return [
    renderButton(label, () => input.click(), { class: accept ? undefined : "primary" }),
    input,
  ];
}
