// The text of one cell, before its column has a type.

const MISSING_PATTERN =
  /^(|\.|\?|n\/?a|n\.a\.|<na>|nan|nat|null|\\n|#n\/a|#div\/0!|#value!|#num!|#null!|#ref!|#name\?)$/i;

/** Whether cleaned `text` is a standard missing value. "Na" is sodium. */
export function isMissingText(text: string): boolean {
  return text.length <= 7 && text !== "Na" && MISSING_PATTERN.test(text);
}

/** Removes outer whitespace, and outer quotes that the parser left, as in `="007"`. */
export function cleanText(text: string): string {
  const trimmed = text.trim();
  return trimmed.endsWith('"') ? trimmed.replace(/^=?"([^"]*)"$/, "$1").trim() : trimmed;
}

/** Converts full-width forms to ASCII, composes accents and collapses whitespace. */
export function normalizeText(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text;
  return text
    .replace(/[！-～]+/g, (fullWidth) => fullWidth.normalize("NFKC"))
    .normalize()
    .replace(/\s+/g, " ");
}

/** The key that all spellings of one level share. 1 and 1.0 share one; 1.1 and 1.10 do not. */
export function toLevelKey(level: string, isCaseSensitive = false): string {
  const key = normalizeText(level)
    .replace(/(\p{L})\.$/u, "$1")
    .replace(/^(-?\d+)[.,](00?|0{4,})$/, "$1");
  return isCaseSensitive ? key : key.toLowerCase();
}
