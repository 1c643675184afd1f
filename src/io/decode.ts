import { memoize } from '../common/memoize.ts';
import { ignoreProgress, type Progress } from '../common/progress.ts';
import type { Column, Table } from '../table/table.ts';
import type { ColumnBuilder, ColumnPlan } from './columns/builder.ts';
import type { CellSpanIndex } from './columns/cell-spans.ts';
import { dependsOnOtherColumns, dependsOnSeparator, inferDecimalSeparators } from './columns/decimal-separator.ts';
import { finishNumberCells } from './columns/number-cells.ts';
import { Pass, type PassResult, type Reader } from './columns/pass.ts';
import type { TextDictionary } from './columns/text-dictionary.ts';
import type { ReadSettings } from './options.ts';
import { COMMA, POINT } from './text/bytes.ts';
import { createStreamLocator, type Locate } from './text/locator.ts';
import type { SourcePosition, TextSource } from './text/source.ts';

/** A column of a text, which knows the byte spans of its cells. */
export interface TextColumn extends Column {
  readonly getSpans: () => CellSpanIndex;
}

export interface TextTable extends Table {
  readonly columns: readonly TextColumn[];
  /** Where another table starts, if one follows. */
  readonly next?: SourcePosition;
}

export interface DecodeJob {
  readonly settings: ReadSettings;
  readonly progress: Progress;
  /** Given for an open document. Then the first pass records the span of every cell. */
  readonly locate?: Locate;
  /** Selects the columns whose numbers the first pass decodes. The default is all. */
  readonly needsNumbers?: (name: string, position: number) => boolean;
  /** Selects the columns whose text the first pass decodes. The default is none. */
  readonly needsText?: (name: string) => boolean;
}

/** A pass for one column's text also decodes others with few distinct cells, which are the likely next keys. */
const MAX_KEY_COUNT = 2000;
const MAX_KEY_CELL_COUNT = 20_000_000;

type PlanColumn = (index: number, name: string) => Partial<ColumnPlan>;

interface PassOutput extends PassResult {
  /** In the order of creation. */
  readonly builders: ColumnBuilder[];
}

/** Runs the passes over one table, and keeps what each learns for the next. */
class TableDecoder {
  /** By builder index. `undefined` marks a column whose separator is ambiguous. */
  decimalSeparators: (number | undefined)[] = [];
  #needsAllNumbers: boolean;
  readonly #reader: Reader;
  readonly #source: TextSource;
  readonly #settings: ReadSettings;
  readonly #initialSeparator: number;

  constructor(reader: Reader, source: TextSource, settings: ReadSettings) {
    this.#reader = reader;
    this.#source = source;
    this.#settings = settings;
    this.#needsAllNumbers = !reader.skipsUnusedColumns;
    this.#initialSeparator = (settings.decimal ?? reader.dialect.decimal) === ',' ? COMMA : POINT;
  }

