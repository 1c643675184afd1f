import { CommanderError } from 'commander';
import { Refusal, type Blame } from '../common/refusal.ts';
import { createProgram } from './program.ts';
import { describeRefusal } from './terminal/refusal.ts';
import { escapeControlCharacters } from './terminal/text.ts';

const EXIT_STATUSES: Record<Blame, number> = { data: 1, call: 2 };

async function reportError(error: unknown): Promise<number> {
  // Commander has already printed its message, the help or the version.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_STATUSES.call;
  if (error instanceof Refusal) {
    process.stderr.write(await describeRefusal(error));
    return EXIT_STATUSES[error.blame];
  }
  process.stderr.write(`minrisk: ${escapeControlCharacters(String(error))}\n`);
  return EXIT_STATUSES.data;
}

// A reader such as `head` may close the pipe early. Ctrl+C needs nothing: it ends the process.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit();
  process.stderr.write(`minrisk: Cannot write the result: ${error.message}.\n`);
  process.exit(EXIT_STATUSES.data);
});

createProgram()
  .parseAsync()
  .catch(async (error: unknown) => (process.exitCode = await reportError(error)));
