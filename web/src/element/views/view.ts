import type { Selection, Table } from "../../index.ts";
import type { Child } from "../dom.ts";
import type { Analysis } from "../state/analysis.ts";
import type { Snapshot } from "../state/stages.ts";

/** Connects the path's cursor to the element, in both directions. */
export interface CursorBinding {
  onMove(lambda: number): void;
  /** Set by a view that has a cursor. */
  moveTo?(lambda: number): void;
}

/**
 * What a view renders. Its event handlers must not use these results, which may be out of date by
 * then: they call `analysis`, which acts on the current state.
 */
export interface BaseContext extends Snapshot {
  analysis: Analysis;
  /** Opens data, a saved model or saved settings. */
  openFile(file: File): void;
}

export interface ViewContext extends BaseContext {
  table: Table;
  /** In pixels. */
  availableWidth: number;
  cursor: CursorBinding;
  /** Whether it is for the report, which has no controls to reveal more. */
  isPrinted?: boolean;
}

export interface FittedViewContext extends ViewContext {
  fit: Selection;
}

export type View = (context: FittedViewContext) => Child;

/** The minimum width, in pixels, of the two-column layout. explorer.css has the same number. */
export const WIDE_BREAKPOINT = 720;
export const COLUMN_SPACING = 32;

/** The width of one of two equal columns, which are stacked below WIDE_BREAKPOINT. */
export const getColumnWidth = (width: number): number =>
  width >= WIDE_BREAKPOINT ? Math.floor((width - COLUMN_SPACING) / 2) : width;
