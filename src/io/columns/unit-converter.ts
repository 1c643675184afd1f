import { createDiagnostic, type Diagnostic } from '../../common/diagnostic.ts';
import { formatQuantity, quoteText } from '../../common/messages.ts';
import { createDataError, type SerializedError } from '../../common/refusal.ts';
import { scaleByPowerOfTen } from '../cells/decimal.ts';
import { convertUnit, findUnit, isCurrency, isMagnitude, type Unit } from '../cells/units.ts';

const SIZE_COLUMN_NAME = /size|used|avail|free|mem|disk|swap|rss|virt|^res$|capacity/i;
const MAGNITUDE_LETTERS = 'KMGT';

/** The unit that a header states, as in `time (ms)`, `memory [MiB]` or `latency_ms`. */
export function findHeaderUnit(name: string): Unit | undefined {
  const symbol = /[([]([^()[\]]{1,16})[)\]]\s*$|_([nuµm]s|sec|seconds|[kmg]i?b|bytes)$/i.exec(name.slice(-40));
  return symbol ? findUnit((symbol[1] ?? symbol[2]).trim()) : undefined;
}

/** Converts a column's values to one unit: the header's, or else the first in a cell. */
export class UnitConverter {
  unit: Unit | undefined;
  readonly #column: { readonly name: string; readonly declaredUnit?: string };
  #isDeclared = false;
  #conflict: { readonly unit: Unit; readonly line: number } | undefined;
  readonly #convertedSymbols = new Set<string>();
  #nonzeroCount = 0;
  #fractionCount = 0;

  constructor(column: { readonly name: string; readonly declaredUnit?: string }) {
    this.#column = column;
  }

  convert(value: number, unit: Unit, line: number): number {
    const target = (this.unit ??= this.#selectTarget(unit));
    let result = value;
    if (unit.kind === target.kind) result = convertUnit(value, unit, target);
    else if (this.#areMagnitudes(unit, target)) {
      const exponent = MAGNITUDE_LETTERS.indexOf(unit.kind) - MAGNITUDE_LETTERS.indexOf(target.kind);
      result = this.#isBinary() ? value * 1024 ** exponent : scaleByPowerOfTen(value, 3 * exponent);
    } else this.#conflict ??= { unit, line };
    if (unit.kind !== target.kind || unit.size !== target.size) this.#convertedSymbols.add(unit.symbol);
    if (result !== 0) this.#nonzeroCount++;
    if (isProperFraction(result)) this.#fractionCount++;
    return result;
  }

  /** Checks that `values`, with and without units, are all on one scale. */
  validate(values: Float64Array): { error?: SerializedError; diagnostics: Diagnostic[] } {
    const { unit } = this;
    if (!unit) return { diagnostics: [] };
    const column = `Column ${quoteText(this.#column.name)}`;
    const refuse = (detail: string): ReturnType<UnitConverter['validate']> => ({
      error: createDataError('mixed-units', `${column} mixes ${detail}.`),
      diagnostics: [],
    });
    const conflict = this.#conflict;
    if (conflict)
      return refuse(
        `units that cannot be converted: ${unit.symbol}, and ${conflict.unit.symbol} on line ${conflict.line}`,
      );
    const symbols = [...this.#convertedSymbols];
    const messages = symbols.length > 0 ? [`converted ${symbols.join(', ')} to ${unit.symbol}`] : [];
    if (symbols.length > 0 && [unit.symbol, ...symbols].some((symbol) => /^[kmgtp]b$/i.test(symbol)))
      messages.push('a kB or KB counts as 1,000 bytes, and a KiB as 1,024');
    if (symbols.length > 0 && MAGNITUDE_LETTERS.includes(unit.kind))
      messages.push(`took K, M, G and T for powers of ${this.#isBinary() ? '1,024' : '1,000'}`);
    const bareCount = countMatching(values, (value) => value !== 0) - this.#nonzeroCount;
    if (bareCount > 0 && !isCurrency(unit)) {
      const bareNumbers = `${formatQuantity(bareCount, 'number')} with no unit`;
      const isAmbiguous =
        (symbols.length > 0 && !this.#isDeclared) ||
        isMagnitude(unit) ||
        (unit.symbol === '%' && countMatching(values, isProperFraction) > this.#fractionCount);
      if (isAmbiguous) return refuse(`${unit.symbol} and ${bareNumbers}. Give every number its unit`);
      messages.push(`took ${bareNumbers} to be in ${unit.symbol}`);
    }
    return { diagnostics: messages.map((message) => createDiagnostic('unit-converted', `${column}: ${message}.`)) };
  }

  #selectTarget(cellUnit: Unit): Unit {
    const { name, declaredUnit } = this.#column;
    const declared = declaredUnit
      ? findUnit(declaredUnit)
      : (findHeaderUnit(name) ?? findUnit(/\S*$/.exec(name.slice(-40))![0]));
    this.#isDeclared = declared?.kind === cellUnit.kind;
    return this.#isDeclared ? declared! : cellUnit;
  }

  /** Without a header, nothing tells whether K is 1,000 or 1,024. */
  #areMagnitudes(...units: Unit[]): boolean {
    const isNamed = !/^(?:values|column \d+)$/.test(this.#column.name);
    return isNamed && units.every(({ kind }) => kind.length === 1 && MAGNITUDE_LETTERS.includes(kind));
  }

  #isBinary(): boolean {
    return SIZE_COLUMN_NAME.test(this.#column.name);
  }
}

function isProperFraction(value: number): boolean {
  return value !== 0 && Math.abs(value) < 1;
}

function countMatching(values: Float64Array, predicate: (value: number) => boolean): number {
  let count = 0;
  for (let index = 0; index < values.length; index++) if (predicate(values[index])) count++;
  return count;
}
