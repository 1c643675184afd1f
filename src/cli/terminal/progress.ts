import { ignoreProgress, type Progress } from '../../common/progress.ts';

/** Work that ends sooner than this shows nothing. */
const INITIAL_DELAY_MS = 400;
const REDRAW_INTERVAL_MS = 80;
const BAR_CELLS = 24;
const ERASE_LINE = '\r\x1b[K';

export interface Terminal {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

/** Runs a job with a bar on a terminal, which is erased when the job ends. */
export async function withProgress<T>(
  label: string,
  job: (progress: Progress) => T | Promise<T>,
  terminal: Terminal = process.stderr,
  now: () => number = Date.now,
): Promise<T> {
  if (!terminal.isTTY || process.env.TERM === 'dumb') return job(ignoreProgress);
  let nextDrawTime = now() + INITIAL_DELAY_MS;
  let isShown = false;
  try {
    return await job((fraction) => {
      if (now() < nextDrawTime) return;
      nextDrawTime = now() + REDRAW_INTERVAL_MS;
      isShown = true;
      const bar = '█'.repeat(Math.round(fraction * BAR_CELLS)).padEnd(BAR_CELLS, '░');
      terminal.write(`${ERASE_LINE}${label} ${bar} ${Math.floor(100 * fraction)}% `);
    });
  } finally {
    if (isShown) terminal.write(ERASE_LINE);
  }
}
