import { createDiagnostic, type Diagnostic } from '../common/diagnostic.ts';
import { memoize } from '../common/memoize.ts';
import { formatList, quoteText } from '../common/messages.ts';
import { isNumeric } from '../table/column.ts';
import { MISSING_CODE, type Column, type NumberCells, type Table } from '../table/table.ts';
import { convertUnit, findUnit } from './cells/units.ts';

const UNIT_COLUMN_NAME = /^(.*?)[ _.]?units?$/i;

/** `time_unit` qualifies the columns with `time` in their names, and a bare `unit` the value beside it. */
export function applyUnitColumns(table: Table): Table {
  const getLeafName = ({ name }: Column): string => name.replace(/^.*\]\./, '').toLowerCase();
  const unitColumns = new Map<Column, Column>();
  table.columns.forEach((unitColumn, index) => {
    const prefix = UNIT_COLUMN_NAME.exec(getLeafName(unitColumn))?.[1];
    if (prefix === undefined || isNumeric(unitColumn)) return;
    const isCandidate = (column: Column | undefined): column is Column =>
      column?.rowSet === unitColumn.rowSet && isNumeric(column);
    const targets = prefix
      ? table.columns.filter((column) => getLeafName(column).includes(prefix) && isCandidate(column))
      : [
          table.columns.find((column) => /^(?:value|score)$/.test(getLeafName(column))),
          table.columns[index - 1],
          table.columns[index + 1],
        ]
          .filter(isCandidate)
          .slice(0, 1);
    for (const target of targets) unitColumns.set(target, unitColumn);
  });
  if (unitColumns.size === 0) return table;
  const columns = table.columns.map((column) => {
    const unitColumn = unitColumns.get(column);
    return unitColumn ? { ...column, getNumbers: memoize(() => convertByUnitColumn(column, unitColumn)) } : column;
  });
  return { ...table, columns };
}

function convertByUnitColumn(column: Column, unitColumn: Column): NumberCells {
  const cells = column.getNumbers();
  const { codes, dictionary } = unitColumn.getText();
  const rows = cells.getRows();
  const usedCodes = [...new Set(rows.values().map((row) => codes[row]))].filter((code) => code !== MISSING_CODE);
  if (usedCodes.length === 0) return cells;
  const units = dictionary.map(findUnit);
  const target = units[usedCodes[0]];
  if (usedCodes.length === 1) return { ...cells, unit: cells.unit ?? target?.symbol };
  const symbols = formatList(
    usedCodes.slice(0, 5).map((code) => quoteText(dictionary[code])),
    usedCodes.length,
  );
  const addDiagnostic = (code: string, message: string): Diagnostic[] => [
    ...cells.diagnostics,
    createDiagnostic(code, `Column ${quoteText(column.name)}: ${message}.`),
  ];
  // A long table of several quantities is still useful once it is filtered or grouped.
  if (!target || usedCodes.some((code) => units[code]?.kind !== target.kind))
    return {
      ...cells,
      diagnostics: addDiagnostic(
        'mixed-units',
        `${quoteText(unitColumn.name)} lists units that cannot be converted (${symbols}); filter or group by it`,
      ),
    };
  return {
    ...cells,
    values: cells.values.map((value, index) => convertUnit(value, units[codes[rows[index]]] ?? target, target)),
    unit: target.symbol,
    diagnostics: addDiagnostic(
      'unit-converted',
      `converted the units in ${quoteText(unitColumn.name)} (${symbols}) to ${target.symbol}`,
    ),
  };
}
