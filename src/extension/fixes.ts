import { quoteText } from '../common/messages.ts';
import type { ReaderOverrides } from '../presentation/panel/protocol.ts';
import { DECIMAL_SEPARATOR_NAMES } from '../table/table.ts';
import type { ReadProblem } from '../worker/columns.ts';
import { truncateText } from './escape.ts';

/** One way to make a refused file or column readable: overrides to add, or else a prompt for them. */
export interface Fix {
  readonly title: string;
  readonly overrides?: ReaderOverrides;
  /** `all` is the picker of every override. */
  readonly prompt?: 'all' | 'encoding' | 'replace';
  /** The cell that the `replace` prompt starts with. */
  readonly cellText?: string;
}

export const CHANGE_READING_FIX: Fix = { title: 'Change how it is read…', prompt: 'all' };

/** One click declares at most this many distinct cells missing, since the title must name each. */
const MAX_MISSING_TEXT_COUNT = 3;

/** The fixes for a problem, by its error code. Empty where no override can help. */
export function listFixes({ error, column }: ReadProblem): Fix[] {
  const examples = column?.examples ?? [];
  switch (error.code) {
    case 'ambiguous-decimal':
      return (['.', ','] as const).map((decimal) => createDecimalFix(decimal, examples.at(0)));
    case 'too-few-numbers': {
      if (examples.length === 0) return [CHANGE_READING_FIX];
      const missing = examples.slice(0, MAX_MISSING_TEXT_COUNT);
      const quoted = missing.map((text) => quoteText(truncateText(text, 16)));
      return [
        { title: `Treat ${quoted.join(', ')} as missing`, overrides: { missing } },
        { title: 'Replace…', prompt: 'replace', cellText: examples[0] },
      ];
    }
    case 'invalid-encoding':
    case 'binary-file':
      return [{ title: 'Choose the encoding…', prompt: 'encoding' }];
    case 'ambiguous-sign':
    case 'not-numeric':
      return [CHANGE_READING_FIX];
    default:
      return [];
  }
}

function createDecimalFix(decimal: '.' | ',', example: string | undefined): Fix {
  const name = `decimal ${DECIMAL_SEPARATOR_NAMES[decimal]}`;
  const value = example?.replace(/[.,]/, (separator) => (separator === decimal ? '.' : ''));
  return { title: value ? `Read as ${Number(value)} (${name})` : `Read with a ${name}`, overrides: { decimal } };
}
