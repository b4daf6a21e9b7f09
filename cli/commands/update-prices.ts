import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import { withSnippets, withValue } from '../../lambda/config/edit.ts';
import { checkConfig } from '../../lambda/config/load.ts';
import type { Config } from '../../lambda/config/schema.ts';
import { type Day, dayOf } from '../../lambda/model/calendar.ts';
import { priceBook } from '../../pricing/book.ts';
import { providerId } from '../../pricing/providers.ts';
import type { PriceEntry } from '../../pricing/tables/entry.ts';
import { compare } from '../pricing/catalogs/compare.ts';
import type { Catalog } from '../pricing/catalogs/formats.ts';
import { type Row, section } from '../pricing/catalogs/lines.ts';
import { openCatalog } from '../pricing/catalogs/open.ts';
import { listPricesFrom } from '../pricing/catalogs/update.ts';
import { paragraphs, plural, visibleText } from '../terminal.ts';

interface UpdatePricesOptions {
  config?: string;
  provider?: string[];
  from?: Day;
  write?: boolean;
}

function quotesOf({ quotes, source }: Catalog, names: string[] | undefined): Catalog['quotes'] {
  const providers = names?.map(providerId);
  const absent = providers?.find((id) => !quotes.some(({ provider }) => provider === id));
  if (absent !== undefined) throw new Error(`${source} has no prices of ${absent}`);
  return quotes.filter(({ provider }) => providers?.includes(provider) ?? true);
}

/** The text with the entries added, a line each. The rest keeps its comments, and its meaning. */
function withListPrices(text: string, entries: PriceEntry[], checkedOn: Day | undefined): string {
  const lines = entries.map(
    (entry) =>
      `  - ${stringify(entry, { collectionStyle: 'flow', lineWidth: 0, aliasDuplicateObjects: false })}`,
  );
  const withPrices = withSnippets(text, lines.length > 0 ? [`prices:\n${lines.join('')}`] : []);
  const merged = checkedOn ? withValue(withPrices, 'prices_checked_on', checkedOn) : withPrices;
  const privateRates = ({ prices }: Config) => prices.filter((entry) => !entry.list_price);
  if (!isDeepStrictEqual(privateRates(checkConfig(merged)), privateRates(checkConfig(text))))
    throw new Error('the new entries would change your private rates, so nothing was written');
  return merged;
}

/** `tieout update-prices CATALOG`: what a catalog would change, and with `--write` the same in `tieout.yaml`. */
export async function updatePrices(path: string, options: UpdatePricesOptions): Promise<number> {
  const { config: configPath, write } = options;
  if (write && configPath === undefined) throw new Error('--write needs --config, the tieout.yaml to add to');
  const text =
    configPath !== undefined && (existsSync(configPath) || !write) ? readFileSync(configPath, 'utf8') : '';
  const config = checkConfig(text);
  const catalog = openCatalog(path);
  const quotes = quotesOf(catalog, options.provider);

  const { checkedOn } = priceBook(config);
  const catalogDay = catalog.day ?? options.from ?? dayOf(Date.now());
  const day = options.from ?? catalogDay;
  const onlyMissing = options.from === undefined && day < checkedOn;
  const { entries, changes } = listPricesFrom(quotes, {
    source: catalog.source,
    day,
    prices: config.prices,
    onlyMissing,
  });

  const updated = priceBook({ prices: [...config.prices.filter((entry) => entry.list_price), ...entries] });
  const whyNot = onlyMissing
    ? `the catalog is older than the tables, of ${checkedOn}; --from takes it all the same`
    : 'the tables have one price for this name and another';
  const left = quotes.flatMap((quote): Row[] => {
    const comparison = compare(updated, quote, day);
    return 'card' in comparison
      ? [{ quote, card: comparison.card, reason: comparison.reason ?? whyNot }]
      : [];
  });
  const rows = changes.map(({ quote, before }) => ({ quote, card: before }));
  console.log(
    paragraphs([
      [
        visibleText(
          `${catalog.source} has ${plural(quotes.length, 'model')}. Rates are in dollars per million tokens.`,
        ),
      ],
      section(
        'New',
        rows.filter(({ card }) => !card),
      ),
      section(
        `Changed from ${day}`,
        rows.filter(({ card }) => card),
      ),
      section('Not taken', left),
    ]),
  );

  // Some providers' prices say nothing of the others'.
  const newCheck = options.provider === undefined && catalogDay > checkedOn ? catalogDay : undefined;
  if (entries.length === 0 && !newCheck) {
    console.log('\nThere is nothing to add.');
  } else if (write && configPath !== undefined) {
    writeFileSync(configPath, withListPrices(text, entries, newCheck));
    console.log(
      `\nWrote ${plural(entries.length, 'list price')} to ${visibleText(configPath)}. The next run uses them.`,
    );
  } else {
    console.log('\nNothing was written. Add --write to keep this in the tieout.yaml that --config names.');
  }
  return 0;
}
