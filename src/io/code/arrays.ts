import type { Span } from '../../common/refusal.ts';
import { decodeExcerpt, decodeText, isLineEnd, SEMICOLON } from '../text/bytes.ts';
import { parseElements, type Elements } from './elements.ts';
import { scanGroups, SEMICOLON_GAP, type CodeText, type Group } from './groups.ts';
import { SpanList } from './span-list.ts';

/** An array of numbers in source text. Offsets are in bytes. */
export interface FoundArray extends Span, Omit<Elements, 'otherCount' | 'rowLengths'> {
  readonly line: number;
  /** The variable, key or argument that it is assigned to. */
  readonly name?: string;
  readonly isClosed: boolean;
  /** The length of a row, for a matrix. */
  readonly width?: number;
  /** It has strings too, as pairs of a name and a number do. */
  readonly hasLabels: boolean;
  readonly hasOctals: boolean;
  /** Whether its context shows that it is a shape, a color or the like. */
  readonly isSetting: boolean;
}

const CONSTRUCTOR =
  /(?:^|[^\w])(?:c|(?:\w+)?[lL]istOf|\w*[aA]rrayOf|asList|of|from|List|Array|Seq|Vector|array|list|vector|vec|tuple|qw|cbind|rbind|mean|median|AVERAGE|MEDIAN|SUM)(?:<[\w<>]*>|\[\w+\])?$/;
const TYPED_ARRAY = /(?:^|\W)(?:vec!|Float\d*|U?Int\d*|Any|Real|Union\{.*\}|ARRAY|array|return|in|[\w]+!)$/;
const KEYWORD = /(?:^|\W)(?:return|in|yield|print)\s*$/;
const SETTING_NAME =
  /(?:^|_|\b)(?:shape|reshape|figsize|dims?|axes|strides?|padding|colou?rs?|rgba?|hsla?|[xy]lim|zeros|ones|empty|permute|transpose)\W*$/i;
/** These also end the names of measurements, such as `file_size`, so they mark only a short array or an argument. */
const POSSIBLE_SETTING_NAME = /(?:^|_|\b)(?:size|axis|kernel|version|index)\W*$/i;
const MAX_SETTING_LENGTH = 4;
const VARIABLE = /([\p{L}_$#][\p{L}\d_.$#]*)["']?\s*(?:\[[^\]]*\]\s*)*(?::[^=:]*)?(?::?=|<-|:)[^=:]*$/u;
/** `a, b = `, and the values before the array. */
const MULTIPLE_ASSIGNMENT =
  /^\s*(?:(?:var|local|my) +)?\(?((?:[\p{L}_$@][\p{L}\d_.]* *, *)+[\p{L}_$@][\p{L}\d_.]*)\)? *:?=((?:[^,()[\]{}]*,)*)[^,]*$/u;
const CONTEXT_LENGTH = 120;

/** The arrays of numbers in source text, in order. Linear in its length. */
export function findArrays(code: CodeText): FoundArray[] {
  const { bytes } = code;
  const arrays: FoundArray[] = [];
  /** The targets of a multiple assignment that have no value yet. */
  let targets: string[] = [];
  const findName = (array: FoundArray, before: string): string | undefined => {
    const previous = arrays.at(-1);
    if (previous && targets.length > 0) {
      const separator = /^\)*((?:\s*,[^,=;\n]*?)*\s*,)\s*(?:\[\d*\])?[\w.(]*$/.exec(
        decodeExcerpt(bytes, previous.end, array.start),
      );
      if (separator) return targets.splice(0, separator[1].split(',').length - 1).at(-1);
    }
    const assignment = MULTIPLE_ASSIGNMENT.exec(before);
    targets = assignment?.[1].split(/ *, */) ?? [];
    if (!assignment) return VARIABLE.exec(before.replace(/^.*[\])}]\s*[,;]/, ''))?.[1];
    const isOnlyValue = !assignment[2] && !/^\)*\s*,/.test(decodeText(bytes, array.end, array.end + 20));
    return isOnlyValue ? targets.splice(0).join(', ') : targets.splice(0, assignment[2].split(',').length).at(-1);
  };
  const visit = (group: Group, depth: number): void => {
    const { wordCount, children, open } = group;
    const isWrapper = wordCount === 0 || (wordCount === 1 && children[0]?.open === group.getWord(0).start);
    const before = isWrapper ? '' : getTextBefore(bytes, open);
    const array = isWrapper ? undefined : parseArray(code, group, before, depth > 0);
    if (array) arrays.push({ ...array, name: findName(array, before) });
    else for (const child of children) visit(child, depth + 1);
  };
  scanGroups(code, (group) => visit(group, 0));
  return arrays;
}

