export interface Unit {
  readonly symbol: string;
  /** Units of one kind convert into each other. */
  readonly kind: string;
  /** In the smallest unit of its kind. */
  readonly size: number;
}

const SECOND = 1e9;

/** Each size, with its spellings. Words match in any letter case and in the plural. */
const CONVERTIBLE_UNITS: Record<string, [size: number, symbols: string, words?: string][]> = {
  time: [
    [1, 'ns', 'nsec nanosecond'],
    [1e3, 'µs μs us', 'usec µsec microsecond'],
    [1e6, 'ms MS', 'msec milli millisecond'],
    [SECOND, 's', 'sec second'],
    [60 * SECOND, 'm', 'min minute'],
    [3600 * SECOND, 'h', 'hr hour'],
    [86400 * SECOND, 'd', 'day'],
    [604800 * SECOND, 'wk', 'week'],
  ],
  count: [
    [1e3, 'Tsd.', 'thousand'],
    [1e6, 'Mio Mio.', 'million'],
    [1e9, 'Mrd Mrd.', 'billion'],
    [1e12, 'tn', 'trillion'],
  ],
  size: [
    [1, 'B Bi', 'byte'],
    [1e3, 'kB KB kb', 'kilobyte'],
    [1e6, 'MB mb', 'megabyte'],
    [1e9, 'GB gb', 'gigabyte'],
    [1e12, 'TB tb', 'terabyte'],
    [1e15, 'PB'],
    [2 ** 10, 'Ki', 'kib'],
    [2 ** 20, 'Mi', 'mib'],
    [2 ** 30, 'Gi', 'gib'],
    [2 ** 40, 'Ti', 'tib'],
  ],
};

const [UNITS_BY_SYMBOL, UNITS_BY_WORD] = ([1, 2] as const).map(
  (spelling) =>
    new Map(
      Object.entries(CONVERTIBLE_UNITS).flatMap(([kind, sizes]) =>
        sizes.flatMap((entry) =>
          (entry[spelling]?.split(' ') ?? []).map((name) => [name, { kind, size: entry[0] }] as const),
        ),
      ),
    ),
);

const CURRENCY_CODES =
  'USD EUR GBP JPY CHF CAD AUD NZD CNY INR SEK NOK DKK PLN CZK HUF BRL MXN ZAR KRW RUB SGD HKD TRY';
const CURRENCY_ALIASES: Record<string, string> = {
  USD: '$',
  US$: '$',
  EUR: '€',
  GBP: '£',
  INR: '₹',
  JPY: '¥',
  '￥': '¥',
  円: '¥',
  'Fr.': 'CHF',
};
const CURRENCY = new RegExp(
  `^(?:[A-Z]{0,2}\\p{Sc}|${CURRENCY_CODES.replaceAll(' ', '|')}|kr\\.?|Rs\\.?|Fr\\.|zł|Kč|Ft|lei|руб\\.?|円|元|원)$`,
  'u',
);

/** Letters that may mean thousands or millions, so a bare number beside them is not on their scale. */
const MAGNITUDE = /^(?:[kKMGT]|bn)$/;
const METRIC_UNITS = '[nµμumcdhkMG]?(?:g|m[²³23]?|[lL]|Hz|W|Wh|V|A|Ah|J|N|Pa|bar|mol|cal|bps|bit|Ω)';
const NON_METRIC_UNITS =
  '[%‰°x×]|°[CF]|℃|dBm?|lbs?|oz|ft|in|mi|mph|kph|rpm|fps|px|pt|ppm|psi|mmHg|bpm|[KMG]b|yrs?|years?|months?';
const OTHER_UNIT = new RegExp(`^(?:${METRIC_UNITS}|${NON_METRIC_UNITS})$`);

/** The unit that a symbol names. Only known ones count, so that `3rd` and `4f` stay text. */
export function findUnit(symbol: string): Unit | undefined {
  const known = UNITS_BY_SYMBOL.get(symbol) ?? UNITS_BY_WORD.get(symbol.toLowerCase().replace(/s$/, ''));
  if (known) return { symbol, ...known };
  if (CURRENCY.test(symbol)) return { symbol, kind: CURRENCY_ALIASES[symbol] ?? symbol, size: 1 };
  if (MAGNITUDE.test(symbol)) return { symbol, kind: symbol.toUpperCase(), size: 1 };
  const [numerator, denominator, ...more] = symbol.split('/');
  const isRate =
    more.length === 0 && /^\p{L}*$/u.test(numerator) && denominator && (denominator === 'op' || findUnit(denominator));
  const converted = isRate ? UNITS_BY_SYMBOL.get(numerator) : undefined;
  // In a rate, `m` is a meter.
  if (converted && numerator !== 'm') return { symbol, kind: `${converted.kind}/${denominator}`, size: converted.size };
  return isRate || OTHER_UNIT.test(symbol) ? { symbol, kind: symbol, size: 1 } : undefined;
}

export function isCurrency({ symbol }: Unit): boolean {
  return CURRENCY.test(symbol);
}

export function isMagnitude({ symbol, kind }: Unit): boolean {
  return kind === 'count' || MAGNITUDE.test(symbol);
}

const MAGNITUDE_EXPONENTS = new Map(Object.entries({ k: 3, K: 3, m: 6, M: 6, B: 9, bn: 9, T: 12 }));

/** What a letter or a word after an amount of money stands for, as in `$1.2k`. */
export function getMagnitudeExponent({ symbol, kind, size }: Unit): number | undefined {
  return kind === 'count' ? Math.round(Math.log10(size)) : MAGNITUDE_EXPONENTS.get(symbol);
}

/** Dividing by a whole ratio is exact where multiplying by its inverse is not. */
export function convertUnit(value: number, from: Unit, to: Unit): number {
  return from.size >= to.size ? value * (from.size / to.size) : value / (to.size / from.size);
}
