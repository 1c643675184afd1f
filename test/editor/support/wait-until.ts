const POLL_INTERVAL_MS = 50;

/** Retries `assertion` until it passes, and returns its result. After `timeoutMs`, throws its last error. */
export async function waitUntil<T>(assertion: () => T | Promise<T>, timeoutMs = 60_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      // The tests also run in a browser, which has no node:timers.
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    }
  }
}
