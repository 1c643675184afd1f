import assert from 'node:assert/strict';
import { join } from 'node:path';
import { AbortError } from '../../../src/extension/client/scheduler.ts';
import { WorkerConnection } from '../../../src/extension/client/worker-connection.ts';

describe('WorkerConnection', () => {
  let connection: WorkerConnection;
  afterEach(() => connection.close());

  function connect(cancelTimeoutMs = 60_000, fileName = 'faulty-worker.ts') {
    const script = { path: join(import.meta.dirname, 'fixtures', fileName), read: () => assert.fail() };
    connection = new WorkerConnection({ script, readFile: () => assert.fail(), cancelTimeoutMs });
  }

  /** Cancels the job at its first progress report. */
  function callJob(method: string) {
    const controller = new AbortController();
    return connection.run(
      (jobs) => jobs.$callRaw({ method, args: [] }),
      controller.signal,
      () => controller.abort(),
    );
  }

  it('rejects with the code and the message of a refusal', async () => {
    connect();
    await assert.rejects(callJob('refuse'), { name: 'Refusal', code: 'no-numbers', message: 'No numbers were found.' });
  });

  it('stops a canceled job at its next progress report, and keeps the worker', async () => {
    connect();
    const threadId = await callJob('getThreadId');
    await assert.rejects(callJob('runUntilCanceled'), /canceled/);
    assert.equal(await callJob('getThreadId'), threadId);
  });

  it('terminates the worker when a job ignores its cancellation', async () => {
    connect(1);
    await assert.rejects(callJob('ignoreCancellation'), AbortError);
    assert.ok(connection.isClosed);
  });

  it('rejects the running job with the exit code when the worker exits', async () => {
    connect();
    await assert.rejects(callJob('exit'), /worker stopped \(exit code 7\)/);
    assert.ok(connection.isClosed);
  });

  it('rejects the first job when the worker cannot start', async () => {
    connect(60_000, 'missing.js');
    await assert.rejects(callJob('getThreadId'), /worker stopped/);
  });
});
