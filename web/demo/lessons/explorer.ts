// The explorer of a lesson that has one.
import "riata/element";
import type { RiataExplorer } from "riata/element";
import { getElement } from "../page.ts";

export const explorer = getElement<RiataExplorer>("riata-explorer");
