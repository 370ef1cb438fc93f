import { chromium } from "playwright-core";
import { afterAll, beforeAll, beforeEach } from "vitest";

/** Launches Chromium for the enclosing suite, which is skipped without it. Returns its getter. */
export function useChromium() {
  const executablePath = process.env.CHROME_BIN;
  let browser;
  beforeAll(async () => {
    if (executablePath) browser = await chromium.launch({ executablePath });
  });
  beforeEach(({ skip }) => skip(!executablePath, "needs CHROME_BIN"));
  afterAll(() => browser?.close());
  return () => browser;
}
