const INITIAL_SLOT_COUNT = 8;

/** The 32-bit FNV-1a hash, with the high bits folded into the low ones that select a slot. */
function computeHash(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash ^ (hash >>> 15);
}

/**
 * Distinct strings, numbered from 1 in order of insertion. A hash table with linear probing: V8
 * limits a Map to 2^24 entries, and its lookups are several times slower for millions of keys.
 */
export class StringPool {
  readonly strings: string[] = [];
  /** Pairs of a hash and a code; the code of an empty slot is 0. At most half are used. */
  #slots = new Int32Array(2 * INITIAL_SLOT_COUNT);

  /** Returns the code of `text`, which is added if it is new. */
  intern(text: string): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const hash = computeHash(text);
    let i = (hash << 1) & mask;
    for (; slots[i + 1] !== 0; i = (i + 2) & mask)
      if (slots[i] === hash && this.strings[slots[i + 1] - 1] === text) return slots[i + 1];
    const code = this.strings.push(text);
    slots[i] = hash;
    slots[i + 1] = code;
    if (4 * code > slots.length) this.#grow();
    return code;
  }

  #grow(): void {
    const previous = this.#slots;
    const slots = new Int32Array(2 * previous.length);
    const mask = slots.length - 1;
    for (let from = 0; from < previous.length; from += 2) {
      if (previous[from + 1] === 0) continue;
      let i = (previous[from] << 1) & mask;
      while (slots[i + 1] !== 0) i = (i + 2) & mask;
      slots[i] = previous[from];
      slots[i + 1] = previous[from + 1];
    }
    this.#slots = slots;
  }
}
