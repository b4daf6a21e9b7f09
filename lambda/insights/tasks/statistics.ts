import { divide, formatUsd, sumOf, type Usd } from '../../../pricing/money.ts';
import { countOf } from '../../model/collections.ts';
import type { TaskGroup } from '../../model/insights.ts';
import { ratio } from '../figures.ts';
import { AT, OUTCOMES, type TaskColumns, WIDTH } from './task.ts';

/** In one pass, as a month may have a million tasks. */
export function statistics(tasks: TaskColumns): Omit<TaskGroup, 'team' | 'promptVersion'> {
  const { figures } = tasks;
  const sums = new Float64Array(WIDTH);
  const costs: Usd[] = [];
  const latenciesMs: number[] = [];
  let [successes, failures, pricedSuccesses] = [0, 0, 0];
  tasks.costs.forEach((cost, row) => {
    const start = row * WIDTH;
    for (let at = 0; at < WIDTH; at++) (sums[at] as number) += figures[start + at] as number;
    const calls = figures[start + AT.calls];
    const isSuccess = figures[start + AT.outcome] === OUTCOMES.success;
    if (isSuccess) successes++;
    if (figures[start + AT.outcome] === OUTCOMES.failure) failures++;
    if (figures[start + AT.timedCalls] === calls) latenciesMs.push(figures[start + AT.latencyMs] as number);
    // A task with no priced call is left out: as a zero it would make its version look cheap.
    if (figures[start + AT.unpricedCalls] === calls) return;
    costs.push(cost);
    if (isSuccess) pricedSuccesses++;
  });
  const all = (figure: keyof typeof AT): number => sums[AT[figure]] as number;
  return {
    tasks: tasks.ids.length,
    successes,
    failures,
    successRate: successes + failures > 0 ? ratio(successes, successes + failures) : undefined,
    attempts: all('calls'),
    meanAttempts: ratio(all('calls'), tasks.ids.length),
    unpricedCalls: all('unpricedCalls'),
    ...costFigures(
      costs,
      sumOf(costs, (cost) => cost),
      pricedSuccesses,
    ),
    ...latencyFigures(latenciesMs),
    reasoningShare: ratio(all('reasoningTokens'), all('outputTokens')),
    cacheShare: ratio(all('readTokens'), all('promptTokens')),
  };
}

function costFigures(costs: Usd[], total: Usd, successes: number): Partial<TaskGroup> {
  const p95 = percentile95(costs);
  if (p95 === undefined) return {};
  return {
    cost: formatUsd(total),
    costPerSuccess: successes > 0 ? formatUsd(divide(total, BigInt(successes))) : undefined,
    meanCost: formatUsd(divide(total, BigInt(costs.length))),
    p95Cost: formatUsd(p95),
  };
}

function latencyFigures(latenciesMs: number[]): Partial<TaskGroup> {
  const p95LatencyMs = percentile95(latenciesMs);
  if (p95LatencyMs === undefined) return {};
  return { meanLatencyMs: Math.round(countOf(latenciesMs, (ms) => ms) / latenciesMs.length), p95LatencyMs };
}

/** By nearest rank: the smallest value that 95% do not exceed. */
function percentile95<T extends number | bigint>(values: T[]): T | undefined {
  const sizes = new Float64Array(values.map(Number));
  const size = sizes.toSorted()[Math.ceil((sizes.length * 95) / 100) - 1];
  return size === undefined ? undefined : values[sizes.indexOf(size)];
}
