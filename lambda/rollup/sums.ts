import { METERS, noQuantities, promptTokens } from '../../pricing/meters.ts';
import { providerOf } from '../../pricing/provider-records.ts';
import { inferProvider } from '../../pricing/providers.ts';
import { remembered } from '../../pricing/remembered.ts';
import type { LabelSet } from '../ledger/labels.ts';
import type { Call } from '../model/call.ts';
import { compositeKey } from '../model/collections.ts';
import { isSum } from '../model/sums.ts';
import { modelFamily } from './lookalikes.ts';
import type { Selection } from './selection.ts';

/** No model's long-context price begins below this. */
const SHORT_PROMPT_TOKENS = 100_000;
const MAX_PIECES = 100_000;

/** The labels that tell whether a sum covers a call. */
type Scope = Pick<Call, 'id' | 'conversation' | 'team' | 'model'>;

/** Where calls were logged one by one. */
export interface LoggedScopes {
  conversations: Set<string>;
  /**
   * Where a sum names no session, the events of its team and model stand for it. They have a request's id.
   * It also holds each session with the series of each of its models.
   */
  teamModels: Set<string>;
}

/** `calls` are records and what was merged from them, and `others` the remaining rows of a day and its neighbours. */
export function loggedScopes(
  calls: Call[],
  others: Selection[],
  isAsked: (conversation: string) => boolean = () => true,
): LoggedScopes {
  const logged: LoggedScopes = { conversations: new Set(), teamModels: new Set() };
  const note = ({ id, conversation, team, model }: Scope): void => {
    if (conversation !== undefined && isAsked(conversation)) {
      logged.conversations.add(conversation);
      logged.teamModels.add(inSession(conversation, seriesOf(model ?? '')));
    }
    if (id?.startsWith('req_')) logged.teamModels.add(compositeKey(team, model));
  };
  for (const call of calls) if (!isSum(call)) note(call);
  for (const { chunk, counts } of others) {
    const { id, span } = chunk.text;
    for (let row = 0; row < counts.length; row++) {
      if (!counts[row] || isSum({ span: span?.at(row) })) continue;
      const { team, model } = chunk.labelSets[chunk.labels[row] as number] as LabelSet;
      note({ id: id?.at(row), conversation: chunk.conversation?.at(row), team, model });
    }
  }
  return logged;
}

/**
 * A sum names the model that was asked for, and a transcript the one that answered, so only their series can be
 * compared. Empty for any other name, such as a gateway's alias or its stand-in, which may cover any series.
 */
const seriesOf = remembered((model: string): string => {
  const family = modelFamily(model);
  return providerOf(inferProvider(family) ?? '').modelSeries?.exec(family)?.[0] ?? '';
});

function inSession(conversation: string, series: string): string {
  return `session ${series} ${conversation}`;
}

/**
 * A record that sums a session's calls to a model counts only when none of them was logged by itself. A transcript
 * lacks the background calls, which go to a smaller model.
 */
export function settleSums<T extends Call>(calls: T[], { conversations, teamModels }: LoggedScopes): T[] {
  const isLogged = ({ conversation, team, model }: Scope): boolean => {
    if (conversation === undefined) return teamModels.has(compositeKey(team, model));
    const series = seriesOf(model ?? '');
    if (series === '') return conversations.has(conversation);
    return [series, ''].some((each) => teamModels.has(inSession(conversation, each)));
  };
  return calls
    .filter((call) => !isSum(call) || !isLogged(call))
    .map((call) => (isSum(call) ? inShortPrompts(call) : call));
}

/** A price is never chosen from a sum of calls, so a sum is priced in pieces of a short prompt's size. */
function inShortPrompts<T extends Call>(sum: T): T {
  const { quantities: whole } = sum;
  // Half the size leaves room for the rounding of each meter.
  const pieces = whole ? Math.min(MAX_PIECES, Math.ceil((2 * promptTokens(whole)) / SHORT_PROMPT_TOKENS)) : 0;
  if (!whole || pieces <= 2) return sum;
  const [first, ...legs] = Array.from({ length: pieces }, (_, piece) => {
    const quantities = noQuantities();
    for (const meter of METERS) quantities[meter] = Math.floor((whole[meter] + piece) / pieces);
    return { model: undefined, quantities };
  });
  return { ...sum, quantities: first?.quantities, legs };
}
