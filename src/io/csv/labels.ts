// The words and lines by which the stages recognize what is not data.
import { findUnit } from '../cells/units.ts';
import { encodeText } from '../text/bytes.ts';

const SUM_WORDS =
  '(?:grand |sub[- ]?)?totals?|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt|(?:gesamt|teil)ergebnis|totalt|razem|celkem|toplam|общий итог|総計|小計|小计|totaa?le?|total g[eé]n[eé]ral|somme|suma|итого|всего|合计|总计|合計|합계';
const AVERAGE_WORDS = 'average|avg|mean|mittelwert|durchschnitt|moyenne|promedio|среднее|平均|평균';
const EXACT_SUMMARY = new RegExp(
  `^[\\s*_(]*(?:overall )?(?:${SUM_WORDS}|${AVERAGE_WORDS})(?: ?\\(.*\\))?[\\s*_):：=.]*$`,
);
const LOOSE_SUMMARY = new RegExp(
  `^\\W*(?:${SUM_WORDS}|${AVERAGE_WORDS}|all|overall)\\b|\\b(?:(?:sub)?total|average)\\W*$`,
);
const AVERAGE = new RegExp(AVERAGE_WORDS);

/** The first three bytes of the labels above, and of the remarks and comments that may have a row's width. */
export const LABEL_PREFIXES = [
  ...'tot|sub|sum|som|ave|avg|mea|med|std|gra|ove|all|ges|ins|zwi|tei|raz|cel|top|mit|dur|moy|gen|exp|// '.split('|'),
  ...'**t|**s|**a|**m|**g|(to|Ит|ИТ|Вс|ВС|Об|Ср|総|小|合|总|합|平|평'.split('|'),
];

/** A cell that calls its row a sum or an average. */
export interface SummaryLabel {
  readonly text: string;
  /** False where the cell has other words too, as `Total Energies` does. */
  readonly isExact: boolean;
  readonly isAverage: boolean;
}

export function parseSummaryLabel(cellText: string): SummaryLabel | null {
  const text = cellText.trim().toLowerCase();
  const isExact = EXACT_SUMMARY.test(text);
  return isExact || LOOSE_SUMMARY.test(text) ? { text, isExact, isAverage: AVERAGE.test(text) } : null;
}

/** Five bits of each of three bytes, which distinguish letters whatever their case. */
export function getPrefixKey(bytes: Uint8Array, offset: number): number {
  return ((bytes[offset] & 31) << 10) | ((bytes[offset + 1] & 31) << 5) | (bytes[offset + 2] & 31);
}

const TOTAL_SUFFIX_KEY = getPrefixKey(encodeText('tal'), 0);

export function endsLikeTotal(bytes: Uint8Array, start: number, end: number): boolean {
  return end - start >= 5 && getPrefixKey(bytes, end - 3) === TOTAL_SUFFIX_KEY;
}

/** Names, units and one more, such as a survey's questions. */
export const MAX_HEADER_ROW_COUNT = 3;

/** A usual name for a column of labels. */
export function isLabelColumnName(text: string): boolean {
  return /^(?:item|name|id|part|label|product|sample|category|city|country|region|state|date|day|month|key|run|\w+[ _]name)$/i.test(
    text,
  );
}

/** A word that names a column of measurements far more often than it stands in one. */
export function isValueColumnName(text: string): boolean {
  return /^(?:value|amount|count|score|price|cost|time|qty|quantity|number|result|wert|betrag|anzahl|menge|preis|valeur|montant|prix|valor|importe|precio|valore)s?$/i.test(
    text,
  );
}

/** A column's type, as data frames print it under its name. */
export function isTypeName(text: string): boolean {
  return /^(?:<.*>|[ifu](?:8|16|32|64)|(?:u?int|float)\d*\??|double|(?:big)?int(?:eger)?)$/i.test(text);
}

export function isUnitLike(text: string): boolean {
  return (
    /^(?:[([<].*[)\]>]|counts?|units?|[dD]eg ?\w*|[vV]olts?|pcs|percent|[CFK]|\S+\/\S+)$/.test(text) ||
    isTypeName(text) ||
    findUnit(text) !== undefined
  );
}

/** What is written where a measurement failed, which is no evidence of a header. */
export function isFailureText(text: string): boolean {
  return /time.?out|timed|err|fail|unknown|pending|invalid|absent|tbd|dnf|^[-+]?inf|^[<>~]\W?\d|^#(?:[A-Z/0]+[!?]|N\/?[AV]$)/i.test(
    text,
  );
}

/** As under a Markdown header. Dashes between commas or tabs are missing values instead. */
const RULE = /(?=.*(?:-{4}|={3}|\|[ :]*-{2}|-\|-|:-\||-\+-|--- +---|[─━═]))[-=+|:─-╿ ]+|-{3}|_[_ ]*|-{4,}(?:[,;\t]-*)+/;
const RULE_LINE = new RegExp(`^(?:${RULE.source})$`);

const DECORATIONS = [
  RULE,
  /(?:```|~~~)\w*/,
  /"?sep=.? *"?[,;\t]*/,
  // What databases, pandas, R, Julia and MATLAB print around values.
  /\(\d+ rows?(?: affected)?\)|\d+ rows? (?:in set|selected).*|shape: \(\d+, ?\d*\)|\[\d+ rows x \d+ columns\]/,
  /(?:(?:Name|Freq|Length): .*)?dtype: \S+/,
  /(?:>|>>>?|julia>|sqlite>|mysql>|\w+=[#>]|In \[\d+\]:) +[a-zA-Z_].*|Out\[\d+\]:/,
  /\d+(?:-element|[×x]\d+) [A-Za-z].*|[A-Za-z_]\w* =|Columns? \d+(?: (?:through|to|and) \d+)?:?/,
];
const DECORATION_LINE = new RegExp(`^(?:${DECORATIONS.map(({ source }) => source).join('|')})$`);

export function isRule(line: string): boolean {
  return RULE_LINE.test(line.trim());
}

/** Whether a line only frames the data: a rule, a code fence, a prompt or a printout's caption. */
export function isDecoration(line: string): boolean {
  return DECORATION_LINE.test(line.trim());
}
