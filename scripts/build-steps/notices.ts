import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';
import { DIST_DIRECTORY, PROJECT_DIRECTORY } from '../tools/project.ts';

/** Writes the license of every package that has code or a font in the bundles. */
export function writeNotices(metafiles: Metafile[]): void {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)),
  );
  const packageDirectories = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
  );
  const notices = [...packageDirectories].sort().map((directory) => formatNotice(join(PROJECT_DIRECTORY, directory)));
  const text = ['MinRisk includes the following software.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`);
  writeFileSync(join(DIST_DIRECTORY, 'THIRD-PARTY-NOTICES.txt'), `${text}\n`);
}

function formatNotice(directory: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  const files = readdirSync(directory).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no license file in ${directory}.`);
  const texts = files.map((file) => readFileSync(join(directory, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}
