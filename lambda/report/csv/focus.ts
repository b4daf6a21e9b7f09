import { abs, CENT, formatCents, type Usd, usd } from '../../../pricing/money.ts';
import { rememberedFor } from '../../../pricing/remembered.ts';
import { addMonths, firstDayOf, type Month } from '../../model/calendar.ts';
import type { DimensionTables } from '../../model/dimensions.ts';
import { apportion } from '../../model/payers.ts';
import type { TeamReport } from '../../model/reconciliation.ts';
import type { Report, StatementLine } from '../../model/report.ts';
import { lineName, providerName, sourceName } from '../../model/wording.ts';
import { invoicerOf } from '../../reconcile/accounts.ts';
import { splitByTags } from './dimensions.ts';
import { type Columns, csvOf } from './write.ts';

interface Charge {
  line: StatementLine;
  team: TeamReport;
  tags: Record<string, string>;
  cost: Usd;
  listCost: Usd;
}

const CATEGORIES: Record<StatementLine['kind'], string> = {
  direct: 'Usage',
  unlogged: 'Usage',
  shared: 'Usage',
  pending: 'Usage',
  rate_difference: 'Adjustment',
  adjustment: 'Adjustment',
  credit: 'Credit',
  tax: 'Tax',
};

/** Fills FOCUS's non-null provider columns for a line that has no single provider. */
const NO_PROVIDER = 'tieout';

/** Every line of every statement, in the mandatory columns of FOCUS 1.2 and a few more. */
export function focusCsv({ month, teams }: Report, dimensions: DimensionTables | undefined): string {
  const charges = teams.flatMap((team) =>
    team.statement.flatMap((line): Charge[] => {
      const amount = usd(line.amount);
      const parts = dimensions ? splitByTags(dimensions, team.team, line) : [{ tags: {}, amount }];
      const belowList = line.list === undefined ? 0n : (usd(line.list) - amount) / CENT;
      return apportion(belowList, parts, (part) => abs(part.amount) || 1n).map(([part, cents]) => ({
        line,
        team,
        tags: part.tags,
        cost: part.amount,
        listCost: part.amount + cents * CENT,
      }));
    }),
  );
  return csvOf(charges, focusColumns(month), { formatAmount: formatCents, bom: false });
}

function focusColumns(month: Month): Columns<Charge> {
  const period = periodOf(month);
  // A correction is billed in this period for usage in the month that it corrects.
  const chargePeriod = ({ line: { origin } }: Charge): typeof period => (origin ? periodOf(origin) : period);
  const describe = rememberedFor((line: StatementLine) =>
    [lineName(line), sourceName(line), line.note].filter(Boolean).join(': '),
  );
  const cost = (charge: Charge): Usd => charge.cost;
  const biller = (charge: Charge): string => providerName(charge.line.provider ?? NO_PROVIDER);
  const isUsage = (charge: Charge): boolean => CATEGORIES[charge.line.kind] === 'Usage';
  return {
    BilledCost: cost,
    // Where no file names the account, the provider has only one.
    BillingAccountId: (charge) => charge.line.account ?? charge.line.provider ?? NO_PROVIDER,
    BillingAccountName: (charge) => charge.line.account ?? biller(charge),
    BillingCurrency: () => 'USD',
    BillingPeriodEnd: () => period.end,
    BillingPeriodStart: () => period.start,
    ChargeCategory: (charge) => CATEGORIES[charge.line.kind],
    ChargeClass: (charge) => (charge.line.kind === 'adjustment' ? 'Correction' : undefined),
    ChargeDescription: ({ line }) => describe(line),
    ChargeFrequency: (charge) => (isUsage(charge) ? 'Usage-Based' : 'One-Time'),
    ChargePeriodEnd: (charge) => chargePeriod(charge).end,
    ChargePeriodStart: (charge) => chargePeriod(charge).start,
    ContractedCost: cost,
    EffectiveCost: cost,
    InvoiceIssuerName: (charge) => providerName(invoicerOf(charge.line.provider ?? NO_PROVIDER)),
    ListCost: (charge) => charge.listCost,
    // Usage must have a quantity, and a statement line is one allocation of many meters' cost.
    PricingQuantity: (charge) => (isUsage(charge) ? 1 : undefined),
    PricingUnit: (charge) => (isUsage(charge) ? 'Allocations' : undefined),
    ProviderName: biller,
    PublisherName: biller,
    ServiceCategory: () => 'AI and Machine Learning',
    ServiceName: biller,
    ServiceSubcategory: () => 'Generative AI',
    Tags: ({ team, tags, line: { unit = team } }) =>
      JSON.stringify({ ...tags, team: team.team, cost_center: unit.costCenter, parent: unit.parent }),
    x_CostCenter: ({ team, line: { unit = team } }) => unit.costCenter,
    x_LineKind: (charge) => charge.line.kind,
    x_Model: (charge) => charge.line.model,
    x_Team: ({ team }) => team.team,
    x_Parent: ({ team, line: { unit = team } }) => unit.parent,
  };
}

/** FOCUS periods include their start and leave out their end. */
function periodOf(month: Month): { start: string; end: string } {
  return { start: `${firstDayOf(month)}T00:00:00Z`, end: `${firstDayOf(addMonths(month, 1))}T00:00:00Z` };
}
