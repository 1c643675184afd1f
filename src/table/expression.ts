import { memoize } from '../common/memoize.ts';
import { quoteText } from '../common/messages.ts';
import { catchRefusal, deserializeError, type Span } from '../common/refusal.ts';
import { COMPARISONS, UNARY_OPERATIONS } from '../core/formula/operations.ts';
import { parseRowExpression } from '../core/formula/parser.ts';
import { getConstantValue, listNodes, type Expression, type Name } from '../core/formula/syntax.ts';
import { createFormulaRefusal } from '../core/formula/tokens.ts';
import { forEachBlock } from '../numeric/blocks.ts';
import {
  compareCodePoints,
  createNumberCells,
  encodeTextCells,
  expandDictionary,
  getAlignedValues,
  getColumnDiagnostics,
  isNumeric,
  requireSameRowSet,
} from './column.ts';
import { getTimestamps, MILLISECONDS_PER_DAY, parseIsoDate } from './dates.ts';
import { applyBinary, applyChoice, applyOperation, createOperand, type Operand, type ReadBlock } from './operand.ts';
import { findColumn, requireNumbers } from './select-column.ts';
import type { RowSelection } from './select-rows.ts';
import type { Column, Table } from './table.ts';

const BOOLEAN_NAMES = new Map([
  ['true', 1],
  ['false', 0],
]);

/** The two sides of a comparison, each with one number per row or one for all rows. */
type Sides = [Float64Array | number, Float64Array | number];

/** Evaluates the formula language over the columns of a table, and resolves its names. */
class ColumnEvaluator {
  /** The columns that were used. They share one row set. */
  readonly columns: Column[] = [];
  readonly #table: Table;
  readonly #text: string;

  constructor(table: Table, text: string) {
    this.#table = table;
    this.#text = text;
  }

  evaluate(node: Expression): Operand {
    switch (node.kind) {
      case 'number':
        return node.value;
      case 'string':
        return this.#refuse(
          node,
          `${quoteText(node.value)} is text, which can only be compared with a column. Put a column's name in backticks.`,
        );
      case 'name': {
        const column = this.#findColumn(node);
        return column
          ? createOperand(this.#getValues(column, node))
          : (getConstantValue(node) ?? BOOLEAN_NAMES.get(node.name.toLowerCase())!);
      }
      case 'unary':
        return applyOperation(UNARY_OPERATIONS[node.operation].value, this.evaluate(node.operand), 0);
      case 'binary': {
        const sides = node.operation in COMPARISONS ? this.#compareTexts(node.left, node.right) : undefined;
        const [left, right] = sides
          ? sides.map((side) => (typeof side === 'number' ? side : createOperand(side)))
          : [this.evaluate(node.left), this.evaluate(node.right)];
        return applyBinary(node.operation, left, right);
      }
      case 'choice':
        return applyChoice(this.evaluate(node.test), this.evaluate(node.yes), this.evaluate(node.no));
    }
  }

