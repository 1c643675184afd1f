import { platform } from '#platform/host';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { Progress } from '../../common/progress.ts';
import { deserializeError, type SerializedError } from '../../common/refusal.ts';
import type { WorkerHandle, WorkerScript } from '../../platform/platform.ts';
import type { Jobs } from '../../worker/jobs.ts';
import type { HostFunctions } from '../../worker/serve.ts';
import { AbortError } from './scheduler.ts';

export type RemoteJobs = BirpcReturn<Jobs, HostFunctions>;

export interface ConnectionOptions extends Pick<HostFunctions, 'readFile'> {
  readonly script: WorkerScript;
  /** How long a canceled job may continue before its worker is terminated, which discards every table. */
  readonly cancelTimeoutMs?: number;
}

const CANCEL_TIMEOUT_MS = 5000;
/** Without shared memory, termination is the only way to cancel. */
const UNSHARED_CANCEL_TIMEOUT_MS = 500;

/** One worker, from its start to its termination, after which every call is rejected. */
export class WorkerConnection {
  readonly jobs: RemoteJobs;
  private readonly worker: WorkerHandle;
  private readonly cancelTimeoutMs: number;
  private progress?: Progress;

  constructor({ script, readFile, cancelTimeoutMs }: ConnectionOptions) {
    this.worker = platform.startWorker(script, (reason) =>
      this.close(new Error(`MinRisk's worker stopped (${reason}). Try again.`)),
    );
    const { post, on, cancelFlag } = this.worker;
    this.cancelTimeoutMs = cancelTimeoutMs ?? (cancelFlag ? CANCEL_TIMEOUT_MS : UNSHARED_CANCEL_TIMEOUT_MS);
    this.jobs = createBirpc<Jobs, HostFunctions>(
      { readFile, reportProgress: (fraction) => this.progress?.(fraction) },
      {
        post,
        on,
        timeout: -1,
        onRequest: (request, send) =>
          send(request).catch((error: Error | SerializedError) => {
            throw 'blame' in error ? deserializeError(error) : error;
          }),
      },
    );
  }

  get isClosed(): boolean {
    return this.jobs.$closed;
  }

  /** Runs `job`, whose calls report to `progress` and fail once `signal` is aborted. */
  async run<T>(job: (jobs: RemoteJobs) => Promise<T>, signal?: AbortSignal, progress?: Progress): Promise<T> {
    let terminationTimer: ReturnType<typeof setTimeout> | undefined;
    const cancel = (): void => {
      this.setCancelFlag(1);
      terminationTimer = setTimeout(() => this.close(), this.cancelTimeoutMs);
    };
    this.setCancelFlag(0);
    this.progress = progress;
    signal?.addEventListener('abort', cancel);
    try {
      return await job(this.jobs);
    } finally {
      signal?.removeEventListener('abort', cancel);
      clearTimeout(terminationTimer);
      this.progress = undefined;
    }
  }

  close(reason: Error = new AbortError()): void {
    if (this.isClosed) return;
    this.jobs.$close(reason);
    this.worker.terminate();
  }

  private setCancelFlag(value: number): void {
    if (this.worker.cancelFlag) Atomics.store(this.worker.cancelFlag, 0, value);
  }
}
