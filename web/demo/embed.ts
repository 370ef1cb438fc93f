// The iframe form: query parameters become the explorer's attributes.
import { RiataExplorer } from "riata/element";
import { getElement } from "./page.ts";

const explorer = getElement<RiataExplorer>("riata-explorer");
const knownNames = RiataExplorer.observedAttributes;
const parameters = [...new URLSearchParams(location.search)];
for (const [name, value] of parameters)
  if (knownNames.includes(name)) explorer.setAttribute(name, value);

// The canvas shows at the explorer's rounded corners, and follows the root's color scheme.
if (explorer.theme === "light" || explorer.theme === "dark")
  document.documentElement.style.colorScheme = explorer.theme;

const unknownNames = parameters.flatMap(([name]) => (knownNames.includes(name) ? [] : `"${name}"`));
if (unknownNames.length > 0) {
  const warning = getElement("#warning");
  warning.textContent = `Unknown parameters in this frame's address: ${unknownNames.join(", ")}. The parameters are ${knownNames.join(", ")}.`;
  warning.hidden = false;
}
