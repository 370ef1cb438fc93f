export const INTERCEPT_NAME = "(intercept)";

/** `className` is undefined unless the model is multinomial. */
export function formatClassTermName(className: string | undefined, term: string): string {
  return className === undefined ? term : `${className}: ${term}`;
}
