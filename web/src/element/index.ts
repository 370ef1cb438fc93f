// Importing this defines <riata-explorer>, wherever there is a DOM.
import type { AttributeProperties } from "./attributes.ts";
import { type ExplorerEvents, RiataExplorer } from "./explorer.ts";
import type { Session } from "./state/session.ts";

export { type ExplorerEvents, RiataExplorer, type Session };

type ExplorerEventMap = { [Type in keyof ExplorerEvents]: CustomEvent<ExplorerEvents[Type]> };

/** The element's properties and event handlers in JSX. */
export type ExplorerProps = Partial<
  AttributeProperties &
    Pick<RiataExplorer, "data" | "lambda"> & { session: Session | undefined } & {
      [Type in keyof ExplorerEventMap as `on${Type}`]: (event: ExplorerEventMap[Type]) => void;
    }
>;

declare global {
  interface HTMLElementTagNameMap {
    "riata-explorer": RiataExplorer;
  }
  interface HTMLElementEventMap extends ExplorerEventMap {}
}

// This names none of React's types, so that it also compiles where they are not installed.
declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "riata-explorer": ExplorerProps & {
        key?: string | number | bigint | null;
        ref?: { current: RiataExplorer | null } | ((element: RiataExplorer | null) => void) | null;
        id?: string;
        className?: string;
        style?: object;
        hidden?: boolean;
      };
    }
  }
}

if (globalThis.customElements && !customElements.get("riata-explorer"))
  customElements.define("riata-explorer", RiataExplorer);