function getTextBefore(bytes: Uint8Array, offset: number): string {
  let start = offset;
  while (start > 0 && start > offset - CONTEXT_LENGTH && !isLineEnd(bytes[start - 1])) start--;
  return decodeText(bytes, start, offset);
}

function parseArray(
  { bytes, syntax }: CodeText,
  group: Group,
  before: string,
  isNested: boolean,
): FoundArray | undefined {
  const { wordCount, children, open, end, line, isClosed } = group;
  const bracket = String.fromCharCode(bytes[open]);
  if (!mayHoldData(bracket, before)) return undefined;
  const found = parseElements(bytes, group, bracket === '(' && /\bc$/.test(before));
  const { elements, numberCount, otherCount, rowLengths, keys } = found;
  let { defect } = found;
  const isTruncated = defect?.kind === 'ellipsis' && children.length > 0 && children.length === wordCount - 1;
  const isNumeric = keys ? numberCount > 0 : numberCount >= otherCount && (numberCount > 0 || defect !== undefined);
  const isBlock = isNumeric && bracket === '{' && otherCount > 0 && bytes.subarray(open, end).includes(SEMICOLON);
  if ((!isNumeric && !isTruncated) || isBlock) return undefined;
  if (wordCount === 2 && group.getGapBefore(1) === SEMICOLON_GAP && rowLengths.every((length) => length === 1)) {
    // Rust's `[f64; 3]` is a type, and `vec![0.0; 100]` repeats a value.
    if (otherCount > 0) return undefined;
    if (/!$|\b(?:let|const|static)\b/.test(before)) defect = { kind: 'expression', start: open, end };
  }
  const isMatrix = rowLengths.length > 1 && rowLengths[0] > 1 && rowLengths.every((length) => length === rowLengths[0]);
  // One number in brackets is most often a length, as in Go's `[3]float64`.
  const isLength =
    elements.length < 2 && (!/^\s*$|=|<-/.test(before) || /^ ?[\w[]/.test(decodeText(bytes, end, end + 2)));
  const context = before.slice(-40).replace(/([a-z])([A-Z])/g, '$1_$2');
  const isArgument = isNested && /\b(?:index|size|axis) ?= ?$/.test(context);
  const hasSettingName =
    SETTING_NAME.test(context) ||
    isArgument ||
    (elements.length <= MAX_SETTING_LENGTH && POSSIBLE_SETTING_NAME.test(context));
  return {
    elements,
    keys,
    numberCount,
    start: open,
    end,
    line,
    isClosed,
    width: isMatrix ? rowLengths[0] : undefined,
    hasLabels: otherCount > 0,
    hasOctals: syntax.hasOctals ?? (bracket === '{' && /\b(?:u?int\w*|long|short|char|unsigned)\b/.test(before)),
    defect,
    isSetting: isLength || hasSettingName || (keys !== undefined && rowLengths.length === 1),
  };
}

/** Distinguishes an array from indexing and from the arguments of a call. */
function mayHoldData(bracket: string, before: string): boolean {
  if (bracket === '{') return true;
  if (bracket === '[') return !/[\w\])]$/.test(before) || TYPED_ARRAY.test(before);
  return !/[\w\])>!]$/.test(before) || CONSTRUCTOR.test(before) || KEYWORD.test(before);
}

/** Shapes and colors count only where there is nothing else. */
export function selectDataArrays(arrays: FoundArray[]): FoundArray[] {
  const dataArrays = arrays.filter(({ isSetting }) => !isSetting);
  return dataArrays.length > 0 ? dataArrays : arrays;
}

/** Makes one matrix of tuples of one length with only commas between them, as points and SQL's rows are written. */
export function joinTuples(arrays: FoundArray[], bytes: Uint8Array): FoundArray[] {
  const [first] = arrays;
  const isRow = ({ start, elements, width, defect, isClosed, name }: FoundArray, index: number): boolean =>
    isClosed &&
    !defect &&
    width === undefined &&
    elements.length === first.elements.length &&
    (index === 0 ||
      ((!name || name === first.name) &&
        /^\),?\s*\($/.test(decodeExcerpt(bytes, arrays[index - 1].end - 1, start + 1))));
  if (arrays.length < 2 || !arrays.every(isRow)) return arrays;
  const elements = new SpanList();
  for (const array of arrays) for (const span of array.elements) elements.add(span.start, span.end);
  const numberCount = arrays.reduce((sum, array) => sum + array.numberCount, 0);
  return [{ ...first, elements, numberCount, end: arrays.at(-1)!.end, width: first.elements.length }];
}
