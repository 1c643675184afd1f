import assert from 'node:assert/strict';
import { once } from 'node:events';
import { AbortError, Scheduler, type JobContext } from '../../../src/extension/client/scheduler.ts';

const NO_GRACE_PERIOD_MS = 0;
const LONG_GRACE_PERIOD_MS = 60_000;

async function runUntilAborted({ signal, allowSupersession }: JobContext): Promise<never> {
  allowSupersession();
  await once(signal, 'abort');
  throw new Error('canceled');
}

describe('Scheduler', () => {
  it('runs one job at a time, and only the newest queued job of each key', async () => {
    const [scheduler, first, names] = [new Scheduler(), Promise.withResolvers<void>(), [] as string[]];
    const schedule = (key: string, name: string) => scheduler.schedule({ key }, async () => names.push(name));
    void scheduler.schedule({ key: 'panel' }, () => first.promise);
    const superseded = schedule('panel', 'old panel');
    const others = [schedule('panel', 'new panel'), schedule('hover', 'hover')];
    await assert.rejects(superseded, AbortError);
    assert.deepEqual(names, []);
    first.resolve();
    await Promise.all(others);
    assert.deepEqual(names, ['new panel', 'hover']);
  });

  it('aborts a supersedable job after the grace period', async () => {
    const scheduler = new Scheduler(NO_GRACE_PERIOD_MS);
    const superseded = assert.rejects(scheduler.schedule({ key: 'panel' }, runUntilAborted), AbortError);
    assert.equal(await scheduler.schedule({ key: 'panel' }, async () => 2), 2);
    await superseded;
  });

  it('delivers the result of a superseded job that ends within the grace period', async () => {
    const [scheduler, first] = [new Scheduler(LONG_GRACE_PERIOD_MS), Promise.withResolvers<void>()];
    const older = scheduler.schedule({ key: 'panel' }, async ({ signal, allowSupersession }) => {
      allowSupersession();
      await first.promise;
      return signal.aborted;
    });
    const newer = scheduler.schedule({ key: 'panel' }, async () => 'newer');
    first.resolve();
    assert.deepEqual(await Promise.all([older, newer]), [false, 'newer']);
  });

  it('preempts a job for an urgent one, and restarts it afterwards', async () => {
    const [scheduler, events] = [new Scheduler(), [] as string[]];
    const report = scheduler.schedule({ key: 'panel' }, async (context) =>
      events.push('report') === 1 ? runUntilAborted(context) : 'done',
    );
    await scheduler.schedule({ key: 'command', isUrgent: true }, async () => events.push('command'));
    assert.equal(await report, 'done');
    assert.deepEqual(events, ['report', 'command', 'report']);
  });

  it('rejects a job as soon as its signal is aborted, whether it is running or queued', async () => {
    const [scheduler, controller] = [new Scheduler(LONG_GRACE_PERIOD_MS), new AbortController()];
    const { signal } = controller;
    const running = scheduler.schedule({ key: 'a', signal }, runUntilAborted);
    const queued = scheduler.schedule({ key: 'b', signal }, () => assert.fail('An aborted job ran.'));
    controller.abort();
    await Promise.all([assert.rejects(running, AbortError), assert.rejects(queued, AbortError)]);
    assert.equal(await scheduler.schedule({ key: 'c' }, async () => 3), 3);
  });

  it('does not let a job that is already aborted supersede a queued one', async () => {
    const [scheduler, first] = [new Scheduler(), Promise.withResolvers<void>()];
    void scheduler.schedule({ key: 'other' }, () => first.promise);
    const queued = scheduler.schedule({ key: 'panel' }, async () => 'queued');
    await assert.rejects(
      scheduler.schedule({ key: 'panel', signal: AbortSignal.abort() }, async () => 'late'),
      AbortError,
    );
    first.resolve();
    assert.equal(await queued, 'queued');
  });

  it('continues after a job that throws', async () => {
    const scheduler = new Scheduler();
    const failing = scheduler.schedule({ key: 'a' }, () => assert.fail('broken'));
    const next = scheduler.schedule({ key: 'b' }, async () => 2);
    await assert.rejects(failing, /broken/);
    assert.equal(await next, 2);
  });
});
