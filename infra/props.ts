import type { Duration } from 'aws-cdk-lib';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';

export interface TieoutProps {
  /**
   * A bucket in the same region. tieout uses `inbox/`, `ledger/`, `reports/` and `stack.json` in it.
   * @default a new private, versioned bucket that outlives the stack
   */
  readonly bucket?: IBucket;
  /**
   * Encrypts the table and a new bucket. With an existing bucket, give the key that it uses.
   * @default the existing bucket's key if CDK knows it; otherwise keys that AWS holds
   */
  readonly encryptionKey?: IKey;
  /**
   * When uploaded files expire. The ledger keeps their counts, so no history is lost.
   * @default never
   */
  readonly retention?: Duration;
  /** Gets the alerts and alarms, once it has confirmed the subscription. */
  readonly email?: string;
  /**
   * Turns on a daily pull. The secret is JSON, such as `{"OPENAI_ADMIN_KEY": "…"}`.
   * @default nothing is pulled
   */
  readonly pullSecret?: ISecret;
  /**
   * Has AWS deliver this account's CUR 2.0 into the inbox, for Bedrock.
   * @default false
   */
  readonly curExport?: boolean;
  /**
   * Mails reports to finance, and statements to the teams that have an `email` in `tieout.yaml`.
   * @default no mail
   */
  readonly mail?: MailProps;
  /**
   * Posts the alerts and alarms to Slack too. The secret is an incoming webhook's URL.
   * @default nothing is posted
   */
  readonly slackSecret?: ISecret;
  /**
   * Megabytes for each function. Raise it for days of many millions of calls, or many thousands of teams.
   * @default 3008 to reconcile a month, and 2048 for the rest
   */
  readonly memorySize?: number;
  /**
   * How many jobs of a stage run at once; at least 2. `ingest` takes small files in batches, and `solo` large ones.
   * @default 2, 2, 3 and 2, which leave one of a new account's 10 for the other functions
   */
  readonly concurrency?: {
    readonly ingest?: number;
    readonly solo?: number;
    readonly rollup?: number;
    readonly reconcile?: number;
  };
  /**
   * How long a day, and then a month, waits for more files before it is recomputed; up to 15 minutes.
   * @default 30 seconds
   */
  readonly delay?: Duration;
}

export interface MailProps {
  /** A bare address that SES has verified in the stack's region, by itself or by its domain. */
  readonly sender: string;
  /** Each gets the report when a month is ready, and when it is closed. */
  readonly finance?: readonly string[];
  /**
   * The only domains that mail goes to, whatever `tieout.yaml` says. A subdomain needs its own entry.
   * @default the sender's
   */
  readonly domains?: readonly string[];
}
