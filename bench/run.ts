import { availableParallelism, cpus } from 'node:os';
import { Argument, Command } from 'commander';
import { markdownTable } from './markdown.ts';
import { Bench } from './run-bench.ts';
import { SCENARIOS } from './run-scenarios.ts';

const command = new Command('npm run bench --')
  .description('Times the built CLI and its rivals as whole processes, on simulated months.')
  .addArgument(new Argument('[scenarios...]', 'all of them by default').choices(Object.keys(SCENARIOS)))
  .option('--runs <count>', 'runs of each program; the median counts', Number, 3)
  .option('--scale <factor>', 'shrinks every month, for a quick try', Number, 1)
  .option('--seed <seed>', 'draws other months', Number, 1)
  .option('--baseline <checkout>', 'a built checkout of commit 02a7492, for `small` and `teams`')
  .option('--inbox <folder>', 'what `small` reads in place of a simulated month')
  .parse();

const bench = new Bench(command.opts());
const targets = Object.entries(SCENARIOS)
  .filter(([name]) => command.args.length === 0 || command.args.includes(name))
  .flatMap(([, scenario]) => scenario(bench));

const timings = [...bench.measurements.values()].map(({ input, program, seconds, cpuSeconds, peakMb }) => [
  input,
  program,
  seconds.toFixed(2),
  cpuSeconds.toFixed(2),
  peakMb.toFixed(0),
]);
const verdicts = targets.map(({ goal, measured, met }) => [goal, measured, met ? 'met' : 'MISSED']);
const { runs, scale } = bench.settings;

console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, median of ${runs}.`,
);
if (scale !== 1) console.log(`The months are at ${scale} of full size, so the targets do not apply.`);
console.log(`\n${markdownTable(['Input', 'Program', 'Seconds', 'CPU seconds', 'Peak MB'], timings)}`);
console.log(`\n${markdownTable(['Target', 'Measured', 'Result'], verdicts)}`);
