export type Priority = "high" | "low";

/** A counting semaphore. Waiters are served by priority, and then first in, first out. */
export class Semaphore {
  readonly #queues: Record<Priority, Set<() => void>> = { high: new Set(), low: new Set() };
  #permitCount: number;

  constructor(permitCount: number) {
    this.#permitCount = permitCount;
  }

  get hasHighPriorityWaiter(): boolean {
    return this.#queues.high.size > 0;
  }

  /** Resolves with a permit. If `signal` aborts first, leaves the queue and rejects with its reason. */
  async acquire(signal: AbortSignal, priority: Priority): Promise<void> {
    signal.throwIfAborted();
    if (this.#permitCount > 0) {
      this.#permitCount--;
      return;
    }
    const queue = this.#queues[priority];
    return new Promise((resolve, reject) => {
      const onAbort = (): void => {
        queue.delete(grantPermit);
        reject(signal.reason);
      };
      const grantPermit = (): void => {
        queue.delete(grantPermit);
        signal.removeEventListener("abort", onAbort);
        resolve();
      };
      signal.addEventListener("abort", onAbort, { once: true });
      queue.add(grantPermit);
    });
  }

  release(): void {
    const [grantPermit] = this.hasHighPriorityWaiter ? this.#queues.high : this.#queues.low;
    if (grantPermit) grantPermit();
    else this.#permitCount++;
  }
}
