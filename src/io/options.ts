import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { quoteText } from '../common/messages.ts';
import { refuseOption } from '../common/refusal.ts';
import { DECIMAL_SEPARATOR_NAMES, SEPARATOR_NAMES, type DecimalSeparator } from '../table/table.ts';
import { getCodeSyntax, type CodeSyntax } from './code/syntax.ts';

export interface ReadOptions {
  /** A hint only: the content decides the format. */
  readonly fileName?: string;
  /** One character, or a name in `SEPARATOR_NAMES`. */
  readonly separator?: string;
  /** `.` or `,`, also spelled `point` and `comma`. */
  readonly decimal?: string;
  readonly header?: boolean;
  /** One-based index among the tables of a file. */
  readonly table?: number;
  readonly sheet?: string;
  /** A WHATWG encoding label. The default is UTF-8, or what a byte-order mark says. */
  readonly encoding?: string;
  /** Further missing-value codes. `none` keeps conventional codes such as -9999 as numbers. */
  readonly missing?: readonly string[];
  /** Cells to read as numbers, such as `{ timeout: 30000 }`. */
  readonly replace?: Readonly<Record<string, number>>;
}

export interface DocumentOptions extends ReadOptions {
  /** The editor's language identifier, such as `python` or `csv (semicolon)`. */
  readonly languageId?: string;
}

/** What a file's name or language suggests. */
export type FormatHint = 'table' | 'code' | 'prose';

export interface ReadSettings {
  readonly hint?: FormatHint;
  readonly syntax: CodeSyntax;
  readonly separator?: string;
  readonly decimal?: DecimalSeparator;
  readonly header?: boolean;
  readonly encoding?: string;
  /** By cell text. NaN marks a missing value. */
  readonly replacements: ReadonlyMap<string, number>;
  readonly detectsMissingCodes: boolean;
}

const CODE_FILE_NAME = /\.(?:py|[mc]?js|[jt]sx?|r|java|[ch](?:pp)?|cc|cs|rs|go|jl|m|rb|php|swift|kt|scala|lua|f90)$/i;

export function resolveReadSettings(options: DocumentOptions): ReadSettings {
  const { fileName = '', languageId, header, encoding, missing = [], replace = {} } = options;
  const [separator, decimal] = [options.separator, options.decimal].map(resolveCharacterName);
  if (separator !== undefined && !isSeparator(separator)) {
    const names = Object.values(SEPARATOR_NAMES).join(', ');
    refuseOption(`\`separator\` must be one symbol such as ";", or one of ${names}; got ${quoteText(separator)}.`);
  }
  if (decimal !== undefined && decimal !== '.' && decimal !== ',')
    refuseOption(`\`decimal\` must be point or comma; got ${quoteText(decimal)}.`);
  if (encoding !== undefined && (normalizeEncoding(encoding) ?? 'replacement') === 'replacement')
    refuseOption(`\`encoding\` must be a WHATWG label such as windows-1252 or shift_jis; got ${quoteText(encoding)}.`);
  const missingCodes = missing.filter((code) => code !== 'none').map((code) => [code, NaN] as const);
  return {
    hint: getFormatHint(fileName.replace(/\.gz$/i, ''), languageId),
    syntax: getCodeSyntax(languageId, /\.(\w+)$/.exec(fileName)?.[1]),
    separator,
    decimal,
    header,
    encoding,
    replacements: new Map([...missingCodes, ...Object.entries(replace)]),
    detectsMissingCodes: !missing.includes('none'),
  };
}

function resolveCharacterName(text: string | undefined): string | undefined {
  const name = text?.toLowerCase().replace(/^dot$/, 'point').replace(/^\\t$/, 'tab');
  const names = Object.entries({ ...SEPARATOR_NAMES, ...DECIMAL_SEPARATOR_NAMES });
  return names.find((entry) => entry[1] === name)?.[0] ?? text;
}

function getFormatHint(fileName: string, languageId = 'plaintext'): FormatHint | undefined {
  if (/\.(?:csv|tsv|tab|psv)$/i.test(fileName) || /^(?:csv|tsv|dynamic csv)/.test(languageId)) return 'table';
  if (/\.(?:dat|txt|log|jsonl?|ndjson)$/i.test(fileName) || /^(?:log|jsonc?|jsonl)$/.test(languageId)) return undefined;
  if (/\.(?:md|rst|tex)$/i.test(fileName) || /^(?:markdown|restructuredtext|latex)$/.test(languageId)) return 'prose';
  return CODE_FILE_NAME.test(fileName) || languageId !== 'plaintext' ? 'code' : undefined;
}

/** One character that cannot be part of a number or a quote. */
export function isSeparator(text: string): boolean {
  return /^[^\p{L}\p{N}"+\-.\r\n]$/u.test(text);
}
