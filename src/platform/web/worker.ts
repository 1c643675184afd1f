import type { WorkerPlatform } from '../platform.ts';

export const platform: WorkerPlatform = {
  post: (message) => postMessage(message),
  on: (listener) => addEventListener('message', ({ data }) => listener(data)),
};
