import assert from 'node:assert/strict';
import { iterateJson } from '../../../src/presentation/json.ts';

describe('iterateJson', () => {
  for (const groupCount of [0, 1, 100, 101, 250]) {
    it(`gives the text of JSON.stringify for ${groupCount} groups, from an array or an iterator`, () => {
      const groups = Array.from({ length: groupCount }, (_, index) => ({ key: ['\n  ]', index], groups: [] }));
      const report = { before: { groups: [] }, groups, notes: ['\n  "groups": []'] };
      const expected = JSON.stringify(report, undefined, 2);
      assert.equal([...iterateJson(report)].join(''), expected);
      assert.equal([...iterateJson({ ...report, groups: groups.values() })].join(''), expected);
    });
  }

  it('writes an infinity in any group as a string', () => {
    const groups = Array.from({ length: 150 }, (_, index) => ({ risk: index === 120 ? Infinity : 1 }));
    assert.equal(JSON.parse([...iterateJson({ groups })].join('')).groups[120].risk, 'Infinity');
  });
});
