import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { HostPlatform } from '../platform.ts';

export const platform: HostPlatform = {
  workerFileName: 'worker.cjs',
  startWorker({ path }, onFailure) {
    const cancelFlag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const worker = new Worker(path, { workerData: cancelFlag });
    worker.on('error', (error: Error) => onFailure(error.message));
    worker.on('exit', (code) => onFailure(`exit code ${code}`));
    return {
      cancelFlag,
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      terminate: () => void worker.terminate(),
    };
  },
  disk: { getHomeDirectory: homedir, getRealPath: (path) => realpath(path) },
};
