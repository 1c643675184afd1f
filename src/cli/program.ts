import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { DEFAULT_SEED, DEFAULT_TRIAL_COUNT, STATISTIC_NAMES, TARGET_NAMES } from '../core/simulation/names.ts';
import { SEPARATOR_NAMES } from '../table/table.ts';
import { runCompare } from './commands/compare.ts';
import { runDescend } from './commands/descend.ts';
import { runDiff } from './commands/diff.ts';
import { runDraw } from './commands/draw.ts';
import { runFit } from './commands/fit.ts';
import { runLosses } from './commands/losses.ts';
import { runMinimize } from './commands/minimize.ts';
import { runStats } from './commands/stats.ts';
import { escapeLines } from './terminal/text.ts';

const FILE = 'a table, JSON, a log, a list of numbers, gzip, Parquet or xlsx; - is standard input';
const LOSS = 'a name such as "huber" or "p95", or a formula such as "|y - h|^1.5"';
const DISTRIBUTION = 'a distribution such as "normal(mean=3, sd=2)"';

function createRepeatableOption(flags: string, description: string): Option {
  return new Option(flags, `${description}; repeatable`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);
}

/** Commander would keep the last of several values without a word. */
function createSingleOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((value, earlier: string | undefined) => {
    if (earlier !== undefined)
      throw new InvalidArgumentError(`It may be given only once, and "${earlier}" came before.`);
    return value;
  });
}

function addOptions(command: Command, heading: string, options: readonly Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(heading));
  return command;
}

const createSetOption = (): Option =>
  createRepeatableOption('--set <name=value>', "a value for one of the loss's parameters");
const createSeedOption = (): Option =>
  new Option('--seed <n>', `the seed of the random numbers (default: ${DEFAULT_SEED})`);

/** The options that select values and rows, and those that override the reader. */
function addDataOptions(command: Command, { isGroupable = true, isSummary = false } = {}): Command {
  const column = 'a name, a position from 1, or an expression such as "tip / total_bill"';
  addOptions(command, 'Data:', [
    ...(isSummary
      ? [createRepeatableOption('-c, --column <column>', `${column} (default: every numeric column)`)]
      : [
          createSingleOption('-c, --column <column>', `${column} (default: the only numeric column)`),
          createSingleOption('-w, --weights <column>', 'a column of counts or probabilities'),
        ]),
    new Option(
      '--where <condition>',
      'keep the rows that satisfy a condition, such as "status == 200"; repeatable',
    ).argParser((condition, earlier: string | undefined) =>
      earlier === undefined ? condition : `(${earlier}) && (${condition})`,
    ),
    ...(isGroupable ? [createRepeatableOption('--by <column>', 'group the rows by a column')] : []),
  ]);
  return addOptions(command, 'Reading, instead of what is detected:', [
    new Option('--separator <character>', `one symbol, or ${Object.values(SEPARATOR_NAMES).join(', ')}`),
    new Option('--decimal <separator>', 'point or comma'),
    new Option('--header', 'the first row names the columns'),
    new Option('--no-header', 'the first row is data'),
    new Option('--table <n>', 'which table of a file that holds several, from 1'),
    new Option('--sheet <name>', "a workbook's sheet"),
    new Option('--encoding <label>', 'such as windows-1252 or shift_jis (default: utf-8)'),
    createRepeatableOption('--missing <text>', 'a further missing-value code, or none to keep codes such as -9999'),
    createRepeatableOption('--replace <text=value>', 'read a cell such as timeout as a number'),
  ]);
}

function addModelOptions(command: Command): Command {
  return addOptions(command, 'Linear model:', [
    createRepeatableOption(
      '-x, --predictor <column>',
      'a numeric, text or date column, or an expression such as "x^2"',
    ),
    new Option('--no-intercept', 'fit through the origin'),
    new Option('--ridge <weight>', 'add this multiple of the squared coefficients to the risk'),
  ]);
}

