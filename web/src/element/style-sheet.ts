import styles from "./explorer.css?inline";

const sheets = new WeakMap<Document, CSSStyleSheet>();

/** A constructed style sheet can be adopted only in the document of its constructor's window. */
export function getStyleSheet(document: Document): CSSStyleSheet {
  let sheet = sheets.get(document);
  if (!sheet) {
    sheet = new (document.defaultView ?? globalThis).CSSStyleSheet();
    sheet.replaceSync(styles);
    sheets.set(document, sheet);
  }
  return sheet;
}
