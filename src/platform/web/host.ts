import type { HostPlatform } from '../platform.ts';

export const platform: HostPlatform = {
  workerFileName: 'web/worker.js',
  startWorker({ read }, onFailure) {
    // The extension's files have another origin than the extension host, so the worker starts from a Blob.
    const started = Promise.resolve(read()).then((bytes) => {
      const url = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>], { type: 'text/javascript' }));
      const worker = new Worker(url);
      worker.addEventListener('error', ({ message }) => onFailure(message));
      return { worker, url };
    });
    const whenStarted = (use: (value: Awaited<typeof started>) => void): void =>
      void started.then(use).catch((error: unknown) => onFailure(String(error)));
    return {
      post: (message) => whenStarted(({ worker }) => worker.postMessage(message)),
      on: (listener) => whenStarted(({ worker }) => worker.addEventListener('message', ({ data }) => listener(data))),
      terminate: () =>
        whenStarted(({ worker, url }) => {
          worker.terminate();
          URL.revokeObjectURL(url);
        }),
    };
  },
};
