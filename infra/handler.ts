import { join } from 'node:path';
import { Duration, RemovalPolicy, Stack, Validations } from 'aws-cdk-lib';
import { type PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import {
  Architecture,
  Code,
  Function as LambdaFunction,
  RecursiveLoop,
  Runtime,
} from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import {
  DELIVERY_HANDLERS,
  type HandlerName,
  RESOURCES_VARIABLE,
  type Resources,
  timeoutSeconds,
} from '../lambda/aws/resources.ts';

export interface HandlerProps {
  readonly resources: Resources;
  readonly permissions: PolicyStatement[];
  readonly memorySize: number;
}

/** The same place from this file and from its build in `dist/`. */
const BUNDLE = join(import.meta.dirname, '../dist/handlers');

/** One export of the handlers' bundles, with its own role and log group. */
export class Handler extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, name: HandlerName, { resources, permissions, memorySize }: HandlerProps) {
    super(scope, name);
    const logGroup = new LogGroup(this, 'Logs', {
      retention: RetentionDays.THREE_MONTHS,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(role);
    for (const statement of permissions) role.addToPolicy(statement);
    Validations.of(role).acknowledge({
      id: 'AwsSolutions-IAM5',
      reason:
        "Wildcards stand for the objects in one folder, a secret's suffix, or the identities of one sender.",
    });

    this.function = new LambdaFunction(this, 'Function', {
      description: `tieout ${name}`,
      code: Code.fromAsset(BUNDLE),
      handler: `${DELIVERY_HANDLERS.some((each) => each === name) ? 'delivery' : 'index'}.${name}`,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize,
      timeout: Duration.seconds(timeoutSeconds(name)),
      // Busy days wake each other, as do a huge file's ranges, and Lambda would cut such a chain at 16.
      recursiveLoop: name in resources.queues ? RecursiveLoop.ALLOW : undefined,
      role,
      logGroup,
      environment: {
        [RESOURCES_VARIABLE]: Stack.of(this).toJsonString(resources),
        POWERTOOLS_SERVICE_NAME: Stack.of(this).stackName,
      },
    });
    Validations.of(this.function).acknowledge({
      id: 'AwsSolutions-L1',
      reason: 'Node.js 24 is the runtime that the handlers are tested on, and is supported until April 2028.',
    });
  }
}
