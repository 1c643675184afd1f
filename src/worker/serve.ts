import { createBirpc } from 'birpc';
import type { Progress } from '../common/progress.ts';
import { Refusal, serializeError } from '../common/refusal.ts';
import { createMemorySource, type ByteSource } from '../io/text/source.ts';
import type { WorkerPlatform } from '../platform/platform.ts';

/** What the worker may call in the extension host. */
export interface HostFunctions {
  reportProgress(fraction: number): void;
  readFile(uri: string): PromiseLike<Uint8Array>;
}

export interface FileLocation {
  readonly uri: string;
  readonly size: number;
  /** Present for a file that the worker can stream from disk. */
  readonly path?: string;
}

/** What jobs need from outside. */
export interface JobHost {
  /** Throws once the job is canceled. */
  readonly progress: Progress;
  readonly openFile: (file: FileLocation) => Promise<ByteSource>;
}

const PROGRESS_INTERVAL_MS = 100;

/** Serves the methods of `createJobs()` over the platform's channel. */
export function serveJobs(platform: WorkerPlatform, createJobs: (host: JobHost) => object): void {
  const { post, on, cancelFlag, createFileSource } = platform;
  let reportTime = 0;
  const jobs = createJobs({
    progress(fraction) {
      if (cancelFlag && Atomics.load(cancelFlag, 0) !== 0) throw new Error('The job was canceled.');
      if (performance.now() - reportTime < PROGRESS_INTERVAL_MS) return;
      reportTime = performance.now();
      void host.reportProgress.asEvent(fraction);
    },
    openFile: async ({ uri, size, path }) =>
      path && createFileSource ? createFileSource(path, size) : createMemorySource(await host.readFile(uri)),
  });
  const host = createBirpc<HostFunctions, object>(jobs, {
    post,
    on,
    timeout: -1,
    resolver:
      (_name, method) =>
      async (...parameters: unknown[]) => {
        // A job that ends at once reports no progress, so nothing flickers.
        reportTime = performance.now();
        try {
          return await method.apply(jobs, parameters);
        } catch (error) {
          // Structured cloning drops the fields of an Error.
          throw error instanceof Refusal ? serializeError(error) : error;
        }
      },
  });
}
