import { dayOf } from '../../lambda/model/calendar.ts';
import { type Listing, listingOf } from '../../pricing/tables/listing.ts';
import { CHECKED_ON, VERSION } from '../../pricing/tables/version.ts';
import { billerOf, loadConfig, type PricingOptions, timeOn } from '../pricing/options.ts';
import { historyLines, tableLines } from '../pricing/rate-tables.ts';
import { paragraphs, style, visibleText } from '../terminal.ts';

const MAX_SUGGESTIONS = 8;

/** The listed models that share the longest start with an unlisted one. */
function nearestModels(listing: Listing, id: string): string[] {
  const ids = listing.modelIds();
  for (let length = Math.min(id.length, 60); length >= 3; length--) {
    const near = ids.filter((known) => known.includes(id.slice(0, length)));
    if (near.length > 0) return near.slice(0, MAX_SUGGESTIONS);
  }
  return [];
}

/** `tieout prices MODEL`: the table in force on a day, and its history. */
export async function prices(model: string, options: PricingOptions & { account?: string }): Promise<number> {
  const config = await loadConfig(options.config);
  const timeMs = timeOn(options.on);
  const contracted = config.prices.find((entry) => [entry.model, ...(entry.aliases ?? [])].includes(model));
  const provider = billerOf(model, options, contracted?.provider);

  const listing = listingOf(provider, config, options.account);
  const id = listing.modelId(model);
  const periods = listing.history(model);
  if (!periods) {
    const near = nearestModels(listing, id);
    const hint = near.length > 0 ? ` It has ${near.join(', ')}.` : '';
    throw new Error(
      `${provider} has no price for ${id}.${hint} To add one, see \`prices\` in docs/pricing.md.`,
    );
  }

  const table = periods.findLast(({ startMs }) => startMs <= timeMs)?.table;
  const day = dayOf(timeMs);
  const sections = [
    [`${style.bold(visibleText(`${provider} ${id}`))} on ${day}, in dollars per million tokens`],
    table ? tableLines(table) : ['No price on this day.'],
    historyLines(periods),
    [
      ...Array.from(table?.sources ?? [], (source) => style.dim(`Source: ${visibleText(source)}`)),
      style.dim(`Tables ${VERSION}, checked on ${CHECKED_ON}`),
    ],
  ];
  console.log(paragraphs(sections));
  return 0;
}
