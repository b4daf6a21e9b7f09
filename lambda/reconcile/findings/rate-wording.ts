import { DOLLAR, usd } from '../../../pricing/money.ts';
import { percentOff, times } from '../rates/variance.ts';
import { INVOICE, QUANTITIES, STATED_DISCOUNT, UNCHARGED } from '../topics.ts';
import { discountSnippet, isForSomeProjects, isOvercharge, priceSnippet } from './snippets.ts';
import type { Problem, Wording } from './types.ts';
import { describeRates } from './words.ts';

function moreOrLess({ money, raisesBill }: Problem): string {
  return `${money} ${raisesBill ? 'more' : 'less'}`;
}

export function serviceTier(problem: Problem): Wording {
  const { topic, subject, dates, money, biller } = problem;
  if (problem.differences.every(({ isExpected }) => isExpected)) {
    return {
      summary: `Calls to ${subject} worth ${money} ran on provisioned capacity ${dates}, so their tokens are not billed.`,
      nextStep: 'Nothing to do: they share the cost of the capacity instead.',
      routine: true,
    };
  }
  if (topic === UNCHARGED) {
    return {
      summary: `Calls to ${subject} worth ${money} ran on committed capacity ${dates}, which ${biller}'s cost export leaves out.`,
      nextStep:
        "Add the invoice's total under `invoices` in tieout.yaml, so that the commitment is charged out.",
    };
  }
  return {
    summary: `Calls to ${subject} were ${topic} ${dates}, which cost ${moreOrLess(problem)}.`,
    nextStep: `Log the tier and region that the response reports, not those requested. If the logs already do, ask ${biller} why the bill differs.`,
  };
}

export function contextTier(problem: Problem): Wording {
  const { topic, subject, dates, biller } = problem;
  return {
    summary: `Calls to ${subject} were billed at ${topic}-context rates ${dates}, though their logged prompts are not that size. That cost ${moreOrLess(problem)}.`,
    nextStep: `Check that the logs count the whole prompt, cached tokens included, and that the model's threshold has not moved. If both hold, raise it with ${biller}.`,
  };
}

export function priceChange(problem: Problem): Wording {
  const { biller, subject, raisesBill, dates } = problem;
  const summary = `${biller} billed ${subject} at ${raisesBill ? 'higher' : 'lower'} rates than the price table ${dates}${describeRates(problem)}. That cost ${moreOrLess(problem)}.`;
  if (isOvercharge(problem))
    return { summary, nextStep: `This looks like an overcharge: send ${biller} the extract and ask.` };
  return {
    summary,
    nextStep: `Check the rates against ${biller}'s price list or your contract. If they are right, add them to tieout.yaml; if not, dispute the charge.`,
    snippet: priceSnippet(problem),
  };
}

/** The topic is the percentage off table prices, or `stated` for a row of the bill that names none. */
export function discount(problem: Problem): Wording {
  const { topic = '0', bill, account, from, biller, dates, money, raisesBill } = problem;
  if (topic === STATED_DISCOUNT) {
    return {
      summary: `${biller}'s bill ${raisesBill ? 'takes back' : 'states'} a discount of ${money} ${dates}.`,
      nextStep: 'Nothing to do, unless your contract gives more.',
      routine: true,
    };
  }
  const agreed = bill.contractRatio(from, account);
  const percent = percentOff(times(agreed, DOLLAR - usd(topic) / 100n));
  if (percent.startsWith('-')) {
    return {
      summary: `${biller} billed ${percent.slice(1)}% above list prices across its models ${dates}, which cost ${money} more.`,
      nextStep: `Check the contract for a surcharge, and give its rates under \`prices\` in tieout.yaml. If there is none, raise it with ${biller}.`,
    };
  }
  const instead = agreed === DOLLAR ? '' : `, not the ${percentOff(agreed)}% in tieout.yaml`;
  const summary = `${biller} took ${percent}% off list prices across its models ${dates}${instead}. That ${raisesBill ? `cost ${money} more` : `saved ${money}`}.`;
  if (raisesBill)
    return { summary, nextStep: `If tieout.yaml has your contract's percentage, raise it with ${biller}.` };
  if (isForSomeProjects(problem)) {
    return {
      summary,
      nextStep: `Other projects paid in full. If they are another account's, put each account's exports in an account=NAME/ folder; if not, raise it with ${biller}.`,
    };
  }
  return {
    summary,
    nextStep: `Check the percentage against your contract. If it is right, add it to tieout.yaml; if not, raise it with ${biller}.`,
    snippet: discountSnippet(problem, percent),
  };
}

