import { join } from 'node:path';
import { PROJECT_DIRECTORY } from '../../scripts/tools/project.ts';

/** Formats whose readers are loaded on demand, with the mean of each file's column `ms`. */
export const BINARY_FILES = [
  { name: 'types.parquet', mean: 2.75 },
  { name: 'report.xlsx', mean: 1.867 },
].map((file) => ({ ...file, path: join(PROJECT_DIRECTORY, 'test', 'unit', 'io', 'binary', 'fixtures', file.name) }));
