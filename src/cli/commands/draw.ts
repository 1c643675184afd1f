import { pipeline } from 'node:stream/promises';
import { drawValues } from '../../analysis/distribution.ts';
import { parseDistribution } from '../../core/distributions/parse.ts';
import { parseRequest, type CommandOptions } from '../options.ts';

const LINES_PER_CHUNK = 4096;

function* formatChunks(values: Float64Array): Generator<string> {
  for (let start = 0; start < values.length; start += LINES_PER_CHUNK) {
    yield `${values.subarray(start, start + LINES_PER_CHUNK).join('\n')}\n`;
  }
}

export async function runDraw(options: CommandOptions): Promise<void> {
  const { distribution, size, seed } = parseRequest('draw', options);
  await pipeline(formatChunks(drawValues(parseDistribution(distribution!), size!, seed)), process.stdout);
}
