import { parentPort, workerData } from 'node:worker_threads';
import type { WorkerPlatform } from '../platform.ts';
import { createFileSource } from './read.ts';

export const platform: WorkerPlatform = {
  post: (message) => parentPort!.postMessage(message),
  on: (listener) => parentPort!.on('message', listener),
  cancelFlag: workerData as Int32Array,
  createFileSource,
};
