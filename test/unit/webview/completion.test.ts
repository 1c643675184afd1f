import assert from 'node:assert/strict';
import { findCompletions } from '../../../src/webview/data/completion.ts';

const data = {
  columns: ['route', 'status', 'wait time'].map((name, index) => ({
    name,
    selector: name,
    position: index + 1,
    isNumeric: index > 0,
  })),
  completionValues: { column: 'route', literals: ['"/cart"', '"/search"'] },
};

describe('findCompletions', () => {
  it('offers every column where an operand starts, quoted if it is no identifier', () => {
    for (const text of ['', 'status == 200 && '])
      assert.deepEqual(findCompletions(text, data).items, ['route', 'status', '`wait time`']);
  });

  it('replaces the name that is being typed', () => {
    assert.deepEqual(findCompletions('status > 1 && ro', data), { start: 14, items: ['route'] });
  });

  it('offers the values of the compared column', () => {
    assert.deepEqual(findCompletions('route == "/s', data), { start: 9, items: ['"/search"'], column: 'route' });
  });

  it('names a column whose values are not loaded yet', () => {
    assert.deepEqual(findCompletions('`wait time` > ', data), { start: 14, items: [], column: 'wait time' });
  });

  it('offers nothing after a complete condition', () => {
    for (const text of ['route == "/cart"', 'status == 200 ']) assert.deepEqual(findCompletions(text, data).items, []);
  });
});