function addDistributionOption(command: Command): Command {
  return addOptions(command, 'Data:', [
    new Option('-d, --distribution <distribution>', `${DISTRIBUTION}, instead of a file`),
  ]);
}

interface Subcommand {
  readonly description: string;
  readonly examples: readonly string[];
  readonly run: (...inputs: never[]) => Promise<void>;
  readonly configure?: (command: Command) => Command;
  /** False where the output is data, not a result. */
  readonly hasFormats?: boolean;
}

const SUBCOMMANDS: Readonly<Record<string, Subcommand>> = {
  stats: {
    description: 'count, mean, median, variance and percentiles of each numeric column',
    examples: ['stats latency.csv', 'stats latency.csv -c ms --by route --percentiles 90,99.9 --format markdown'],
    run: runStats,
    configure: (command) =>
      addDataOptions(
        command.argument('<file>', FILE).option('--percentiles <list>', 'the percentiles to show (default: 95,99)'),
        { isSummary: true },
      ),
  },
  minimize: {
    description: 'the best single prediction under a loss, and its risk',
    examples: [
      'minimize salaries.csv --column salary',
      'minimize latency.csv --column ms --by route --loss p95 --interval 0.95',
      'minimize commute.py --loss "min((y - h)^2, k)" --set k=400',
      'minimize --distribution "exponential(rate=2)" --loss absolute',
      'minimize --loss "h^4 - 3h^2 + h"',
    ],
    run: runMinimize,
    configure: (command) =>
      addDistributionOption(
        addDataOptions(
          command
            .argument('[file]', FILE)
            .option('-l, --loss <loss>', `${LOSS} (default: four common losses side by side)`)
            .addOption(createSetOption())
            .option('--at <h>', 'also show the risk and its slope at this prediction')
            .option('--interval <level>', 'add a confidence interval for the minimizer at this level, such as 0.95')
            .addOption(createSeedOption())
            .option('--top <n>', 'list the rows that add most to the risk')
            .option('--properties', 'describe the loss: convexity, symmetry and the effect of outliers'),
        ),
      ),
  },
  diff: {
    description: 'the change in a median, a mean or any minimizer between two files, with a confidence interval',
    examples: [
      'diff latency.csv --column ms --between cache --by route --format markdown',
      'diff latency.csv --column ms --between cache --loss p95 --fail-above 5%',
    ],
    run: runDiff,
    configure: (command) =>
      addDataOptions(
        command
          .argument('<baseline>', FILE)
          .argument('[candidate]', 'the file to compare with the baseline')
          .option('-l, --loss <loss>', `${LOSS} (default: absolute, which compares medians)`)
          .addOption(createSetOption())
          .option('--between <column>', 'split one file into sides by this column')
          .option('--baseline <value>', 'the value of --between that is the baseline (default: the first)')
          .option('--interval <level>', 'the confidence level (default: 0.95)')
          .addOption(createSeedOption())
          .option('--fail-above <change>', 'exit with 3 if a whole interval lies above this change, such as 5%'),
      ),
  },
  fit: {
    description: 'the linear model with the minimum risk under a loss',
    examples: [
      'fit salaries.csv --column salary --predictor years',
      'fit salaries.csv -c salary -x years -x "years^2" -x team --loss huber --interval 0.95',
      'fit latency.csv -c ms -x bytes --loss p95 --predict bytes=4096',
    ],
    run: runFit,
    configure: (command) =>
      addModelOptions(
        addDataOptions(
          command
            .argument('<file>', FILE)
            .option('-l, --loss <loss>', `${LOSS} (default: squared)`)
            .addOption(createSetOption())
            .addOption(createRepeatableOption('--predict <name=value>', 'a predictor value at which to predict'))
            .option('--interval <level>', 'add confidence intervals at this level, such as 0.95')
            .addOption(createSeedOption()),
        ),
      ),
  },
  descend: {
    description: 'gradient descent on the risk, step by step',
    examples: [
      'descend commute.py --loss squared --start 0 --rate 1/4',
      'descend --loss "(x1-3)^2 + (x1^2-x2)^2" --start x1=-1,x2=2',
    ],
    run: runDescend,
    configure: (command) =>
      addModelOptions(
        addDistributionOption(
          addDataOptions(
            command
              .argument('[file]', FILE)
              .requiredOption('-l, --loss <loss>', LOSS)
              .addOption(createSetOption())
              .option('--start <point>', 'the first point, such as 0, "0,0" or "x1=-1,x2=2" (default: from the data)')
              .option('--rate <alpha>', "the learning rate: each step is exactly h - alpha * R'(h) (default: adaptive)")
              .option('--tolerance <size>', 'stop after a step smaller than this (default: from the data)')
              .option('--max-steps <n>', 'stop after this many steps')
              .option('--batch <n>', 'take each step on a random minibatch of this size')
              .addOption(createSeedOption())
              .option('--all-steps', 'list every recorded step of a long run, not only its first and last'),
          ),
        ),
      ),
  },
  compare: {
    description: 'the risk of estimators, by simulation on the same samples',
    examples: ['compare -d "uniform(min=20, max=30)" --size 5 --target max -l never_over -e max mean "max + 1"'],
    run: runCompare,
    configure: (command) =>
      command
        .requiredOption('-d, --distribution <distribution>', DISTRIBUTION)
        .requiredOption('--size <n>', 'how many values each sample has')
        .requiredOption('--target <target>', `what to estimate: a number, or a formula over ${TARGET_NAMES.join(', ')}`)
        .requiredOption('-l, --loss <loss>', `${LOSS}; h is the estimate and y the target`)
        .addOption(createSetOption())
        .requiredOption('-e, --estimator <formulas...>', `formulas over ${STATISTIC_NAMES.join(', ')}`)
        .option('--trials <n>', `how many samples to draw (default: ${DEFAULT_TRIAL_COUNT})`)
        .addOption(createSeedOption()),
  },
  draw: {
    description: 'a seeded sample from a distribution, one value per line',
    examples: ['draw -d "gamma(shape=2, rate=1)" --size 50 | minrisk minimize - --loss absolute'],
    run: runDraw,
    hasFormats: false,
    configure: (command) =>
      command
        .requiredOption('-d, --distribution <distribution>', DISTRIBUTION)
        .requiredOption('--size <n>', 'how many values to draw')
        .addOption(createSeedOption()),
  },
  losses: {
    description: 'the named losses and distributions, with their parameters',
    examples: ['losses'],
    run: runLosses,
  },
};

