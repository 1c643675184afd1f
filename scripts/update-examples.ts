// node scripts/update-examples.ts [GLOB]: writes the actual output into the console examples that differ from it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findExamples, matchesExample, runConsoleExample } from './tools/examples.ts';
import { PROJECT_DIRECTORY } from './tools/project.ts';

for (const example of findExamples(process.argv.at(2)).filter(({ language }) => language === 'console')) {
  const actual = runConsoleExample(example);
  if (matchesExample(actual, example)) continue;
  const path = join(PROJECT_DIRECTORY, example.path);
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace(example.text, () => actual),
  );
  console.log(`Updated ${example.path}: ${actual.split('\n')[0]}`);
}
