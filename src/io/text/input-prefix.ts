import { Refusal } from '../../common/refusal.ts';
import { CR, decodeText, LF, TAB } from './bytes.ts';
import { applyPreprocessors } from './preprocessors.ts';
import { readFirstBytes, type SourcePosition, type TextSource } from './source.ts';

const PREFIX_SIZES = [1 << 15, 1 << 18, 1 << 21];
const MIN_DATA_LINE_COUNT = 20;
const BINARY_PROBE_SIZE = 4096;
const ESCAPE = 27;
export const MAX_SAMPLED_ROW_COUNT = 100;

/** The start of a text, from which its format is detected. It does not depend on how the text was split into chunks. */
export interface InputPrefix {
  /** They end with a line terminator. */
  readonly bytes: Uint8Array;
  readonly text: string;
  readonly lines: string[];
  readonly isWhole: boolean;
  readonly start: SourcePosition;
  readonly separator?: string;
}

export function readInputPrefix(source: TextSource): InputPrefix {
  for (let attempt = 0; ; attempt++) {
    const bytes = readFirstBytes(source, PREFIX_SIZES[attempt]);
    if (attempt === 0) refuseBinary(bytes.subarray(0, BINARY_PROBE_SIZE));
    applyPreprocessors(bytes, source.preprocessors);
    const prefix = createInputPrefix(bytes, bytes.length < PREFIX_SIZES[attempt], source);
    const dataLines = prefix.lines.values().filter((line) => /^[^#]/.test(line) && /\d/.test(line));
    if (prefix.isWhole || attempt === PREFIX_SIZES.length - 1 || !dataLines.drop(MIN_DATA_LINE_COUNT).next().done)
      return prefix;
  }
}

export function createInputPrefix(
  firstBytes: Uint8Array,
  isWhole: boolean,
  { start = { offset: 0, line: 0 }, separator }: Pick<TextSource, 'start' | 'separator'> = {},
): InputPrefix {
  const lastLineEnd = Math.max(firstBytes.lastIndexOf(LF), firstBytes.lastIndexOf(CR));
  const length = isWhole || lastLineEnd < firstBytes.length / 2 ? firstBytes.length : lastLineEnd;
  const bytes = new Uint8Array(length + 1).fill(LF, length);
  bytes.set(firstBytes.subarray(0, length));
  const text = decodeText(bytes);
  return { bytes, text, lines: text.split(/\r\n?|\n/), isWhole, start, separator };
}

/** The first lines that are neither blank nor a comment. */
export function getContentLines({ lines }: InputPrefix): string[] {
  return [
    ...lines
      .values()
      .filter((line) => /^\s*(?!\/\/)[^\s#]/.test(line))
      .take(MAX_SAMPLED_ROW_COUNT),
  ];
}

function refuseBinary(probe: Uint8Array): void {
  // ASCII's own separators, from 28 to 31, and the terminal's escape are text.
  const controlCount = probe.filter((byte) => byte < ESCAPE && (byte < TAB || byte > CR)).length;
  // The first bytes of ZIP, Parquet and PDF files may all be printable.
  const hasSignature = ['PK\x03\x04', 'PAR1\x15', '%PDF-'].some((signature) =>
    decodeText(probe, 0, 5).startsWith(signature),
  );
  if (!hasSignature && controlCount <= 1 + probe.length / 25) return;
  const message =
    'This is a binary file, not UTF-8 text. Export it as CSV, or give its encoding, such as --encoding utf-16le.';
  throw new Refusal('data', 'binary-file', message);
}
