// The public form of the state, which a page can store and restore.
import { createSource, isBlob, parseAddress } from "./source.ts";
import type { ExplorerState, ReadSettings, Settings } from "./state.ts";

export interface Session {
  /** A file or its URL. It is undefined for data that the page gave as rows or columns. */
  source?: Blob | string;
  /** The source's name, as the explorer shows it. */
  name: string;
  isUsers: boolean;
  readOptions: ReadSettings;
  /** Plain JSON. */
  settings: Settings;
  /** The open tab. */
  view?: string;
}

export function toSession(state: ExplorerState, view: string | undefined): Session {
  const { input, predictionInput, openedModel, isEdited, ...settings } = state;
  const content = input?.source.content;
  return {
    source: content instanceof URL ? content.href : isBlob(content) ? content : undefined,
    name: input?.source.name ?? "",
    isUsers: input?.source.isUsers ?? false,
    readOptions: input?.readOptions ?? {},
    settings,
    view,
  };
}

const serializeSession = ({ isUsers, readOptions, settings }: Session): string =>
  JSON.stringify({ isUsers, readOptions, settings });

/** Whether two sessions describe the same analysis, whatever their open views. */
export const isSameSession = (first: Session, second: Session): boolean =>
  first.source === second.source && serializeSession(first) === serializeSession(second);

/** A session with no source, or with that of `state`, applies to the table that is already read. */
export function applySession(state: ExplorerState, session: Session, base: string): ExplorerState {
  // The copy holds no Proxy, and does not change with the page's object.
  const { isUsers, readOptions, settings }: Session = JSON.parse(serializeSession(session));
  const file = session.source === toSession(state, undefined).source ? undefined : session.source;
  const content = typeof file === "string" ? parseAddress(file, base) : file;
  const source = content ? createSource(content, isUsers) : state.input?.source;
  return { ...settings, input: source && { source, readOptions }, isEdited: true };
}
