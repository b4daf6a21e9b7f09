#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_DIMENSIONS, FILTER_LABELS } from '../lambda/model/labels.ts';
import manifest from '../package.json' with { type: 'json' };

const COULD_NOT_RUN = 2;

/** `Date` rolls a day that the calendar lacks into the next month, which the round trip shows. */
function dateParser(pattern: RegExp, example: string): (text: string) => string {
  return (text) => {
    if (pattern.test(text) && new Date(text).toJSON()?.startsWith(text)) return text;
    throw new InvalidArgumentError(`Write it like ${example}.`);
  };
}

const month = dateParser(/^\d{4}-\d\d$/, '2026-09');
const day = dateParser(/^\d{4}-\d\d-\d\d$/, '2026-09-14');

function addCondition(text: string, earlier: string[][] = []): string[][] {
  const condition = /^([^=]+)=(.*)$/s.exec(text)?.slice(1);
  if (!condition) throw new InvalidArgumentError('Write it like repository=api.');
  return [...earlier, condition];
}

function addNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())];
}

function outOption(): Option {
  return new Option('--out <place>', 'the output folder of a run, or s3://BUCKET').makeOptionMandatory();
}

function checkOption(): Option {
  return new Option('--check', 'exit with 3 unless the open months tie out');
}

function throughOption(): Option {
  return new Option('--through <month>', 'check only this month and those before it').argParser(month);
}

/** Each command loads only its own code, to start quickly, and returns its exit code. */
function lazily<Args extends unknown[]>(load: () => Promise<(...args: Args) => Promise<number>>) {
  return async (...args: Args): Promise<void> => {
    process.exitCode = await (await load())(...args);
  };
}

const program = new Command('tieout')
  .description('Ties an LLM bill out to the calls behind it.')
  .version(manifest.version)
  .exitOverride((error) => process.exit(error.exitCode && COULD_NOT_RUN));

program
  .command('run')
  .description('reconcile a folder of logs and provider exports')
  .argument('<inbox>', 'the folder to read')
  .requiredOption('--out <folder>', 'where the reports and the ledger go')
  .option('--config <file>', "use this instead of the inbox's tieout.yaml")
  .option('--dry-run', 'show what a change to tieout.yaml does to each team, and write nothing')
  .option('--confirm-deletions', 'go on even if most of the inbox is gone')
  .addOption(checkOption())
  .addOption(throughOption())
  .action(async (inbox, options) => {
    const run = options.dryRun
      ? (await import('./commands/preview.ts')).preview
      : (await import('./commands/run.ts')).run;
    process.exitCode = await run(inbox, options);
  });

program
  .command('pull')
  .description('fetch the bills of each provider whose admin key is in the environment')
  .argument('<inbox>', 'the folder to save them in')
  .option('--from <day>', 'the first day (default: the 1st of last month)', day)
  .option('--to <day>', 'the last day (default: yesterday)', day)
  .action(lazily(async () => (await import('./commands/pull.ts')).pullCommand));

program
  .command('check')
  .description('show what a file is, what it holds, and what would be rejected')
  .argument('<file>', 'a log, a provider export or a tieout.yaml')
  .option('--config <file>', 'use this instead of the nearest tieout.yaml above the file')
  .action(lazily(async () => (await import('./commands/check.ts')).check));

program
  .command('status')
  .description('show the months, their verdicts, and what became of the files')
  .addOption(outOption())
  .option('--files', 'list every file')
  .addOption(checkOption())
  .addOption(throughOption())
  .action(lazily(async () => (await import('./commands/status.ts')).status));

const callsCommand = program
  .command('calls')
  .description('list priced calls, with their source file and line')
  .addOption(outOption())
  .option('--month <month>', 'only this month', month)
  .option('--day <day>', 'only this UTC day', day)
  .option('--from <day>', 'only this UTC day and later ones', day)
  .option('--to <day>', 'only this UTC day and earlier ones', day);
for (const { name, filter } of FILTER_LABELS) {
  // Commander gives `--api-key` back as `apiKey`, the label's name.
  const flag = name.replace(/[A-Z]/g, '-$&').toLowerCase();
  callsCommand.option(`--${flag} <${flag}>`, filter);
}
for (const { name } of DEFAULT_DIMENSIONS) callsCommand.option(`--${name} <${name}>`, `only this ${name}'s`);
callsCommand
  .option('--where <dimension=value>', 'only those with this value of any dimension', addCondition)
  .option('--by <columns>', 'group and sum, as in --by customer or --by day,team', addNames)
  .option('--finding <id>', 'only those in the scope of this finding')
  .addOption(new Option('--format <format>').choices(['table', 'csv', 'parquet']).default('table'))
  .action(lazily(async () => (await import('./commands/calls.ts')).calls));

