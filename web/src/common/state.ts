/**
 * Gives `owner` the non-enumerable method `getState`, which returns `state`.
 *
 * Results hold their private state this way, because a Proxy, such as Vue's `ref()` creates, does not
 * forward `#private` members, and would wrap an ordinary property in proxies that cannot be cloned.
 */
export function attachState<State>(owner: object, state: State): void {
  Object.defineProperty(owner, "getState", { value: () => state, configurable: true });
}