  runPass(plan: PlanColumn, progress = ignoreProgress): PassOutput {
    const planColumn = (index: number, name: string): ColumnPlan => ({
      decimalSeparator: this.decimalSeparators[index] ?? this.#initialSeparator,
      replacements: this.#settings.replacements,
      ...plan(index, name),
      ...(this.#needsAllNumbers && { skipsNumbers: false }),
    });
    for (;;) {
      const pass = new Pass(this.#source, { planColumn, progress });
      const result = this.#reader.read(pass);
      if (result) return { ...result, builders: pass.builders };
      this.#needsAllNumbers ||= pass.needsAllNumbers;
    }
  }

  /** The whole column decides its decimal separator, so a wrong guess from the first rows costs a second pass. */
  decodeNumbers(plan: PlanColumn, progress?: Progress): PassOutput {
    const { decimal } = this.#settings;
    const fieldSeparator = this.#reader.dialect.separator;
    let output = this.runPass(plan, progress);
    const mayHaveCommas = !decimal && (fieldSeparator !== ',' || this.#initialSeparator === COMMA);
    if (
      mayHaveCommas &&
      output.builders.some(dependsOnOtherColumns) &&
      output.builders.some((builder) => !builder.decodesNumbers)
    ) {
      this.#needsAllNumbers = true;
      output = this.runPass(plan, progress);
    }
    const { builders } = output;
    const inferred = decimal
      ? builders.map(() => this.#initialSeparator)
      : inferDecimalSeparators(builders, fieldSeparator);
    this.decimalSeparators = builders.map((builder, index) =>
      builder.decodesNumbers ? inferred[index] : builder.decimalSeparator,
    );
    const isMisread = (builder: ColumnBuilder, index: number): boolean =>
      (inferred[index] ?? builder.decimalSeparator) !== builder.decimalSeparator && dependsOnSeparator(builder);
    return builders.some(isMisread) ? this.runPass(plan, progress) : output;
  }
}

/** Runs a reader over a text. What `job` does not ask for takes another pass when it is first used. */
export function decodeTable(reader: Reader, source: TextSource, job: DecodeJob): TextTable {
  const { settings, locate = createStreamLocator(source), needsNumbers, needsText } = job;
  const decoder = new TableDecoder(reader, source, settings);
  const planFirstPass: PlanColumn = (index, name) => ({
    skipsNumbers: needsNumbers && !needsNumbers(name, index + 1),
    maxDictionarySize: needsText?.(name) ? Infinity : 0,
    recordsSpans: job.locate !== undefined,
  });
  const output = decoder.decodeNumbers(planFirstPass, job.progress);
  const { builders } = output;
  const decodeAllNumbers = memoize(() => decoder.decodeNumbers(() => ({})).builders);
  const dictionaries = builders.map(({ text }) => text);
  const decodeText = (index: number): TextDictionary => {
    const keyCount = builders.length * builders[index].rowSet.rowCount <= MAX_KEY_CELL_COUNT ? MAX_KEY_COUNT : 0;
    const plan: PlanColumn = (other) => ({
      skipsNumbers: true,
      maxDictionarySize: other === index ? Infinity : dictionaries[other] ? 0 : keyCount,
    });
    decoder.runPass(plan).builders.forEach(({ text }, other) => (dictionaries[other] ??= text));
    return dictionaries[index]!;
  };

  const indexes = new Map(builders.map((builder, index) => [builder, index]));
  const columns = output.columns.map((builder, order): TextColumn => {
    const index = indexes.get(builder)!;
    const { name, rowSet } = builder;
    const getSpans = memoize(
      () =>
        builder.spans ??
        decoder.runPass((other) => ({ skipsNumbers: true, recordsSpans: other === index })).builders[index].spans!,
    );
    const getNumbers = memoize(() => {
      const decoded = builder.decodesNumbers ? builder : decodeAllNumbers()[index];
      const isDecimalAmbiguous = decoder.decimalSeparators[index] === undefined;
      return finishNumberCells(decoded, { settings, fieldSeparator: reader.dialect.separator, isDecimalAmbiguous });
    });
    return {
      name,
      position: order + 1,
      rowSet,
      getNumbers,
      getText: memoize(() =>
        (dictionaries[index] ?? decodeText(index)).finish(rowSet.rowCount, settings, reader.unescape),
      ),
      getSpans,
      locateRows: (rows) => locate(rows.flatMap((row) => getSpans().findRowSpan(row) ?? [])),
    };
  });
  const hasCommas = output.columns.some((builder) => builder.decimalSeparator === COMMA && dependsOnSeparator(builder));
  const decimal = settings.decimal ?? (hasCommas ? ',' : '.');
  const { diagnostics, headerLine, next, defaultColumn } = output;
  const dialect = { ...reader.dialect, ...(reader.dialect.format !== 'array' && { decimal }) };
  return { columns, diagnostics, dialect, headerLine, next, defaultColumn };
}