export function unpricedModel(problem: Problem): Wording {
  const { biller, money, subject, dates } = problem;
  const snippet = priceSnippet(problem);
  return {
    summary: `${biller} billed ${money} for ${subject} ${dates}. The price tables have no rate for this use, so it is not in the logged total.`,
    nextStep: snippet
      ? `These rates are worked back from the bill. Check them against ${biller}'s price list, then add them to tieout.yaml.`
      : "Add the model's rates under `prices` in tieout.yaml. A cost export grouped by line item would show them.",
    snippet,
  };
}

export function credit({ biller, money, dates, raisesBill }: Problem): Wording {
  return {
    summary: `${biller} ${raisesBill ? 'took back' : 'granted'} ${money} of credits ${dates}.`,
    nextStep: 'Nothing to do, but expect a higher bill when the credits run out.',
    routine: true,
  };
}

export function tax({ biller, money, raisesBill }: Problem): Wording {
  return {
    summary: `${biller} ${raisesBill ? 'charged' : 'refunded'} ${money} of tax, which the teams share by their spend after credits.`,
    nextStep: 'Nothing to do.',
    routine: true,
  };
}

export function rounding({ biller, money, raisesBill }: Problem): Wording {
  return {
    summary: `${biller} rounds the amounts that it exports, which ${raisesBill ? 'adds' : 'takes off'} ${money} in all.`,
    nextStep: 'Nothing to do.',
    routine: true,
  };
}

export function unexplained(problem: Problem): Wording {
  const { topic, biller, subject, dates, account } = problem;
  const by = moreOrLess(problem);
  const billed = `${biller} billed ${by} for ${subject} ${dates}`;
  const byTopic: Record<string, Wording> = {
    [INVOICE]: {
      summary: `${biller}'s invoice${account ? ` for account ${account}` : ''} is ${by} than its exports account for. The teams share the difference by their spend.`,
      nextStep:
        'Look on the invoice for what exports leave out, such as committed capacity, credits or tax. If that explains it, accept this finding in tieout.yaml.',
    },
    [QUANTITIES]: {
      summary: `${biller} counted ${by} in tokens for ${subject} ${dates} than the logs hold, in a way that fits no known cause.`,
      nextStep: `Compare a few calls' logged usage with their responses. If the logs are right, ask ${biller} about its count.`,
    },
    unclassified: {
      summary: `${biller} billed ${by} ${dates} than the logs account for, on lines of a kind that tieout does not know.`,
      nextStep: 'The report lists their names. Say what each is under `skus` in tieout.yaml.',
    },
    'billed twice': {
      summary: `${billed} than its own usage figures come to, on rows that appear twice.`,
      nextStep: `Export the costs again. If the rows still repeat, send ${biller} the extract and ask for a credit.`,
    },
    'no usage': {
      summary: `${billed} than the logged calls cost at table prices.`,
      nextStep: 'Add a usage export for these days, which tells extra calls from other rates.',
    },
    'no line items': {
      summary: `${billed} than its own usage figures come to.`,
      nextStep: 'Export costs again, grouped by project and line item, to see what was charged for.',
    },
  };
  return (
    byTopic[topic ?? ''] ?? {
      summary: `${billed} than its own usage figures come to, and nothing shows why.`,
      nextStep: `Send ${biller} the evidence and ask: the bill may be wrong.`,
    }
  );
}