  /** Where either side is text, two operands whose order as numbers is that of the texts. */
  #compareTexts(left: Expression, right: Expression): Sides | undefined {
    if (left.kind === 'string' && right.kind !== 'string')
      return this.#compareTexts(right, left)?.reverse() as Sides | undefined;
    const column = left.kind === 'name' ? this.#findColumn(left) : undefined;
    if (column && right.kind === 'string') return this.#compareWithString(column, right);
    const other =
      column && right.kind === 'name' && !isNumeric(column)
        ? this.#findColumn(right, ` For text, write "${right.name}" in quotes.`)
        : undefined;
    if (!column || !other || isNumeric(other)) return undefined;
    const [timestamps, otherTimestamps] = [column, other].map(getTimestamps);
    if (timestamps && otherTimestamps) return [timestamps, otherTimestamps];
    const texts = [column.getText(), other.getText()];
    const ranks = new Map(
      [...new Set(texts.flatMap(({ dictionary }) => dictionary))]
        .sort(compareCodePoints)
        .map((text, rank) => [text, rank]),
    );
    return texts.map((text) =>
      expandDictionary(
        text,
        text.dictionary.map((entry) => ranks.get(entry)!),
      ),
    ) as Sides;
  }

  #compareWithString(column: Column, literal: Span & { readonly value: string }): Sides {
    const { value } = literal;
    const timestamp = parseIsoDate(value);
    if (Number.isFinite(timestamp)) {
      const timestamps = getTimestamps(column);
      if (!timestamps)
        this.#refuse(
          literal,
          `Column ${quoteText(column.name)} does not hold ISO 8601 dates such as 2026-03-15, so it cannot be compared with one.`,
        );
      // A date without a time stands for the whole day.
      const resolution = value.length === 10 ? MILLISECONDS_PER_DAY : 1;
      return [timestamps.map((time) => Math.floor(time / resolution)), timestamp / resolution];
    }
    if (value.trim() !== '' && Number.isFinite(Number(value)) && isNumeric(column))
      return [getAlignedValues(column), Number(value)];
    const text = column.getText();
    return [
      expandDictionary(
        text,
        text.dictionary.map((entry) => Math.sign(compareCodePoints(entry, value))),
      ),
      0,
    ];
  }

  /** `undefined` for a constant. A column hides a constant of the same name. */
  #findColumn(node: Name, advice = ''): Column | undefined {
    const { name } = node;
    const isConstant = getConstantValue(node) !== undefined || BOOLEAN_NAMES.has(name.toLowerCase());
    if (isConstant && !this.#table.columns.some((column) => column.name === name)) return undefined;
    const { value: column, error } = catchRefusal(() => findColumn(this.#table, name));
    if (error)
      throw deserializeError({
        ...error,
        message: error.message + advice,
        place: { text: this.#text, start: node.start, end: node.end },
      });
    requireSameRowSet(this.columns.at(0) ?? column, column);
    this.columns.push(column);
    return column;
  }

  #getValues(column: Column, { start, end }: Span): Float64Array {
    if (column.getNumbers().error?.code === 'too-few-numbers') return getAlignedValues(column);
    const { value, error } = catchRefusal(() => requireNumbers(column));
    if (error) throw deserializeError({ ...error, place: { text: this.#text, start, end } });
    return getAlignedValues(value);
  }

  #refuse(span: Span, message: string): never {
    throw createFormulaRefusal(this.#text, span, message);
  }
}

function evaluateExpression(
  table: Table,
  text: string,
): { readBlock: ReadBlock; columns: Column[]; isCondition: boolean } {
  const root = parseRowExpression(
    text,
    table.columns.map(({ name }) => name),
  );
  const evaluator = new ColumnEvaluator(table, text);
  const readBlock = evaluator.evaluate(root);
  if (typeof readBlock === 'number') throw createFormulaRefusal(text, root, `${quoteText(text)} uses no column.`);
  const isCondition =
    (root.kind === 'binary' && (root.operation in COMPARISONS || root.operation === '&&' || root.operation === '||')) ||
    (root.kind === 'unary' && root.operation === 'not');
  return { readBlock, columns: evaluator.columns, isCondition };
}

/** A column computed row by row. A row with a missing operand is missing, and one with no finite result is skipped. */
export function deriveColumn(table: Table, text: string): Column {
  const { readBlock, columns, isCondition } = evaluateExpression(table, text);
  const values = new Float64Array(columns[0].rowSet.rowCount);
  forEachBlock(0, values.length, (start, end) => values.set(readBlock(start, end), start));
  const numericColumns = [...new Set(columns)].filter(isNumeric);
  const operands = numericColumns.map(getAlignedValues);
  // An undefined result, such as 0 / 0, is skipped like an infinite one.
  const results = isCondition
    ? values
    : values.map((value, row) =>
        Number.isNaN(value) &&
        operands.length === new Set(columns).size &&
        operands.every((operand) => !Number.isNaN(operand[row]))
          ? Infinity
          : value,
      );
  const cells = { ...createNumberCells(results), diagnostics: numericColumns.flatMap(getColumnDiagnostics) };
  const format = (value: number): string | undefined =>
    Number.isFinite(value) ? String(isCondition ? value === 1 : value) : undefined;
  return {
    name: text.trim(),
    position: 0,
    rowSet: columns[0].rowSet,
    getNumbers: () => cells,
    getText: memoize(() => encodeTextCells(Array.from(results, format))),
    locateRows: columns[0].locateRows,
  };
}

export interface FilterResult extends RowSelection {
  /** The number of rows that were excluded because an operand is missing. */
  readonly undecidedCount: number;
  /** One of the columns in the condition. */
  readonly column: Column;
}

export function filterRows(table: Table, condition: string): FilterResult {
  const { readBlock, columns, isCondition } = evaluateExpression(table, condition);
  const { rowSet } = columns[0];
  const rows = new Uint32Array(rowSet.rowCount);
  const counts = { kept: 0, undecided: 0 };
  forEachBlock(0, rowSet.rowCount, (start, end) => {
    const values = readBlock(start, end);
    if (!isCondition && values.some((value) => value !== 0 && value !== 1 && !Number.isNaN(value)))
      throw createFormulaRefusal(
        condition,
        { start: 0, end: condition.length },
        `${quoteText(condition)} is no condition. Compare it with a value, as in status == 200.`,
      );
    let keptCount = counts.kept | 0;
    let decidedCount = 0;
    // It has no branch to mispredict: every row is written, and the cursor advances only past one that is kept.
    for (let index = 0; index < values.length; index++) {
      rows[keptCount] = (start + index) | 0;
      keptCount = (keptCount + +(values[index] > 0)) | 0;
      decidedCount = (decidedCount + +(values[index] >= 0)) | 0;
    }
    counts.kept = keptCount;
    counts.undecided += values.length - decidedCount;
  });
  return { rowSet, rows: rows.subarray(0, counts.kept), undecidedCount: counts.undecided, column: columns[0] };
}

/** The names that an expression mentions, or none if it does not parse. */
export function listExpressionNames(text: string): string[] {
  const root = catchRefusal(() => parseRowExpression(text, [])).value;
  return root ? listNodes(root).flatMap((node) => (node.kind === 'name' ? [node.name] : [])) : [];
}
