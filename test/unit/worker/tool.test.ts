import assert from 'node:assert/strict';
import manifest from '../../../package.json' with { type: 'json' };
import { createToolSchema } from '../../../scripts/update-tool-schema.ts';
import { formatCompactJson } from '../../../src/worker/tool.ts';

describe('the language model tool', () => {
  it('declares the options of the request schema', () => {
    const omitDescriptions = (schema: object) =>
      JSON.stringify(schema, (key, value) => (key === 'description' ? undefined : value));
    assert.equal(
      omitDescriptions(manifest.contributes.languageModelTools[0].inputSchema),
      omitDescriptions(createToolSchema()),
      'Run node scripts/update-tool-schema.ts.',
    );
  });

  it('truncates a long result to valid JSON, and counts the omitted entries', () => {
    const groups = Array.from({ length: 10_000 }, (_, index) => ({ key: [`group ${index}`], text: 'x'.repeat(500) }));
    const json = formatCompactJson({ groups, high: Infinity });
    const result = JSON.parse(json);
    assert.ok(json.length <= 16_000);
    assert.equal(result.groups.length - 1 + result.groups.at(-1).omittedCount, 10_000);
    assert.equal(result.high, 'Infinity');
  });
});
