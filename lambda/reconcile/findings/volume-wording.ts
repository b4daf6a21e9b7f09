import { CAPACITY, MONTH_EDGE } from '../topics.ts';
import type { Problem, Wording } from './types.ts';

export function unloggedTraffic({ biller, money, calls, subject, dates }: Problem): Wording {
  return {
    summary: `${biller} counted ${calls} to ${subject} ${dates}, worth ${money}, that no log holds.`,
    nextStep:
      'Find what uses these keys (a script, a notebook, retries after timeouts) and add its logs. If nobody knows, rotate the keys.',
  };
}

export function missingUsage({ biller, calls, subject, dates, money }: Problem): Wording {
  return {
    summary: `The logs lack the usage of ${calls} to ${subject} ${dates}, as happens when a stream is cut short. ${biller} counted ${money} for them.`,
    nextStep: 'Ask for usage in streams, and read each stream to its end even when the user has left.',
  };
}

export function unbilledCalls({ biller, money, calls, subject, dates }: Problem): Wording {
  return {
    summary: `The logs hold ${calls} to ${subject} ${dates}, worth ${money}, that ${biller}'s exports do not show.`,
    nextStep:
      'Check whether they were answered from your own cache, logged twice without an id, or sent through another account whose export is missing.',
  };
}

export function timing(problem: Problem): Wording {
  const { topic, subject, dates, money, gross, amount, raisesBill, biller } = problem;
  const where = raisesBill
    ? "are on this month's bill but were logged in another month"
    : "were logged in this month but are on another month's bill";
  const outcome = amount === 0n ? 'cancel out' : `cancel out but for ${money}`;
  return {
    summary:
      topic === MONTH_EDGE
        ? `Calls to ${subject} worth ${money} ${where}.`
        : `${biller} counted calls to ${subject} a day earlier or later than the logs did, ${dates}. Differences of ${gross} ${outcome}.`,
    nextStep: 'Nothing to do: each call is billed once.',
    routine: true,
  };
}

export function cacheMismatch({ biller, subject, dates, money, raisesBill }: Problem): Wording {
  return {
    summary: `${biller} and the logs agree on the input to ${subject} ${dates}, but not on how much of it was cached. The bill is ${money} ${raisesBill ? 'higher' : 'lower'} for it.`,
    nextStep: `Check that the logs keep the cache read and write counts, also for streams. If they do, ask ${biller} about its count.`,
  };
}

export function reasoningDropped({ biller, subject, dates, money }: Problem): Wording {
  return {
    summary: `The logs leave out the reasoning tokens of ${subject} ${dates}. ${biller} counted the same input, and ${money} more of output.`,
    nextStep: "Log the response's whole usage object, with its reasoning or thoughts count.",
  };
}

export function nonTokenCharge({ biller, money, topic, place, dates, differences }: Problem): Wording {
  if (differences.every(({ isExpected }) => isExpected)) {
    const payers = topic === CAPACITY ? 'the calls that it served' : 'the teams that its lines name';
    return {
      summary: `${biller} charged ${money} for ${topic ?? 'something other than tokens'}${place} ${dates}.`,
      nextStep: `Nothing to do: it is charged to ${payers}.`,
      routine: true,
    };
  }
  return {
    summary: `${biller} charged ${money} for ${topic ?? 'something other than tokens'}${place} ${dates}, which no logged call accounts for.`,
    nextStep:
      'Confirm that the use is intended. Log whole responses, so that tool calls are charged to the teams that made them.',
  };
}
