import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AttributeValue,
  BatchGetItemCommand,
  BatchWriteItemCommand,
  type DynamoDBClient,
  PutItemCommand,
  QueryCommand,
  type WriteRequest,
} from '@aws-sdk/client-dynamodb';
import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import pMap from 'p-map';
import { PARALLEL } from '../stages/store/objects.ts';
import { chunk } from './chunk.ts';
import { AwsFailure, unless } from './failures.ts';

export interface Table {
  dynamodb: DynamoDBClient;
  table: string;
}

export interface Key {
  pk: string;
  sk: string;
}

export type Item = Key & Record<string, unknown>;
type Attributes = Record<string, AttributeValue>;

/** Stored with each item as `version`. */
const ITEM_VERSION = 1;
const KEYS_PER_GET = 100;
const ITEMS_PER_WRITE = 25;
const MAX_ROUNDS = 10;
const FIRST_PAUSE_MS = 20;

/** Strongly consistent. Keys that have no item are left out. */
export async function getItems({ dynamodb, table }: Table, keys: Key[]): Promise<Item[]> {
  const items: Item[] = [];
  await inBatches(keys.map(keyAttributes), KEYS_PER_GET, async (Keys) => {
    const RequestItems = { [table]: { Keys, ConsistentRead: true } };
    const response = await dynamodb.send(new BatchGetItemCommand({ RequestItems }));
    items.push(...(response.Responses?.[table] ?? []).map(toItem));
    return response.UnprocessedKeys?.[table]?.Keys;
  });
  return items;
}

/** Every item under one partition key, strongly consistent. */
export function queryItems(table: Table, pk: string): Promise<Item[]> {
  return queryEach(table, pk, (item) => item);
}

/** The same, keeping only what `read` makes of each. */
export async function queryEach<T>(
  { dynamodb, table }: Table,
  pk: string,
  read: (item: Item) => T,
): Promise<T[]> {
  const items: T[] = [];
  let ExclusiveStartKey: Attributes | undefined;
  do {
    const request = new QueryCommand({
      TableName: table,
      KeyConditionExpression: 'pk = :pk',
      ExpressionAttributeValues: { ':pk': { S: pk } },
      ConsistentRead: true,
      ExclusiveStartKey,
    });
    const page = await dynamodb.send(request);
    for (const attributes of page.Items ?? []) items.push(read(toItem(attributes)));
    ExclusiveStartKey = page.LastEvaluatedKey;
  } while (ExclusiveStartKey);
  return items;
}

export function putItems(table: Table, items: Item[]): Promise<void> {
  const requests = items.map((item) => ({ PutRequest: { Item: toAttributes(item) } }));
  return writeAll(table, requests);
}

export function deleteItems(table: Table, keys: Key[]): Promise<void> {
  const requests = keys.map((key) => ({ DeleteRequest: { Key: keyAttributes(key) } }));
  return writeAll(table, requests);
}

/** Stores the item if the revision before it (none, for revision 1) is in place, and says whether it was. */
export async function putRevision(
  { dynamodb, table }: Table,
  item: Item,
  revision: number,
): Promise<boolean> {
  const writer = randomUUID();
  const follows = revision === 1 ? 'attribute_not_exists(pk)' : 'revision = :previous';
  // The SDK repeats a write whose response was lost, and the repeat must not lose to the original.
  const isRepeat = 'writer = :writer';
  const request = new PutItemCommand({
    TableName: table,
    Item: toAttributes({ ...item, revision, writer }),
    ConditionExpression: `${follows} OR ${isRepeat}`,
    ExpressionAttributeValues: marshall({
      ':writer': writer,
      ...(revision > 1 && { ':previous': revision - 1 }),
    }),
  });
  return (await unless('ConditionalCheckFailedException', dynamodb.send(request))) !== undefined;
}

function writeAll({ dynamodb, table }: Table, requests: WriteRequest[]): Promise<void> {
  return inBatches(requests, ITEMS_PER_WRITE, async (batch) => {
    const response = await dynamodb.send(new BatchWriteItemCommand({ RequestItems: { [table]: batch } }));
    return response.UnprocessedItems?.[table];
  });
}

/** `send` returns the part of its batch that DynamoDB left unprocessed, which is sent again. */
async function inBatches<T>(
  requests: T[],
  size: number,
  send: (batch: T[]) => Promise<T[] | undefined>,
): Promise<void> {
  async function complete(batch: T[], round: number): Promise<void> {
    const unprocessed = await send(batch);
    if (!unprocessed?.length) return;
    if (round === MAX_ROUNDS) throw new AwsFailure(`DynamoDB left ${unprocessed.length} items unprocessed`);
    if (round > 0) await sleep(Math.random() * FIRST_PAUSE_MS * 2 ** round);
    return complete(unprocessed, round + 1);
  }
  // No batch may still be under way when the job fails, or it could land after the next job's.
  await pMap(chunk(requests, size), (batch) => complete(batch, 0), { ...PARALLEL, stopOnError: false }).catch(
    ({ errors }: AggregateError) => Promise.reject(errors[0]),
  );
}

function keyAttributes({ pk, sk }: Key): Attributes {
  return marshall({ pk, sk });
}

function toAttributes(item: Item): Attributes {
  return marshall({ ...item, version: ITEM_VERSION }, { removeUndefinedValues: true });
}

function toItem(attributes: Attributes): Item {
  return unmarshall(attributes) as Item;
}
