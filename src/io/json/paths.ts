import type { RowSet } from '../../table/table.ts';
import type { ColumnBuilder } from '../columns/builder.ts';
import { enforceLimit } from '../limits.ts';

/**
 * How the values of arrays at one path become columns: `each` array is one (`results[0].times`), the arrays are rows
 * with a column for each of their `positions` (`points[][1]`), which are `headed` where the first row names them, or
 * all are `pooled` into one (`results[].times[]`).
 */
export type ArrayLayout = 'each' | 'positions' | 'headed' | 'pooled';

/** A path through the JSON, with every index left out. */
export class JsonPath {
  /** How many values had this path. For an array's items, these are the rows. */
  count = 0;
  /** How many of them were arrays or objects. */
  containerCount = 0;
  column: ColumnBuilder | undefined;
  /** The row that last gave `column` a cell, which reveals a duplicate key. */
  lastRow = -1;
  readonly positions: ColumnBuilder[] = [];
  /** The values of the first row, which may be a header. */
  readonly firstRow: string[] = [];
  /** Each array's own column, for `each`. */
  readonly arrays: ColumnBuilder[] = [];
  arrayLayout: ArrayLayout | undefined;
  /** For array items: the rows of the columns in their scope. */
  rowSet: RowSet | undefined;
  /** The nearest array items at or above this path. */
  readonly scope: JsonPath;
  readonly name: string;
  readonly fields = new Map<string, JsonPath>();
  private items: JsonPath | undefined;
  private lastField: JsonPath | undefined;
  /** The field that came after this one last time. */
  private nextField: JsonPath | undefined;
  readonly parent?: JsonPath;
  readonly key?: string;

  constructor(parent?: JsonPath, key?: string) {
    this.parent = parent;
    this.key = key;
    this.scope = parent && key !== undefined ? parent.scope : this;
    this.name = !parent ? '' : key === undefined ? `${parent.name}[]` : `${parent.name}.${key}`;
  }

  get item(): JsonPath {
    return (this.items ??= new JsonPath(this));
  }

  getField(key: string): JsonPath {
    // Records repeat their keys in order, and one comparison is cheaper than a lookup.
    const last = this.lastField;
    const field = last?.nextField?.key === key ? last.nextField : this.getOrCreateField(key);
    if (last) last.nextField = field;
    return (this.lastField = field);
  }

  private getOrCreateField(key: string): JsonPath {
    if (!this.fields.has(key)) enforceLimit('columns', this.fields.set(key, new JsonPath(this, key)).size);
    return this.fields.get(key)!;
  }
}

/** Fields of top-level records are named by their keys. */
export function formatColumnName(path: string): string {
  return path.replace(/^(?:\[\])?\./, '').replace(/^(?:\[\])?$/, 'values');
}
