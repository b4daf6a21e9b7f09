import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { withSnippets } from '../../lambda/config/edit.ts';
import { checkConfig } from '../../lambda/config/load.ts';
import { TEAM_PLACEHOLDER } from '../../lambda/config/mistakes.ts';
import { CONFIG_PATH } from '../../lambda/ledger/keys.ts';
import { distinct } from '../../lambda/model/collections.ts';
import type { Finding } from '../../lambda/model/reconciliation.ts';
import type { Report } from '../../lambda/model/report.ts';
import { amountsByKey } from '../../lambda/report/figures.ts';
import { type Choice, findingsWith, snippetsFor } from '../apply/entries.ts';
import { openFolder } from '../folder/folder.ts';
import { lastSources, type Sources } from '../folder/inbox.ts';
import { exclusively } from '../folder/lock.ts';
import { withScratch } from '../scratch.ts';
import { isInteractive, signedDollars, visibleText } from '../terminal.ts';
import { openReports, printEffect } from './preview.ts';

const MAX_KEYS = 10;

interface ApplyOptions extends Choice {
  out: string;
  yes?: boolean;
}

/** Merges findings' snippets into the `tieout.yaml` of the last run, after showing what that does to each team. */
export async function apply(names: string[], { out, yes, ...choice }: ApplyOptions): Promise<number> {
  const team = choice.team?.trim();
  if (team === '' || team === TEAM_PLACEHOLDER) throw new Error("--team needs a team's name");
  if (!choice.accept && (choice.reason ?? choice.until) !== undefined)
    throw new Error('--reason and --until go with --accept');
  const { sources, reports } = await lastRun(out);
  const path = sources.config ?? join(sources.inbox, CONFIG_PATH);
  const shownPath = visibleText(relative('.', path));
  const read = (): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  const before = read();
  checkConfig(before);

  const snippets = distinct(names.flatMap((name) => snippetsFor(name, reports, choice)));
  const findings = names.flatMap((name) => findingsWith(name, reports));
  const after = withSnippets(
    before,
    snippets,
    new Map(findings.map((each) => [each.acceptance?.replaces ?? each.id, each.id])),
  );
  if (after === withSnippets(before, [])) {
    console.log(`${shownPath} has these lines already.`);
    return 0;
  }
  checkConfig(after);
  for (const finding of findings) console.log(`${describe(finding).map(visibleText).join('\n')}\n`);
  console.log(`For ${shownPath}:\n\n${withSnippets('', snippets).split('\n').map(visibleText).join('\n')}`);
  await showEffect(after, sources.inbox, out);
  if (!yes && !(await confirms(`Write this to ${shownPath}? [y/N] `))) {
    console.log('Nothing was written. Add --yes to write it without being asked.');
    return 0;
  }
  if (read() !== before) throw new Error(`${shownPath} has changed meanwhile, so nothing was written`);
  writeFileSync(path, after);
  console.log(`Wrote ${shownPath}. The next run brings the reports up to date.`);
  return 0;
}

/** With the dollars on each key, so that a leak is seen before it is accepted along with the rest. */
function describe(finding: Finding): string[] {
  const keys = amountsByKey(finding).slice(0, MAX_KEYS);
  return [finding.summary, ...keys.map(({ key, amount }) => `  ${key}: ${signedDollars(amount)}`)];
}

async function lastRun(out: string): Promise<{ sources: Sources; reports: Report[] }> {
  const notARun = new Error(`${out} is not the output folder of a tieout run`);
  if (!existsSync(join(out, 'ledger'))) throw notARun;
  return exclusively(out, async () => {
    const folder = await openFolder(out);
    const sources = await lastSources(folder);
    if (!sources) throw notARun;
    return { sources, reports: [...(await openReports(folder.store)).values()] };
  });
}

function showEffect(text: string, inbox: string, out: string): Promise<void> {
  return withScratch(async (scratch) => {
    const config = join(scratch, CONFIG_PATH);
    writeFileSync(config, text);
    await printEffect({ inbox, config }, out);
  });
}

async function confirms(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !isInteractive(process.stdout)) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return /^y(es)?$/i.test((await terminal.question(question)).trim());
  } finally {
    terminal.close();
  }
}
