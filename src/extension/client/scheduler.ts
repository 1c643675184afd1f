/** Rejects a job that was canceled, or superseded by a newer one. It is no failure. */
export class AbortError extends Error {
  override readonly name = 'AbortError';
}

/** For `catch`. */
export function ignoreAbort(error: unknown): undefined {
  if (error instanceof AbortError) return undefined;
  throw error;
}

export interface JobOptions {
  /** A newer job with the same key supersedes this one. */
  readonly key: unknown;
  readonly signal?: AbortSignal;
  /** An urgent job runs first, and preempts a running job that is not urgent, which starts again afterwards. */
  readonly isUrgent?: boolean;
}

export interface JobContext {
  /** Aborted when the job should stop. */
  readonly signal: AbortSignal;
  /** Until this is called, a job with the same key waits for this one, since it needs the same work done. */
  readonly allowSupersession: () => void;
}

interface Entry extends JobOptions {
  readonly run: (context: JobContext) => Promise<unknown>;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

interface Running {
  readonly entry: Entry;
  readonly controller: AbortController;
  isSupersedable: boolean;
}

/** A superseded job may run this long, so that a stream of requests, as from a slider, still gets results. */
const GRACE_PERIOD_MS = 200;

/** Runs one job at a time. Of the jobs with one key, the newest wins. */
export class Scheduler {
  private readonly queue = new Map<unknown, Entry>();
  private running?: Running;
  private readonly gracePeriodMs: number;

  constructor(gracePeriodMs = GRACE_PERIOD_MS) {
    this.gracePeriodMs = gracePeriodMs;
  }

  get isIdle(): boolean {
    return !this.running;
  }

  schedule<T>(options: JobOptions, run: (context: JobContext) => Promise<T>): Promise<T> {
    const { key, signal } = options;
    if (signal?.aborted) return Promise.reject(new AbortError());
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const entry = { ...options, run, resolve, reject };
    const abort = (): void => {
      if (this.queue.get(key) === entry) this.queue.delete(key);
      if (this.running?.entry === entry) this.running.controller.abort();
      reject(new AbortError());
    };
    signal?.addEventListener('abort', abort);
    this.queue.get(key)?.reject(new AbortError());
    this.queue.set(key, entry);
    if (this.running) this.preemptIfNeeded();
    else void this.drainQueue();
    return promise.finally(() => signal?.removeEventListener('abort', abort)) as Promise<T>;
  }

  private async drainQueue(): Promise<void> {
    while (this.queue.size > 0) {
      const entry = this.queue.values().find(({ isUrgent }) => isUrgent) ?? this.queue.values().next().value!;
      this.queue.delete(entry.key);
      await this.runEntry(entry);
    }
    this.running = undefined;
  }

  private async runEntry(entry: Entry): Promise<void> {
    const running: Running = (this.running = { entry, controller: new AbortController(), isSupersedable: false });
    const { signal } = running.controller;
    let graceTimer: ReturnType<typeof setTimeout> | undefined;
    const allowSupersession = (): void => {
      graceTimer = setTimeout(() => {
        running.isSupersedable = true;
        this.preemptIfNeeded();
      }, this.gracePeriodMs);
    };
    try {
      entry.resolve(await entry.run({ signal, allowSupersession }));
    } catch (error) {
      if (!signal.aborted) entry.reject(error);
      else if (entry.signal?.aborted || this.queue.has(entry.key)) entry.reject(new AbortError());
      else this.queue.set(entry.key, entry);
    }
    clearTimeout(graceTimer);
  }

  private preemptIfNeeded(): void {
    const { entry, controller, isSupersedable } = this.running!;
    const isSuperseded = isSupersedable && this.queue.has(entry.key);
    const isPreempted = !entry.isUrgent && this.queue.values().some(({ isUrgent }) => isUrgent);
    if (isSuperseded || isPreempted) controller.abort();
  }
}
