/** VS Code's encoding identifiers whose WHATWG labels follow no pattern. */
const LABELS: Readonly<Record<string, string>> = {
  utf8: 'utf-8',
  utf8bom: 'utf-8',
  utf16le: 'utf-16le',
  utf16be: 'utf-16be',
  macroman: 'macintosh',
  cp866: 'ibm866',
  koi8r: 'koi8-r',
  koi8u: 'koi8-u',
  koi8ru: 'koi8-ru',
  gbk: 'gbk',
  gb18030: 'gb18030',
  gb2312: 'gb2312',
  cp950: 'big5',
  big5hkscs: 'big5-hkscs',
  shiftjis: 'shift_jis',
  eucjp: 'euc-jp',
  euckr: 'euc-kr',
};

/** The WHATWG label of a value of `files.encoding`. DOS code pages have none. */
export function getEncodingLabel(identifier: string): string | undefined {
  const [, family, number] = /^(windows|iso8859)(\d+)$/.exec(identifier) ?? [];
  if (!family) return LABELS[identifier];
  return `${family === 'windows' ? family : 'iso-8859'}-${number}`;
}

/** What the encoding picker offers, by WHATWG label. */
export const COMMON_ENCODINGS: Readonly<Record<string, string>> = {
  'utf-8': 'Unicode',
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  shift_jis: 'Japanese',
  'euc-jp': 'Japanese',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  'euc-kr': 'Korean',
  macintosh: 'Mac OS Roman',
  'utf-16le': 'Unicode',
  'utf-16be': 'Unicode',
};
