// Keeps the explorer's session across reload and Back. It uses sessionStorage, which belongs to one
// tab, so that no data remain for the device's next user.
import type { RiataExplorer, Session } from "riata/element";

const SESSIONS_KEY = "riata-sessions";
const FILE_KEY = "riata-file";
/** A larger file cannot fit the storage's quota of about 5 MB, even when compressed. */
const MAX_FILE_BYTES = 50e6;

/** The user's file is stored under FILE_KEY. An example is identified by `name`. */
type StoredSession = Omit<Session, "source">;

/** Returns one character for each byte of the compressed file. */
async function encodeFile(file: Blob): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new RangeError("The file exceeds MAX_FILE_BYTES.");
  const stream = file.stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const chunks: string[] = [];
  for (let start = 0; start < bytes.length; start += 8192)
    chunks.push(String.fromCharCode(...bytes.subarray(start, start + 8192)));
  return chunks.join("");
}

async function decodeFile(text: string, name: string): Promise<File> {
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new File([await new Response(stream).arrayBuffer()], name);
}

/** The stored sessions, with the current one last. It is empty if the storage is unavailable. */
export async function loadSessions(
  getExampleSource: (name: string) => Session["source"],
): Promise<Session[]> {
  try {
    const stored: StoredSession[] = JSON.parse(sessionStorage.getItem(SESSIONS_KEY) ?? "[]");
    const sessions = stored.map(async (session) => ({
      ...session,
      source: session.isUsers
        ? await decodeFile(sessionStorage.getItem(FILE_KEY) ?? "", session.name)
        : getExampleSource(session.name),
    }));
    return await Promise.all(sessions);
  } catch {
    return [];
  }
}

const toStoredSession = ({ source, ...session }: Session): StoredSession => session;

/**
 * Stores each session of `explorer` and, while an example is shown, the last one of the user's own
 * file. If that file cannot be stored, the browser asks before it leaves the page.
 */
export function storeSessions(explorer: RiataExplorer, initialSessions: Session[]): void {
  let usersSession = initialSessions.findLast(({ isUsers }) => isUsers);
  let currentSession: Session | undefined;
  let file = usersSession?.source;
  let storedFile = file;

  function writeSessions(): void {
    const sessions = [...new Set([usersSession, currentSession])].filter(
      (session): session is Session => !!session && (!session.isUsers || file === storedFile),
    );
    sessionStorage.setItem(SESSIONS_KEY, JSON.stringify(sessions.map(toStoredSession)));
  }

  async function storeSession(session: Session): Promise<void> {
    const { source, isUsers } = session;
    const isNewFile = isUsers && source !== file;
    currentSession = session;
    if (isUsers) [usersSession, file] = [session, source];
    if (isNewFile) {
      storedFile = undefined;
      sessionStorage.removeItem(FILE_KEY);
    }
    writeSessions();
    if (!isNewFile) return;
    const text = await encodeFile(source as Blob);
    if (source !== file) return;
    sessionStorage.setItem(FILE_KEY, text);
    storedFile = source;
    writeSessions();
  }

  explorer.addEventListener("riata-session", ({ detail }) => {
    // After a failure `storedFile` differs from `file`, which the beforeunload listener reports.
    if (detail.source) storeSession(detail).catch(() => {});
  });
  addEventListener("beforeunload", (event) => {
    if (file !== storedFile) event.preventDefault();
  });
}
