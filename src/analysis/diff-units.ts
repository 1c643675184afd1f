import { createDiagnostic, type Diagnostic } from '../common/diagnostic.ts';
import { quoteText } from '../common/messages.ts';
import { Refusal } from '../common/refusal.ts';
import { convertUnit, findUnit, type Unit } from '../io/cells/units.ts';
import { createValuesDataset, type Dataset } from './dataset.ts';

export interface NamedDataset {
  readonly name: string;
  readonly dataset: Dataset;
}

/** Every power of ten that is an exact double. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Rounds to 15 digits, so that 0.0123 s ties with 12.3 ms. `toPrecision` is ten times slower. */
function removeConversionError(value: number): number {
  const scale = POWERS_OF_TEN[14 - Math.floor(Math.log10(Math.abs(value)))];
  return scale === undefined ? value : Math.round(value * scale) / scale;
}

/** The unit of time or size that ends a name such as `latency_ms` or `time (s)`. One letter alone may be a variable. */
function findUnitInName(name = ''): string | undefined {
  const word = /\p{L}+(?=\W*$)/u.exec(name)?.[0] ?? '';
  const kind = /^[mhd]$/.test(word) ? undefined : findUnit(word)?.kind;
  return kind === 'time' || kind === 'size' ? word : undefined;
}

/** Both units, where they convert into each other. A shared denominator, as in `ns/op`, is ignored. */
function findConvertibleUnits(symbols: readonly string[]): Unit[] | undefined {
  const parts = symbols.map((symbol) => symbol.split('/'));
  const [first, second] = parts.map(([numerator]) => findUnit(numerator));
  return first && first.kind === second?.kind && parts[0][1] === parts[1][1] ? [first, second] : undefined;
}

/** The conversion of the candidate's datasets into the baseline's unit, and what it assumes. */
export function matchUnits(
  baseline: NamedDataset,
  candidate: NamedDataset,
): { convert: (dataset: Dataset) => Dataset; diagnostics: Diagnostic[] } {
  const sides = [baseline, candidate];
  const [baselineColumn, candidateColumn] = sides.map(({ dataset }) => dataset.name);
  const [target, source] = sides.map(({ dataset }) => dataset.unit ?? findUnitInName(dataset.name));
  const diagnostics: Diagnostic[] = [];
  if (baselineColumn !== undefined && candidateColumn !== undefined && baselineColumn !== candidateColumn) {
    const message = `Compared ${quoteText(baselineColumn)} in ${baseline.name} with ${quoteText(candidateColumn)} in ${candidate.name}.`;
    diagnostics.push(createDiagnostic('column-names-differ', message));
  }
  const unchanged = { convert: (dataset: Dataset): Dataset => dataset, diagnostics };
  if (target === source) return unchanged;
  if (target === undefined || source === undefined) {
    const [unit, { name }] = target === undefined ? [source!, baseline] : [target, candidate];
    diagnostics.push(
      createDiagnostic('unit-assumed', `${name} states no unit, so its values are taken to be in ${unit}.`, { unit }),
    );
    return unchanged;
  }
  const units = findConvertibleUnits([target, source]);
  if (!units) {
    const message = `${baseline.name} is in ${target} and ${candidate.name} is in ${source}, which do not convert into each other.`;
    throw new Refusal('data', 'unit-mismatch', message);
  }
  if (units[0].size === units[1].size) return unchanged;
  diagnostics.push(
    createDiagnostic('unit-converted', `Converted ${candidate.name} from ${source} to ${target}.`, { source, target }),
  );
  const convert = ({ sample, name }: Dataset): Dataset => {
    const values = sample!.values.map((value) => removeConversionError(convertUnit(value, units[1], units[0])));
    if (!values.every(Number.isFinite))
      throw new Refusal('data', 'overflow', `A value of ${candidate.name} is too large for a double in ${target}.`);
    return createValuesDataset(values, sample!.weights, { name, unit: target });
  };
  return { convert, diagnostics };
}
