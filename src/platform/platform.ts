// What differs between Node and a browser. `#platform/*` resolves to node/ or web/, by the `imports` of package.json.
import type { ByteSource } from '../io/text/source.ts';

export interface Channel {
  readonly post: (message: unknown) => void;
  readonly on: (listener: (message: unknown) => void) => void;
}

export interface WorkerScript {
  readonly path: string;
  readonly read: () => PromiseLike<Uint8Array>;
}

export interface WorkerHandle extends Channel {
  /** Nonzero cancels the running job. It is shared memory, since a busy thread reads no messages; a browser has none. */
  readonly cancelFlag?: Int32Array;
  readonly terminate: () => void;
}

export interface Disk {
  readonly getHomeDirectory: () => string;
  /** Resolves symbolic links. */
  readonly getRealPath: (path: string) => Promise<string>;
}

/** The extension host's side. */
export interface HostPlatform {
  /** Relative to `dist`. */
  readonly workerFileName: string;
  readonly startWorker: (script: WorkerScript, onFailure: (reason: string) => void) => WorkerHandle;
  /** Present where `file` URIs are local paths, which the worker can stream. */
  readonly disk?: Disk;
}

/** The worker's side. */
export interface WorkerPlatform extends Channel {
  readonly cancelFlag?: Int32Array;
  readonly createFileSource?: (path: string, size: number) => ByteSource;
}
