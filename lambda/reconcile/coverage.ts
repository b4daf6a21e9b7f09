import { providerOf } from '../../pricing/provider-records.ts';
import { remembered } from '../../pricing/remembered.ts';
import type { Coverage } from '../model/bill.ts';
import { addDays, type Day, dayOf } from '../model/calendar.ts';

/** `partial`: the provider was still filling in the day when its exports were taken, so more may come. */
export type Covered = 'none' | 'partial' | 'whole';

/** An undefined account, project or model stands for any. */
export interface Place {
  day: Day;
  account: string | undefined;
  project: string | undefined;
  model?: string | undefined;
}

/** What a set of exports covers. */
export function coverageOf(stretches: Coverage[]): (place: Place) => Covered {
  const all = stretches.map((stretch) => ({
    account: stretch.account,
    firstDay: stretch.firstDay,
    lastDay: stretch.lastDay,
    usageKind: stretch.usageKind,
    kindOf: usageKindOf(stretch.provider),
    projects: stretch.projects && new Set(stretch.projects),
    unsettledDay: firstUnsettledDay(stretch),
  }));
  return ({ day, account, project, model }) => {
    let coversDay = false;
    let coversLater = false;
    for (const stretch of all) {
      if (account !== undefined && stretch.account !== undefined && stretch.account !== account) continue;
      if (project !== undefined && stretch.projects?.has(project) === false) continue;
      if (stretch.usageKind && model && stretch.usageKind !== stretch.kindOf(model)) continue;
      coversDay ||= stretch.firstDay <= day && day <= stretch.lastDay;
      coversLater ||= day < stretch.unsettledDay;
      if (coversDay && coversLater) return 'whole';
    }
    return coversDay ? 'partial' : 'none';
  };
}

/** An export's last day may be cut short, and some providers go on filling in the days before it. */
function firstUnsettledDay({ provider, lastDay, asOfMs }: Coverage): Day {
  const takenOn = asOfMs !== undefined && dayOf(asOfMs) > lastDay ? dayOf(asOfMs) : lastDay;
  const stillFilling = addDays(takenOn, -(providerOf(provider).settleDays ?? 0));
  return stillFilling < lastDay ? stillFilling : lastDay;
}

/** Which of a provider's usage exports meters a model. */
const usageKindOf = remembered((provider) =>
  remembered((model) => providerOf(provider).usageKinds?.find(([pattern]) => pattern.test(model))?.[1]),
);
