import { afterEach, expect, test, vi } from 'vitest';
import { byStage } from '../../lambda/aws/resources.ts';
import { settle } from '../../lambda/aws/settle.ts';

vi.mock('node:timers/promises', () => ({ setTimeout: async (ms) => vi.setSystemTime(Date.now() + ms) }));
afterEach(() => vi.useRealTimers());

/** How many seconds `settle` waits, given each queue's [taken, delayed, waiting] counts at each second. */
async function secondsWaited(countsAt) {
  vi.setSystemTime(0);
  async function send({ input }) {
    const [taken, delayed, waiting = 0] = countsAt(input.QueueUrl, Date.now() / 1000) ?? [0, 0];
    const counts = {
      ApproximateNumberOfMessagesNotVisible: taken,
      ApproximateNumberOfMessagesDelayed: delayed,
    };
    return { Attributes: { ApproximateNumberOfMessages: waiting, ...counts, DelaySeconds: 30 } };
  }
  await settle({ sqs: { send }, queues: byStage((stage) => stage), deadLetters: byStage(() => 'dead') });
  return Date.now() / 1000;
}

test('follows a file through each stage', async () => {
  const [ingested, rolledUp, reconciled] = [5, 40, 75];
  const waited = await secondsWaited((queue, second) => {
    if (queue === 'ingest' && second < ingested) return [1, 0];
    if (queue === 'rollup' && second >= ingested && second < rolledUp) return second < 35 ? [0, 1] : [1, 0];
    if (queue === 'reconcile' && second >= rolledUp && second < reconciled)
      return second < 70 ? [0, 1] : [1, 0];
  });
  expect(waited).toBeGreaterThanOrEqual(reconciled);
  expect(waited).toBeLessThan(reconciled + 5);
});

test('ends under steady traffic, when wake-ups are always being held back', async () => {
  expect(await secondsWaited((queue) => (queue === 'rollup' ? [0, 3] : undefined))).toBeLessThan(300);
});

test('ends under steady traffic, when a batch of files is always being gathered', async () => {
  const waited = await secondsWaited((queue) => (queue === 'ingest' ? [9, 0] : undefined));
  expect(waited).toBeGreaterThan(60);
  expect(waited).toBeLessThan(300);
});

test.each([
  ['ingest', [9, 0, 500]],
  ['solo', [1, 0]],
  ['rollup', [9, 0]],
])('gives up on a %s queue that never catches up', async (stage, counts) => {
  await expect(secondsWaited((queue) => (queue === stage ? counts : undefined))).rejects.toThrow(
    'still busy',
  );
});
