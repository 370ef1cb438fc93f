// The JSON files that the explorer saves and opens: its settings, and a model.
import { quote, suggestName } from "../common/format.ts";
import { isRecord } from "../common/values.ts";
import { loadModel, RiataError, type Table } from "../index.ts";
import { parseSettings, SETTING_NAMES } from "./attributes.ts";
import type { Analysis } from "./state/analysis.ts";
import { getApplicableOptions } from "./state/call-options.ts";
import { getResponse } from "./state/roles.ts";
import type { ExplorerState } from "./state/state.ts";

const SETTINGS_FORMAT = 1;

let nextModelId = 0;

export const isSavedFile = ({ name }: File): boolean => /\.json$/i.test(name);

/** The fields of `settings` are the element's properties, so a page can also assign them. */
export function formatSettings(table: Table, state: ExplorerState): string {
  const settings = {
    ...state.input?.readOptions,
    ...state.roles,
    y: getResponse(table, state),
    ...getApplicableOptions(table, state),
  };
  return JSON.stringify({ settingsFormat: SETTINGS_FORMAT, settings }, null, 2);
}

function applySettings(
  state: ExplorerState,
  { settingsFormat, settings }: Record<string, unknown>,
): ExplorerState {
  const createError = (message: string): RiataError => new RiataError("INVALID_SETTINGS", message);
  if (settingsFormat !== SETTINGS_FORMAT || !isRecord(settings))
    throw createError("The settings are damaged, or from a later release of riata.");
  const unknownName = Object.keys(settings).find((name) => !SETTING_NAMES.includes(name));
  if (unknownName !== undefined)
    throw createError(
      `There is no setting ${quote(unknownName)}. ${suggestName(unknownName, SETTING_NAMES)}`,
    );
  if (!state.input)
    throw createError("Settings apply to data. Open the data first, and then the settings.");
  const { readOptions, roles, options } = parseSettings((name) => settings[name]);
  return {
    input: { source: state.input.source, readOptions },
    predictionInput: state.predictionInput,
    roles,
    options,
  };
}

async function readSavedFile(file: File): Promise<Record<string, unknown>> {
  const saved: unknown = await file
    .text()
    .then(JSON.parse)
    .catch(() => undefined);
  if (isRecord(saved) && ("settingsFormat" in saved || "format" in saved)) return saved;
  const message = `${file.name} is neither a saved model nor saved settings. For data, open a CSV, TSV or xlsx file.`;
  throw new RiataError("INVALID_DATA", message);
}

/** Applies the file to the current state. `onModel` is called just before a model is opened. */
export async function openSavedFile(
  analysis: Analysis,
  file: File,
  onModel: () => void,
): Promise<void> {
  try {
    const saved = await readSavedFile(file);
    if ("settingsFormat" in saved)
      return analysis.setUserState(applySettings(analysis.state, saved));
    const openedModel = { id: nextModelId++, name: file.name, model: loadModel(saved) };
    onModel();
    analysis.setUserState({ ...analysis.state, openedModel });
  } catch (error) {
    analysis.rejectFile(file, error as Error);
  }
}
