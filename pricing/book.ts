import { providerOf } from './provider-records.ts';
import { providerId, serviceTierOf } from './providers.ts';
import { remembered } from './remembered.ts';
import { type Timetable, timetableOf, unpricedTimetable } from './tables/cards.ts';
import type { Contract } from './tables/entry.ts';
import { accountKey, listingOf } from './tables/listing.ts';
import { withoutRoute } from './tables/names.ts';
import { CHECKED_ON, VERSION } from './tables/version.ts';
import type { PriceBook, PriceKey } from './types.ts';

const NO_MODEL = unpricedTimetable('the call names no model');

/** Where a call was served, as it says or as its model's name does. */
export function placeOf({ provider, model = '', region }: PriceKey): string | undefined {
  const stated = region?.toLowerCase() || undefined;
  return providerOf(provider).regionOfCall?.(stated, withoutRoute(provider, model)) ?? stated;
}

/** A call's region as bills give it. Keep it beside `modelId`, which drops a region in the model's name. */
export function regionOf(key: PriceKey): string | undefined {
  const place = placeOf(key);
  const { billedRegion } = providerOf(key.provider);
  return billedRegion && place !== undefined ? billedRegion(place) : place;
}

/** The built-in tables with a contract's rates on top. A biller's tables are compiled on first use. */
export function priceBook(contract: Partial<Contract> = {}): PriceBook {
  function compileBiller(provider: string, account?: string) {
    const listing = listingOf(provider, contract, account);
    const modelId = remembered(listing.modelId);
    const history = remembered((model: string) => listing.history(model) ?? null);

    function compile(name: string, serviceTier: string, place: string): Timetable {
      const model = modelId(name);
      const periods = history(model);
      if (!periods) return unpricedTimetable(`${provider} has no price for ${model}`);
      const region = placeOf({ provider, model: name, region: place });
      return timetableOf(periods, { provider, model, serviceTier, region });
    }

    const timetables = remembered((name: string) =>
      remembered((tier: string) => remembered((place: string) => compile(name, tier, place))),
    );
    return { modelId, timetables };
  }

  const billers = remembered((provider) => {
    const { discounts = [], prices = [] } = contract;
    const rules = [...discounts, ...prices].filter((rule) => providerId(rule.provider) === provider);
    const withRules = new Set(rules.map((rule) => accountKey(rule.account)));
    const forAll = compileBiller(provider);
    const forOwn = remembered((account) => compileBiller(provider, account));
    const forAccount = remembered((account) =>
      withRules.has(accountKey(account)) ? forOwn(account) : forAll,
    );
    return { forAll, forAccount };
  });

  function billerOf(provider: string, account: string | undefined) {
    const { forAll, forAccount } = billers(providerId(provider));
    return account ? forAccount(account) : forAll;
  }

  function timetableAt({ provider, model, serviceTier = '', region = '', account }: PriceKey): Timetable {
    return model
      ? billerOf(provider, account).timetables(model)(serviceTierOf(serviceTier))(region)
      : NO_MODEL;
  }

  const { prices_checked_on: updatedOn = CHECKED_ON } = contract;
  return {
    version: VERSION,
    checkedOn: [CHECKED_ON, updatedOn].sort()[1] as string,
    modelId: (provider, name, account) => billerOf(provider, account).modelId(name),
    schedule: (key) => timetableAt(key).pick,
    periods: (key, fromMs, toMs) =>
      timetableAt(key)
        .periods.filter(
          (period, index, all) => period.fromMs < toMs && (all[index + 1]?.fromMs ?? Infinity) > fromMs,
        )
        .map((period) => ({ ...period, fromMs: Math.max(fromMs, period.fromMs) })),
  };
}
