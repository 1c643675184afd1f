// node scripts/update-tool-schema.ts: writes the language model tool's input schema into package.json.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { PROJECT_DIRECTORY } from './tools/project.ts';
import manifest from '../package.json' with { type: 'json' };
import { REQUEST_FIELDS } from '../src/analysis/schema.ts';
import { EXCLUDED_TOOL_OPTIONS, TOOL_OPERATIONS } from '../src/worker/tool.ts';

/** The union of the operations' options. A description names the operations that take the option. */
export function createToolSchema(): object {
  const operations = Object.entries(TOOL_OPERATIONS);
  // `summarize` comes last, since its `column` also takes an array.
  const fields = Object.assign(
    {},
    ...operations.toReversed().map(([, name]) => REQUEST_FIELDS[name]),
    REQUEST_FIELDS.read,
  );
  const options = Object.entries<z.ZodMiniType>(fields)
    .filter(([name]) => !EXCLUDED_TOOL_OPTIONS.includes(name))
    .map(([name, field]) => {
      const { description, type, anyOf, items, additionalProperties } = z.toJSONSchema(field);
      const users = operations.filter(([, operation]) => name in REQUEST_FIELDS[operation]).map(([label]) => label);
      const suffix = users.length % operations.length === 0 ? '' : ` For ${users.join(', ')}.`;
      return [name, { type, anyOf, items, additionalProperties, description: description + suffix }];
    });
  const schema = {
    type: 'object',
    properties: {
      operation: { type: 'string', enum: Object.keys(TOOL_OPERATIONS) },
      path: { type: 'string', description: 'The data file: an absolute path, or one relative to the workspace.' },
      candidatePath: { type: 'string', description: 'For diff: the file to compare with the baseline at `path`.' },
      ...Object.fromEntries(options),
    },
    required: ['operation', 'path'],
  };
  // Zod bounds every integer by the safe range, which tells a model nothing.
  return JSON.parse(
    JSON.stringify(schema, (_, value) => (Math.abs(value) === Number.MAX_SAFE_INTEGER ? undefined : value)),
  );
}

if (import.meta.main) {
  Object.assign(manifest.contributes.languageModelTools[0], { inputSchema: createToolSchema() });
  writeFileSync(join(PROJECT_DIRECTORY, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}