function formatExampleHelp(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  minrisk ${example}`).join('\n')}`;
}

export function createProgram(): Command {
  const program = new Command('minrisk')
    .description('The best prediction under any loss, and the spread that goes with it.')
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      outputError: (message, write) => write(escapeLines(message.replace(/^error:/, 'minrisk:').replace('\n(', ' ('))),
    })
    .addHelpText(
      'after',
      formatExampleHelp(['stats latency.csv', 'minimize salaries.csv --column salary --loss huber', 'help minimize']) +
        '\n\nAn option that takes a number also takes a formula, such as "1/(2*e)".' +
        '\nExit status: 0 for a result, 1 for unusable data, 2 for an invalid call, 3 for a change above --fail-above.',
    );
  for (const [name, { description, examples, run, configure, hasFormats = true }] of Object.entries(SUBCOMMANDS)) {
    const command = program
      .command(name)
      .description(description)
      .addHelpText('after', formatExampleHelp(examples))
      .action((...inputs: unknown[]) => run(...(inputs as never[])));
    configure?.(command);
    if (hasFormats)
      addOptions(command, 'Output:', [
        new Option('--format <format>', 'csv and json have full precision (default: text)').choices([
          'text',
          'markdown',
          'csv',
          'json',
        ]),
        new Option('--json', 'the same as --format json'),
      ]);
  }
  return program;
}
