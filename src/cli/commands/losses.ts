import { DISTRIBUTION_CATALOG } from '../../core/distributions/catalog.ts';
import { LOSS_CATALOG } from '../../core/losses/catalog.ts';
import type { Grid } from '../../presentation/page.ts';
import type { CommandOptions } from '../options.ts';
import { printResult } from '../output.ts';

interface CatalogEntry {
  readonly name: string;
  readonly summary: string;
  readonly parameters: readonly { readonly name: string; readonly meaning: string }[];
}

function describeEntry({ name, summary, parameters }: CatalogEntry): CatalogEntry {
  return { name, summary, parameters: parameters.map(({ name, meaning }) => ({ name, meaning })) };
}

function formatSignature({ name, parameters }: CatalogEntry): string {
  return parameters.length > 0 ? `${name}(${parameters.map((parameter) => parameter.name).join(', ')})` : name;
}

function createCatalogGrid(title: string, entries: readonly CatalogEntry[]): Grid {
  const rows = entries.flatMap((entry) => [
    [formatSignature(entry), entry.summary],
    ...entry.parameters.map(({ name, meaning }) => ['', `  ${name}: ${meaning}`]),
  ]);
  return { header: [title, ''], rows };
}

export async function runLosses(options: CommandOptions): Promise<void> {
  const [losses, distributions] = [LOSS_CATALOG.map(describeEntry), DISTRIBUTION_CATALOG.map(describeEntry)];
  const report = { losses, distributions, notes: [] };
  await printResult(report, options, {
    createPage: () => [
      createCatalogGrid('Losses', losses),
      [
        'Give parameters by name, as in --loss "huber(delta=2)". A scale that is left out comes from the data.',
        'A formula in the prediction h and a value y is a loss too, as in --loss "min((y - h)^2, 9)".',
      ],
      createCatalogGrid('Distributions', distributions),
    ],
    createRecords: () => [
      ['kind', 'name', 'summary'],
      ...losses.map((entry) => ['loss', formatSignature(entry), entry.summary]),
      ...distributions.map((entry) => ['distribution', formatSignature(entry), entry.summary]),
    ],
  });
}
