import type { Meter, Quantities } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import type { Day, Month } from './calendar.ts';
import type { Period, Zone } from './periods.ts';

/** Where a line of an export falls. A dimension is undefined when the export does not give it. */
export interface LineScope {
  /** The line of the file on which the row starts. */
  line: number;
  /** In the export's `zone`. */
  day: Day;
  /** Set when one row spans several days. */
  lastDay?: Day;
  /** Set when the row spans something other than whole days, such as an hour. */
  period?: Period;
  /** Set when the line states its invoice month, which then decides the report that it is in. */
  invoiceMonth?: Month;
  /** A project or workspace: its id, or its name where the export has no id. */
  project?: string;
  projectName?: string;
  /** A key's id, or its name where the export has no id. */
  apiKey?: string;
  apiKeyName?: string;
  /** A spelling that `PriceBook.modelId` resolves. */
  model?: string;
  /** In the words of `Usage.serviceTier`. */
  serviceTier?: string;
  region?: string;
  band?: 'short' | 'long';
  /** The response id, in exports that list single calls. */
  callId?: string;
  /** Tells apart rows that differ only in what no other field keeps, such as a user or a resource. */
  rowId?: string;
  /** A hash of the row's labels, which another extract of the same row may have left out. */
  labelsId?: string;
  /** For a sum of rows, the lowest hashes of their ids, in order. They show whether two sums share a row. */
  rowSample?: string[];
}

/** What the provider metered. Exports do not tell reasoning from other output: both are `output`. */
export interface UsageLine extends LineScope {
  requests?: number;
  /** Set where a router used the caller's own key at the host, which bills the tokens. */
  isOwnKey?: boolean;
  quantities: Quantities;
}

/** What the provider billed. */
export interface CostLine extends LineScope {
  /**
   * `usage`: for tokens, whether one meter's or a whole day's. `non_token`: search, storage, code
   * execution or capacity. A `credit` keeps the scope of the line that it was granted on.
   */
  kind: 'usage' | 'non_token' | 'credit' | 'tax' | 'unclassified';
  description?: string;
  meter?: Meter;
  /** In the meter's own units: tokens, not thousands of them. */
  quantity?: number;
  /** Set on an unclassified line whose `quantity` is in the bill's own units, of a size that it does not give. */
  inUnknownUnits?: boolean;
  /** Other models that the same SKU bills. */
  sharedWith?: string[];
  /** The deployment or inference profile, which calls may name in place of a model. */
  resource?: string;
  /** The team that pays, where an invoice line names one. */
  team?: string;
  /** The IAM role or user that made the calls. */
  principal?: string;
  /** Cost tags or labels, under the export's own keys. */
  tags?: Record<string, string>;
  /** Set where a marketplace's code is all that names the product. */
  productCode?: string;
  /** Set on a discount row that net costs would repeat. */
  unlessNetCosts?: boolean;
  /** Set on a `credit` that the bill states as a discount. */
  isDiscount?: boolean;
  /** Set while the amounts are in this currency, and await a rate from `tieout.yaml`. Never so in a `Bill`. */
  currency?: string;
  amount: Usd;
  /** Before discounts, where the export says. */
  listAmount?: Usd;
  /** The most that the export's rounding can have moved `amount`: half a cent for a row in cents. */
  precision: Usd;
}

/** Net spend in a file's own currency. */
export interface Spend {
  account?: string;
  invoiceMonth?: Month;
  project?: string;
  /** Undefined for what is not LLM spend. */
  provider?: string;
  amount: Usd;
}

/** What one file, or one page in it, says about one account. Plain data: the ledger stores it as JSON. */
export interface ProviderExport {
  format: string;
  provider: string;
  /** As the file states it. */
  account?: string;
  /** From an `account=NAME/` folder in the path. */
  folderAccount?: string;
  zone: Zone;
  /** Idle days included, but not those after the last data: they may have lain in the future. */
  firstDay: Day;
  lastDay: Day;
  usage: UsageLine[];
  costs: CostLine[];
  /** Lines that count only if some export has their `productCode` among its `llmProducts`. */
  undecided?: CostLine[];
  llmProducts?: string[];
  /** True when its amounts are after the discounts that the bill also lists as rows. */
  hasNetCosts?: boolean;
  /** On a file's first export: its taxes on a whole account or project, in full, and the spend that shares them. */
  accountTaxes?: { account?: string; tax: CostLine }[];
  spend?: Spend[];
  /** Set when it meters one kind of usage only, such as `embeddings`. */
  usageKind?: string;
  /** True when `project` is a name, which cannot be compared with another export's id. */
  projectsByName?: boolean;
  /**
   * How it joins other exports of its format into one delivery. By default it stands alone.
   * - `pages` follow each other in time; `ranked_pages` and `chunks` each hold any part of the rows.
   * - `extracts` come from a table that only grows, so a row that two of them hold counts once.
   * - `additions` add to whatever else there is.
   */
  combines?: 'pages' | 'ranked_pages' | 'chunks' | 'extracts' | 'additions';
  /** A hash of a table's column names, which all chunks of one delivery share. */
  layout?: string;
  /** True when it spreads a commitment's price over its days, as no invoice does. */
  isAmortized?: boolean;
  /** Set for a list of what ids are called, which has no lines and no days. */
  names?: { id: string; name: string }[];
  /** True for a page that says another follows. */
  hasMore?: boolean;
  /** When the provider last refreshed the data. */
  refreshedMs?: number;
  /** All the hours or days (buckets) that it reports, idle ones included. By default, its days. */
  span?: Period;
  /** Days within `span` that it has no row or bucket for. They were idle, or were cut out. */
  unlistedDays?: Day[];
  /** The last bucket with data. By default, its last day. */
  lastBucket?: Period;
}

export interface ExportFile {
  path: string;
  contentHash: string;
  exports: ProviderExport[];
  /** Rises as files come. It means something only beside `bookedThrough`. */
  arrival?: number | undefined;
  /**
   * Set for a file that a closed month booked, and that has been deleted since. A file with a higher
   * `arrival` may be the same bill rearranged or restated, and then takes its place.
   */
  bookedThrough?: number | undefined;
}
