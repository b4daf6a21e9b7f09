import { parseArgs } from 'node:util';
import { killAtWrite, playSchedule } from './schedule.ts';

const { values } = parseArgs({
  options: { from: { type: 'string', default: '1' }, count: { type: 'string', default: '1000' } },
});
const seeds = Array.from({ length: Number(values.count) }, (_, index) => Number(values.from) + index);
let failures = 0;

function fail(what: string, error: Error): true {
  failures++;
  console.error(`${what}: ${error.message.slice(0, 1500)}\n`);
  return true;
}

let longestChain = 0;
for (const seed of seeds) {
  try {
    longestChain = Math.max(longestChain, (await playSchedule(seed)).longestChain);
  } catch (error) {
    fail(`Seed ${seed}`, error as Error);
  }
}
console.log(`Played ${seeds.length} schedules. The longest chain had ${longestChain} invocations.`);

for (const inShards of values.from === '1' ? [false, true] : []) {
  let nth = 1;
  while (
    (await killAtWrite(nth, { inShards }).catch((error) => fail(`Write ${nth}`, error))) &&
    failures < 20
  )
    nth++;
  console.log(`Killed a handler at each of ${nth - 1} writes${inShards ? ', with days in shards' : ''}.`);
}

console.log(`${failures} failed.`);
process.exitCode = Number(failures > 0);
