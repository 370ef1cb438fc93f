/** Returns an element that the page's own HTML contains. */
export function getElement<Target extends Element = HTMLElement>(selector: string): Target {
  const element = document.querySelector<Target>(selector);
  if (!element) throw new Error(`The page has no ${selector}.`);
  return element;
}
