import type { JsonPath } from './paths.ts';

const MAX_SAMPLED_FIELD_COUNT = 100;

/**
 * The objects, at or below a path and outside any array, whose keys name the items of a list: those that hold nothing
 * but numbers, as `{"ann": 1, "bo": 2}` does, or nothing but records that are alike.
 */
export function findNamedLists(object: JsonPath): JsonPath[] {
  // The last field may be incomplete, so a long object is judged without it.
  const fields = [...object.fields.values()].slice(0, MAX_SAMPLED_FIELD_COUNT);
  const isList = fields.length > 1 && (areNumbers(fields) || areRecords(fields));
  return isList ? [object] : [...object.fields.values()].flatMap(findNamedLists);
}

function areNumbers(fields: JsonPath[]): boolean {
  const hasNumber = ({ column }: JsonPath): boolean => column !== undefined && column.count > 0;
  const isMissing = ({ column }: JsonPath): boolean => column?.invalidCount === 0;
  const isOneUnit = new Set(fields.filter(hasNumber).map(({ column }) => column!.units.unit?.kind)).size === 1;
  return isOneUnit && fields.every((field) => hasNumber(field) || isMissing(field));
}

/** A few long records of numbers are more likely columns, as pandas writes them. */
function areRecords(fields: JsonPath[]): boolean {
  const first = [...fields[0].fields.values()];
  const hasSimilarKeys = (record: JsonPath): boolean =>
    2 * first.filter(({ key }) => record.fields.has(key!)).length > first.length;
  const areColumns = first.length > fields.length && fields.some((field) => areNumbers([...field.fields.values()]));
  return !areColumns && fields.every(hasSimilarKeys);
}
