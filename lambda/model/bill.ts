import type { Usd } from '../../pricing/money.ts';
import type { Day } from './calendar.ts';
import type { CostLine, ProviderExport, UsageLine } from './provider-export.ts';

/** The export that a line came from. */
export interface Origin {
  provider: string;
  /** Undefined when none of the provider's exports names an account. */
  account: string | undefined;
  zone: ProviderExport['zone'];
  path: string;
}

export type MeteredLine = UsageLine & Origin;
export type BilledLine = CostLine &
  Origin & {
    /** Set on a typed fee, and on a day's or month's part of a longer line. */
    isFixed?: boolean;
    /** Set only on the latter. */
    isSpread?: boolean;
  };

/** Days on which an export would have shown spend, had there been any. Ranges may overlap. */
export interface Coverage {
  provider: string;
  account: string | undefined;
  kind: 'usage' | 'cost';
  zone: ProviderExport['zone'];
  firstDay: Day;
  /** May be partial, unless another range goes past it. */
  lastDay: Day;
  /** Set when lines typed from an invoice are all the bill there is. */
  isTyped?: boolean;
  /** Set when the export is evidently filtered to these projects. */
  projects?: string[];
  /** What it may be filtered by: it lists a single value, or lacks one that another export has. */
  mayBeFiltered?: ('project' | 'apiKey' | 'model')[];
  /** The export was taken no earlier than this: its refresh stamp, or the start of its last bucket. */
  asOfMs?: number;
  /**
   * Set when the export meters one kind of usage only, as OpenAI's usage exports do: `completions`,
   * `embeddings`, `moderations`, `images`, `audio_speeches`, `audio_transcriptions`,
   * `web_search_calls`, `file_search_calls`. It says nothing of calls of another kind.
   */
  usageKind?: string;
}

/** An account that has a provider's cost export, in the month or beside it. */
export interface BilledAccount {
  provider: string;
  account: string | undefined;
  /** Set for one of several accounts that no file names, which their project ids tell apart. */
  projects?: string[];
  /** For usage, before credits and tax. */
  billedLastMonth: Usd;
  /** The last day that its cost exports cover. */
  lastDay: Day;
  /** The last day that the provider had finished filling in when they were taken. */
  settledThrough: Day;
}

/** On these days, the file `by` counts instead of the file `path`. */
export interface Superseded {
  path: string;
  by: string;
  from: Day;
  to: Day;
}

/** Two exports that disagree, where nothing shows which is right. `path` is the one that counts. */
export interface Conflict {
  path: string;
  total: Usd;
  otherPath: string;
  otherTotal: Usd;
}

export interface AccountAlias {
  provider: string;
  alias: string;
  account: string;
}

/** What the providers metered and billed. Where exports overlap, only one of them counts. */
export interface Bill {
  /** For every day in the files, not only the month's. */
  usage: MeteredLine[];
  costs: BilledLine[];
  coverage: Coverage[];
  accounts: BilledAccount[];
  /** Folder names that stand for an account that the files call otherwise. Logs may use either. */
  accountAliases: AccountAlias[];
  /** What the providers call the ids of projects, workspaces and keys. */
  names: { provider: string; id: string; name: string }[];
  /** These three concern the month only. A conflict or a gap leaves it incomplete. */
  superseded: Superseded[];
  conflicts: Conflict[];
  /** Sentences on what a delivery lacks, and on usage exports that disagree. */
  gaps: string[];
  /** Sentences on rows that were left out, which are no mark against the month. */
  notes: string[];
}
