import { METERS } from '../../../pricing/meters.ts';
import { oneByOne } from '../claims.ts';
import { isTool } from '../priced-quantity.ts';
import { UNCHARGED, UNSETTLED } from '../topics.ts';
import { cacheAmidOthers, cacheMismatch } from './cache.ts';
import { missingUsage } from './missing-usage.ts';
import { reasoningAmidOthers, reasoningDropped, reasoningOfSomeCalls } from './reasoning.ts';
import { inAnotherZone, inFlightAtMidnight, onAnotherInvoice } from './timing.ts';
import { leftOf, signsOf, type VolumeRule, type VolumeVariance } from './variance.ts';

const TOOLS = METERS.filter(isTool);

/** Searches and other tools beyond those logged. */
const toolUse: VolumeRule = (variances) =>
  variances.flatMap((of) =>
    TOOLS.filter((tool) => of.left[tool] > 0).map((tool) => ({
      of,
      cause: 'non_token_charge',
      topic: tool.replace('_', ' '),
      proven: true,
      quantities: leftOf(of, (meter) => meter === tool),
    })),
  );

function onlyLacks({ left }: VolumeVariance): boolean {
  return METERS.every((meter) => left[meter] <= 0);
}

/** Calls that provisioned capacity served are paid for by the hour, and the bill counts no tokens for them. */
const onCapacity: VolumeRule = oneByOne(
  (variance, { bill }) =>
    onlyLacks(variance) &&
    variance.comparison.shortfall.every((each) => bill.mayBeOnCapacity(each)) && {
      cause: 'service_tier',
      topic: UNCHARGED,
      proven: false,
      quantities: variance.left,
    },
);

/** The provider is still filling in an export's last hours, so a shortfall there is no fault yet. */
const stillFillingIn: VolumeRule = oneByOne((variance) => {
  const { comparison, left } = variance;
  // A group that spans midnight may lack calls only on its settled day.
  const mayBePending = comparison.group.ours.some(
    ({ coverage, scope }) =>
      coverage !== 'whole' && comparison.shortfall.some((each) => each.scope.day === scope.day),
  );
  const isShort = Object.values(signsOf(variance)).includes(-1) || TOOLS.some((tool) => left[tool] < 0);
  return mayBePending && isShort && { cause: 'pending', topic: UNSETTLED, proven: false, quantities: left };
});

/** Whether whole calls were added (1) or lost (-1). The request count shows it, or else input and output both do. */
function differsByCalls(variance: VolumeVariance, sign: number): boolean {
  const { extraCalls } = variance;
  const { input, output } = signsOf(variance);
  if (extraCalls) return Math.sign(extraCalls) === sign && (input === sign || output === sign);
  if (sign > 0 && variance.callsWithUsage === 0) return input > 0 || output > 0;
  return extraCalls === undefined && input === sign && output === sign;
}

const unloggedTraffic: VolumeRule = (variances) => {
  // Logged calls that the provider lacks elsewhere that day could be these, under another label.
  const doubtful = new Set(
    variances.filter((each) => differsByCalls(each, -1)).map(({ scope }) => scope.day),
  );
  return variances
    .filter((each) => differsByCalls(each, 1))
    .map((of) => {
      const isCounted = of.extraCalls !== undefined || of.comparison.group.ours.length === 0;
      const proven = isCounted && (of.scope.loggedWith !== undefined || !doubtful.has(of.scope.day));
      return { of, cause: 'unlogged_traffic', proven, calls: of.extraCalls, quantities: of.left };
    });
};

const unbilledCalls: VolumeRule = oneByOne((variance, { bill }) => {
  if (!differsByCalls(variance, -1)) return undefined;
  const calls = variance.extraCalls && -variance.extraCalls;
  // Calls that name no project or key of this bill may be another account's, or filtered out of its export.
  const isFiltered = bill.coverage.some(({ mayBeFiltered }) => mayBeFiltered?.includes('apiKey'));
  const areThisBills = variance.comparison.group.ours.every(
    ({ scope }) => scope.apiKey ?? (scope.project && !isFiltered),
  );
  return {
    cause: 'unbilled_calls',
    proven: calls !== undefined && areThisBills,
    calls,
    quantities: variance.left,
  };
});

/** Counts worked back from an amount that fit no cause give way to the logs, and the amount goes to the rate rules. */
const notTokens: VolumeRule = oneByOne((variance) => ({
  cause: 'as_logged',
  proven: false,
  quantities: leftOf(
    variance,
    (meter) => variance.margin[meter] > 0 && !variance.claims.some((each) => each.quantities[meter]),
  ),
}));

/** Each rule claims from what the earlier ones left, so the most specific come first. */
export const VOLUME_RULES: Record<string, VolumeRule> = {
  toolUse,
  onAnotherInvoice,
  inAnotherZone,
  inFlightAtMidnight,
  onCapacity,
  stillFillingIn,
  reasoningAmidOthers,
  reasoningOfSomeCalls,
  reasoningDropped,
  cacheAmidOthers,
  cacheMismatch,
  missingUsage,
  unloggedTraffic,
  unbilledCalls,
  notTokens,
};
