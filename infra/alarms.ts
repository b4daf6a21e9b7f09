import { Duration } from 'aws-cdk-lib';
import {
  Alarm,
  type AlarmProps,
  ComparisonOperator,
  MathExpression,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import { byStage, type Stage } from '../lambda/aws/resources.ts';
import type { Handler } from './handler.ts';
import type { StageQueue } from './stage-queue.ts';

const LAG = Duration.minutes(30);
const LOOP_HOURS = 3;

export function alarmOnQueue(stageQueue: StageQueue, topic: ITopic): void {
  const { queue, deadLetters } = stageQueue;
  alarm(stageQueue, 'DeadLettersAlarm', topic, {
    metric: deadLetters.metricApproximateNumberOfMessagesVisible(),
    alarmDescription:
      'Jobs have failed for good, so reports may be out of date. Fix the cause, then run tieout redrive.',
  });
  alarm(stageQueue, 'LagAlarm', topic, {
    metric: queue.metricApproximateAgeOfOldestMessage(),
    threshold: LAG.toSeconds(),
    alarmDescription: `A job has waited more than ${LAG.toHumanString()}. See the function's log.`,
  });
}

/** Stands in for Lambda's loop detection, which is off. All work starts from a file or a deploy, and soon ends. */
export function alarmOnLoop(scope: Construct, queues: Record<Stage, StageQueue>, topic: ITopic): void {
  alarm(scope, 'LoopAlarm', topic, {
    metric: new MathExpression({
      expression: 'IF(FILL(ingest, 0) == 0, FILL(solo, 0) + FILL(rollup, 0) + FILL(reconcile, 0), 0)',
      usingMetrics: byStage((stage) => queues[stage].queue.metricNumberOfMessagesSent()),
      period: Duration.hours(1),
    }),
    evaluationPeriods: LOOP_HOURS,
    alarmDescription: `The stages have woken each other for ${LOOP_HOURS} hours with no new file. See the runbook.`,
  });
}

/** For a function with no queue to hold its failures. */
export function alarmOnErrors(handler: Handler, topic: ITopic): void {
  alarm(handler, 'ErrorsAlarm', topic, {
    metric: handler.function.metricErrors(),
    alarmDescription: 'The function failed. See its log.',
  });
}

type Limit = Partial<AlarmProps> & Pick<AlarmProps, 'metric'>;

/** Goes off when the metric is above the threshold: by default, above zero for one period. */
function alarm(scope: Construct, id: string, topic: ITopic, props: Limit): void {
  new Alarm(scope, id, {
    threshold: 0,
    evaluationPeriods: 1,
    comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
    treatMissingData: TreatMissingData.NOT_BREACHING,
    ...props,
  }).addAlarmAction(new SnsAction(topic));
}
