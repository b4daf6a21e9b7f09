import { PLACE_READERS, type Scope } from '../difference.ts';
import type { Logged } from '../logs.ts';
import type { Metered } from '../metering/quantity.ts';
import { isTool, sizeOf } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { type Dimension, type Group, type Labels, match, type Sides } from './matcher.ts';
import type { Scoped } from './unlabelled.ts';

/** Logged lines, and what the provider metered for them. */
export type MatchGroup = Group<Logged, Metered>;

type By = Dimension<Logged, Metered>;

const SIDES: Sides<Logged, Metered> = {
  teamOf: ({ team }) => team,
  ourSize: ({ size }) => size,
  theirSize: sizeOf,
  theirMargin: ({ meter, margin }) => sizeOf({ meter, quantity: margin }),
};

export function matchCalls(
  logged: Logged[],
  metered: Metered[],
  { modelsBilledWith }: ProviderBill,
): MatchGroup[] {
  const always = (labels: Labels<Logged, Metered>, aliases: By['aliases']): By => ({
    labelsIn: () => labels,
    aliases,
  });
  const by = (labelOf: (record: Scoped) => unknown): By =>
    always({ ours: labelOf, theirs: labelOf }, 'never');
  const modelOf = ({ model }: Scope): string | undefined => modelsBilledWith.get(model) ?? model;
  const models: Labels<Logged, Metered> = {
    ours: ({ scope }) => modelOf(scope) ?? '',
    theirs: ({ scope, meter }) => modelOf(scope) ?? (isTool(meter) ? '' : undefined),
  };
  return match({ ours: logged, theirs: metered }, SIDES, [
    by(({ scope }) => scope.day),
    // Calls are matched by id where an export lists them, so an unbilled call never hides an unlogged one.
    by(({ scope }) => scope.loggedWith ?? ''),
    // A log may name a deployment where the bill names its model.
    always(models, 'if equal'),
    ...PLACE_READERS.map((placeOf) => by(({ scope }) => placeOf(scope))),
  ]);
}
