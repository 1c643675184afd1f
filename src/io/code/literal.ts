/** What an element of an array in code is, where it is not a finite number. */
export type NonNumber = 'missing' | 'infinite' | 'text' | 'option' | 'ellipsis' | 'expression';

const TYPES =
  '(?:np\\.|numpy\\.|torch\\.|new )?(?:[uU]?[iI]nt\\d*|[fF]loat\\d*|double|Double|long|tensor|(?:Big)?Decimal|Number|Some|Just|[fiu]\\d+)';
const WRAPPED = new RegExp(
  `^(?:${TYPES}(?:\\.valueOf)?)?\\(\\s*(.*?)\\s*\\)$|^\\((?:float|double|int|long)\\) ?(.*)$|^(.*) as \\w+$`,
  's',
);
const DECIMAL =
  /^(\d[\d_']*\.?[\d_']*|\.\d[\d_']*)(?:(?:[eEdD]|f(?!(?:16|32|64|128)$))([-+]?\d+))?_?(?:[fiu](?:8|16|32|64|128|size)|[uU]?[lL]{0,2}|[lL]{1,2}[uU]|[fFdDmMn]|dp|sp)$/;
const RADIX = /^(0[xX][\da-fA-F_']+?|0[bB][01_']+?|0o[0-7_]+?)_?(?:[iu](?:8|16|32|64|size)|[uU]?[lL]{0,2}|n)$/;
const MISSING =
  /^(?:[\w:]+(?:\.|::))?(?:nan(?:32)?|na(?:_real_|_integer_)?|none|null|nil|nothing|missing|undefined|<na>|n\/a|--|)$/i;
const INFINITE = /^(?:[\w:]+(?:\.|::))?(?:inf|(?:positive_|negative_|neg_)?infinity|∞)$/i;

/** Parses one element, such as `1_000`, `2.5f`, `0xFF` or `np.float64(1.5)`. */
export function parseLiteral(element: string): number | NonNumber {
  if (/^(?:\.{3}|[…⋮⋯]|\.{3} ?\d+ more items?)$|\s(?:\.{3}|…)\s/.test(element)) return 'ellipsis';
  const option = /^(?:[A-Za-z_.][\w.]*|"[^"]*")\s*=(?![=>])\s*/.exec(element);
  if (option) return 'option';
  const [, sign, rest] = /^([-+−]?)\s*(.*)$/s.exec(element)!;
  const magnitude = parseUnsigned(rest);
  if (typeof magnitude !== 'number') return magnitude;
  if (!Number.isFinite(magnitude)) return 'infinite';
  return sign === '' || sign === '+' ? magnitude : -magnitude;
}

function parseUnsigned(text: string): number | NonNumber {
  const digits = DECIMAL.exec(text);
  if (digits) return Number(`${digits[1].replace(/[_']/g, '')}e${digits[2] ?? 0}`);
  const integer = RADIX.exec(text);
  if (integer) return Number(integer[1].replace(/[_']/g, ''));
  if (MISSING.test(text)) return 'missing';
  if (INFINITE.test(text)) return 'infinite';
  const quoted = /^(["'])(.*)\1$/s.exec(text);
  const inner = quoted ? quoted[2].trim() : WRAPPED.exec(text)?.slice(1).find(Boolean);
  if (inner === undefined) return /^[\p{L}_][\p{L}\d_]*$/u.test(text) ? 'text' : 'expression';
  const value = parseLiteral(inner);
  return quoted && typeof value !== 'number' && value !== 'missing' && value !== 'infinite' ? 'text' : value;
}
