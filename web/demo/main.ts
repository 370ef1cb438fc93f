// The front page: the explorer and its examples.
import "riata/element";
import type { RiataExplorer, Session } from "riata/element";
import { EXAMPLES, type Example } from "./examples.ts";
import { getElement } from "./page.ts";
import { loadSessions, storeSessions } from "./session-store.ts";

const explorer = getElement<RiataExplorer>("riata-explorer");
const EXAMPLE_PARAMETER = "example";
const EXAMPLE_ATTRIBUTES = new Set(EXAMPLES.flatMap(({ attributes }) => Object.keys(attributes)));

const getExampleId = ({ file }: Example): string => file.replace(".csv", "");

const findExample = ({ name, isUsers }: Session): Example | undefined =>
  EXAMPLES.find(({ file }) => !isUsers && file === name);

/** The latest session of the user's own file. */
let usersSession: Session | undefined;

/** An example has its own address. The bare address has the user's file, or else the first example. */
function findAddressedExample(): Example | undefined {
  const id = new URLSearchParams(location.search).get(EXAMPLE_PARAMETER);
  const named = EXAMPLES.find((example) => getExampleId(example) === id);
  return named ?? (usersSession ? undefined : EXAMPLES[0]);
}

/** The example's URL, or its file in the offline page, which contains the data. */
function getExampleSource(name: string): File | string {
  const text = document.getElementById(name)?.textContent;
  return text ? new File([text], name) : name;
}

function showExample({ file, attributes }: Example): void {
  for (const name of EXAMPLE_ATTRIBUTES) explorer.removeAttribute(name);
  for (const [name, value] of Object.entries(attributes)) explorer.setAttribute(name, value);
  const source = getExampleSource(file);
  if (source instanceof File) explorer.data = source;
  else explorer.setAttribute("src", source);
}

const buttons = EXAMPLES.map((example) => {
  const button = document.createElement("button");
  button.textContent = example.title;
  button.addEventListener("click", () => showExample(example));
  return button;
});
getElement("#examples").append(...buttons);

function describeExample(example: Example | undefined): void {
  for (const [i, button] of buttons.entries()) button.ariaPressed = String(EXAMPLES[i] === example);
  getElement("#credit").textContent = example ? `${example.about} Data: ${example.credit}` : "";
  getElement("#columns").hidden = !example;
  const items = Object.entries(example?.columns ?? {}).map(([name, meaning]) => {
    const [item, term] = [document.createElement("li"), document.createElement("b")];
    term.textContent = name;
    item.append(term, ` ${meaning}`);
    return item;
  });
  getElement("#columns ul").replaceChildren(...items);
}

function updateAddress(example: Example | undefined): void {
  if (example === findAddressedExample()) return;
  const address = new URL(location.href);
  address.hash = "";
  if (example) address.searchParams.set(EXAMPLE_PARAMETER, getExampleId(example));
  else address.searchParams.delete(EXAMPLE_PARAMETER);
  history.pushState(null, "", address);
}

function showAddressedData(): void {
  const { session } = explorer;
  const example = findAddressedExample();
  if (example && example !== findExample(session)) showExample(example);
  else if (!example && !session.isUsers) explorer.session = usersSession;
}

const snippet = document.querySelector("#snippet");
if (snippet) {
  const siteUrl = new URL(".", location.href);
  snippet.textContent = snippet.textContent.replaceAll("./", siteUrl.href);
}

const sessions = await loadSessions(getExampleSource);
usersSession = sessions.findLast(({ isUsers }) => isUsers);
storeSessions(explorer, sessions);
explorer.addEventListener("riata-session", ({ detail }) => {
  if (detail.isUsers) usersSession = detail;
  const example = findExample(detail);
  describeExample(example);
  if (example || detail.isUsers) updateAddress(example);
});
addEventListener("popstate", showAddressedData);
for (const session of sessions) {
  explorer.session = session;
  // The element applies a session in a microtask, and the next one moves it to the undo history.
  await Promise.resolve();
}
showAddressedData();
