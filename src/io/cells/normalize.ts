import { COMMA, createByteSet, encodeText, MINUS, POINT } from '../text/bytes.ts';

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹⁻';

/** Rare notations of a number, each with its replacement by a common one. */
const NORMALIZATIONS: [RegExp, (match: string, ...groups: string[]) => string][] = [
  // JSON's escapes, and the full-width forms of East Asian keyboards.
  [/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(parseInt(code, 16))],
  [/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0)],
  // How spreadsheets are made to keep a number as text.
  [/^="(.*)"$/, (_, inner) => inner],
  [/^'(.*?)'?$/, (_, inner) => inner],
  [/(?<=\d)[eE]−(?=\d)/, () => 'e-'],
  [/(?<=\.\d+)[dD](?=[-+]\d+$)/, () => 'e'],
  [/ ?[×x·*] ?10\^([-−+]?\d+)/, (_, power) => `e${power.replace('−', '-')}`],
  [
    / ?[×x·] ?10(⁻?[⁰¹²³⁴-⁹]+)/,
    (_, power) => `e${power.replace(/./g, (raised) => '0123456789-'[SUPERSCRIPTS.indexOf(raised)])}`,
  ],
  [/^[-+]?\d{1,3}(?:_\d{3})+(?:\.\d+)?$/, (digits) => digits.replaceAll('_', '')],
  // A footnote reference, as in a table copied from the web.
  [/(?<=[\d%]) ?(?:\[(?:\d{1,3}|[a-f]|note \d+)\])+$/, () => ''],
  // A price with no cents, as in `12,-`, and an accountant's zero.
  [/(?<=\d)[.,][-–—]{1,2}(?!\d)/, () => ''],
  [/^(?:\p{Sc}\s*-|-\s*\p{Sc})$/u, (zero) => zero.replace('-', '0')],
];

const RARE_NOTATION_BYTES = createByteSet("\\='^_$+[(").fill(1, 128);
const [LETTER_D] = encodeText('D');

/** A quick test that avoids making a string for nearly all text. */
export function mayNeedNormalizing(bytes: Uint8Array, start: number, end: number): boolean {
  for (let offset = start; offset < end; offset++) {
    const [byte, before] = [bytes[offset], bytes[offset - 1]];
    if (RARE_NOTATION_BYTES[byte] === 1) return true;
    if (byte === MINUS && (before === POINT || before === COMMA || before === LETTER_D)) return true;
  }
  return false;
}

export function normalizeNumber(text: string): string {
  return NORMALIZATIONS.reduce((result, [pattern, replace]) => result.replace(pattern, replace), text);
}