program
  .command('apply')
  .description("merge findings' snippets into tieout.yaml, after showing the effect on each team")
  .argument('<finding...>', "a finding's id, or a project or key that no team owns")
  .requiredOption('--out <folder>', 'the output folder of a run')
  .option('--team <team>', 'make this team its owner')
  .option('--accept', 'accept it, up to its size and on its keys')
  .option('--reason <text>', 'why it is accepted')
  .option('--until <day>', 'the last day on which it is accepted', day)
  .option('--agreed', 'adopt a higher price, which you have checked')
  .option('--yes', 'write without asking')
  .action(lazily(async () => (await import('./commands/apply.ts')).apply));

program
  .command('close')
  .description("freeze a month's report; later changes become adjustments")
  .argument('<month>', 'such as 2026-09', month)
  .addOption(outOption())
  .option('--force', 'close it even if it is incomplete')
  .option('--dry-run', 'show what would be frozen, and leave the month open')
  .option('--by <name>', 'who closes it (default: your user name)')
  .action(lazily(async () => (await import('./commands/close.ts')).close));

program
  .command('reopen')
  .description("undo a month's close, and keep that close on record")
  .argument('<month>', 'such as 2026-09', month)
  .addOption(outOption())
  .requiredOption('--reason <text>', 'why, for the record')
  .option('--by <name>', 'who reopens it (default: your user name)')
  .action(lazily(async () => (await import('./commands/close.ts')).reopen));

program
  .command('redrive')
  .description("retry a stack's failed jobs, and pick up files whose event was lost")
  .argument('<bucket>', 'such as s3://my-bucket')
  .action(lazily(async () => (await import('./commands/redrive.ts')).redriveCommand));

program
  .command('price')
  .description('price the calls in a log, and show the working')
  .argument('<file>', 'a log or a single response; - for standard input')
  .option('--provider <provider>', "the biller of calls that don't name theirs")
  .option('--on <day>', 'the day of calls that carry no time (default: today)', day)
  .option('--config <file>', 'a tieout.yaml with contract rates and mappings')
  .option('--json', 'print one JSON line per call')
  .action(lazily(async () => (await import('./commands/price.ts')).price));

program
  .command('prices')
  .description("show a model's price table and its history")
  .argument('<model>', 'such as gpt-5.6-terra')
  .option('--provider <provider>', "the biller, if it is not the model's maker")
  .option('--account <account>', 'with the contract rules of this account')
  .option('--on <day>', "show this day's table instead of today's", day)
  .option('--config <file>', 'a tieout.yaml with contract rates')
  .action(lazily(async () => (await import('./commands/prices.ts')).prices));

program
  .command('update-prices')
  .description('take newer list prices from a catalog, and show what would change')
  .argument('<catalog>', "pi-ai's package (.tgz or folder), or LiteLLM's price file")
  .option('--config <file>', 'the tieout.yaml to compare with and add to')
  .option('--provider <provider...>', 'only these billers')
  .option('--from <day>', "the first day of the changed rates, instead of the catalog's own", day)
  .option('--write', 'add the changes to the tieout.yaml')
  .action(lazily(async () => (await import('./commands/update-prices.ts')).updatePrices));

program
  .command('estimate')
  .description('price a request before it is sent')
  .argument('<request>', 'an OpenAI, Anthropic or Gemini request body; - for standard input')
  .option('--model <model>', "use this instead of the request's")
  .option('--provider <provider>', "the biller, when the model's name does not give it")
  .option('--on <day>', "use this day's prices instead of today's", day)
  .option('--config <file>', 'a tieout.yaml with contract rates')
  .option('--ask-provider', 'send the prompt to Anthropic or Google for its count')
  .option('--json', 'print JSON')
  .action(lazily(async () => (await import('./commands/estimate.ts')).estimate));

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

async function explain(error: unknown): Promise<void> {
  const { visibleText } = await import('./terminal.ts');
  const lines = (error instanceof Error ? error.message : String(error)).split('\n');
  console.error(process.env.TIEOUT_DEBUG ? error : `tieout: ${lines.map(visibleText).join('\n')}`);
}

// Until a command has finished, and gives its own.
process.exitCode = COULD_NOT_RUN;

// Once nothing is left to do. Node would otherwise take the heap apart, which for a large month is slow.
process.on('beforeExit', () => process.exit());

program.parseAsync().catch(explain);
