import { DeleteMessageBatchCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import type { Deployment } from './clients.ts';
import { enqueue, jobsIn, MESSAGES_PER_BATCH, type QueuedJob } from './queues.ts';
import { STAGES } from './resources.ts';

/**
 * Sends each dead letter's jobs back to their queue. A letter is deleted only after that.
 * Messages that neither S3 nor tieout sent are discarded.
 */
export async function redrive(deployment: Deployment): Promise<{ jobs: number; discarded: number }> {
  const { sqs, deadLetters } = deployment;
  const redriven = { jobs: 0, discarded: 0 };
  for (const QueueUrl of STAGES.map((stage) => deadLetters[stage])) {
    // Without a wait, SQS asks only some of its servers, and may wrongly answer that there is nothing.
    const request = { QueueUrl, MaxNumberOfMessages: MESSAGES_PER_BATCH, WaitTimeSeconds: 1 };
    for (;;) {
      const { Messages = [] } = await sqs.send(new ReceiveMessageCommand(request));
      if (Messages.length === 0) break;
      const letters = Messages.map(({ Body = '' }) => readLetter(Body));
      const jobs = letters.flatMap((letter) => letter ?? []);
      await enqueue(deployment, jobs);
      const Entries = Messages.map(({ ReceiptHandle }, index) => ({ Id: String(index), ReceiptHandle }));
      await sqs.send(new DeleteMessageBatchCommand({ QueueUrl, Entries }));
      redriven.jobs += jobs.length;
      redriven.discarded += letters.filter((letter) => !letter).length;
    }
  }
  return redriven;
}

function readLetter(body: string): QueuedJob[] | undefined {
  try {
    return jobsIn(body);
  } catch {
    return undefined;
  }
}
