import { commands, QuickPickItemKind, window, type QuickPickItem, type Uri } from 'vscode';
import { quoteText } from '../common/messages.ts';
import type { ReaderOverrides } from '../presentation/panel/protocol.ts';
import { SEPARATOR_NAMES } from '../table/table.ts';
import { COMMON_ENCODINGS } from './encodings.ts';
import { escapeLabel } from './escape.ts';
import type { Fix } from './fixes.ts';
import { findOpenDocument } from './input.ts';
import { listOverrides } from './labels.ts';
import { runCommandJob } from './notifications.ts';
import type { Services } from './services.ts';
import { findViewColumn } from './tabs.ts';
import { getBaseName } from './uris.ts';

interface OverrideItem extends QuickPickItem {
  /** Resolves to the file's new overrides, or to undefined if a prompt is dismissed. */
  readonly apply?: () => Promise<ReaderOverrides | undefined> | ReaderOverrides;
}

type DialectField = 'separator' | 'header' | 'decimal';

const DIALECT_OPTIONS: { title: string; field: DialectField; options: [value: string | boolean, label: string][] }[] = [
  {
    title: 'separator',
    field: 'separator',
    options: Object.entries(SEPARATOR_NAMES).map(([value, name]) => [value, `Separated by ${name}s`]),
  },
  {
    title: 'header',
    field: 'header',
    options: [
      [true, 'The first row is a header'],
      [false, 'The first row is data'],
    ],
  },
  {
    title: 'decimal separator',
    field: 'decimal',
    options: [
      ['.', 'Decimal point, as in 1,234.5'],
      [',', 'Decimal comma, as in 1.234,5'],
    ],
  },
];

/** Applies a fix, after its prompt if it has one. Resolves to whether the file's overrides were changed. */
export async function applyFix(services: Services, uri: Uri, fix: Fix): Promise<boolean> {
  const key = uri.toString();
  const current = services.overrides.get(key) ?? {};
  const overrides = await {
    none: () => mergeOverrides(current, fix.overrides),
    all: () => pickOverrides(services, uri, current),
    encoding: () => pickEncoding(uri, current),
    replace: () => promptReplacement(current, fix.cellText),
  }[fix.prompt ?? 'none']();
  if (overrides) services.overrides.set(key, overrides);
  return overrides !== undefined;
}

/** Lists of missing-value codes and replacements are extended; any other field is replaced. */
function mergeOverrides(current: ReaderOverrides, added: ReaderOverrides = {}): ReaderOverrides {
  const missing = [...new Set([current.missing ?? [], added.missing ?? []].flat())];
  return { ...current, ...added, missing, replace: { ...current.replace, ...added.replace } };
}

async function pickOverrides(
  { panelWorker, inputs }: Services,
  uri: Uri,
  current: ReaderOverrides,
): Promise<ReaderOverrides | undefined> {
  const layout = await runCommandJob(panelWorker, uri, async (session) =>
    session.jobs.getLayout((await inputs.resolve({ uri: uri.toString() }, session)).input),
  );
  const format = layout?.dialect.format;
  const hasText = format !== 'parquet' && format !== 'xlsx';
  const items: OverrideItem[] = [
    ...(Object.keys(current).length > 0 ? [{ label: '$(discard) Detect everything again', apply: () => ({}) }] : []),
    ...DIALECT_OPTIONS.filter(({ field }) => hasText || layout?.dialect[field] !== undefined).flatMap(
      ({ title, field, options }) => [
        createSeparator(title),
        ...options.map(([value, label]) => {
          const detected = layout?.dialect[field] === value ? 'detected' : undefined;
          return createItem(
            label,
            () => ({ ...current, [field]: value }),
            current[field] === value ? 'your choice' : detected,
          );
        }),
      ],
    ),
    createSeparator('cells'),
    ...listCellItems(current),
    createSeparator('file'),
    createItem('Table number…', () => promptTableNumber(current), current.table?.toString()),
    ...(layout?.sheets ?? []).map((sheet) =>
      createItem(
        `Sheet ${quoteText(sheet)}`,
        () => ({ ...current, sheet }),
        current.sheet === sheet ? 'your choice' : undefined,
      ),
    ),
    ...(hasText ? [createItem('Encoding…', () => pickEncoding(uri, current), current.encoding)] : []),
  ];
  const picked = await window.showQuickPick(items, {
    title: `How to read ${escapeLabel(getBaseName(uri))}`,
    placeHolder: 'Your choice applies to the commands, the lenses, the hover and the panel',
  });
  return picked?.apply?.();
}

function listCellItems(current: ReaderOverrides): OverrideItem[] {
  const { missing = [], replace = {} } = current;
  const createRemoval = (single: ReaderOverrides, remainder: ReaderOverrides): OverrideItem =>
    createItem(listOverrides(single)[0], () => ({ ...current, ...remainder }), 'your choice; select to remove');
  const replacements = Object.entries(replace);
  return [
    ...missing.map((text) =>
      createRemoval({ missing: [text] }, { missing: missing.filter((other) => other !== text) }),
    ),
    ...replacements.map((entry, index) =>
      createRemoval(
        { replace: Object.fromEntries([entry]) },
        { replace: Object.fromEntries(replacements.toSpliced(index, 1)) },
      ),
    ),
    createItem('Treat a cell as missing…', () => promptMissingCode(current)),
    createItem('Read a cell as a number…', () => promptReplacement(current)),
    ...(missing.includes('none')
      ? []
      : [createItem('Keep codes such as -9999 as numbers', () => mergeOverrides(current, { missing: ['none'] }))]),
  ];
}

/** An item with a description is checked. */
function createItem(label: string, apply: OverrideItem['apply'], description?: string): OverrideItem {
  return { label: `$(${description ? 'check' : 'blank'}) ${escapeLabel(label)}`, description, apply };
}

function createSeparator(label: string): OverrideItem {
  return { label, kind: QuickPickItemKind.Separator };
}

async function promptMissingCode(current: ReaderOverrides): Promise<ReaderOverrides | undefined> {
  const text = await window.showInputBox({ title: 'Treat a cell as missing', placeHolder: 'timeout' });
  return text?.trim() ? mergeOverrides(current, { missing: [text.trim()] }) : undefined;
}

async function promptReplacement(current: ReaderOverrides, cellText?: string): Promise<ReaderOverrides | undefined> {
  const parse = (input = ''): Record<string, number> | undefined => {
    const [, text, value] = /^\s*(\S.*?)\s*=\s*([^=\s]+)\s*$/.exec(input) ?? [];
    return Number.isFinite(Number(value)) ? { [text]: Number(value) } : undefined;
  };
  const value = cellText === undefined ? '' : `${cellText}=`;
  const replace = parse(
    await window.showInputBox({
      title: 'Read a cell as a number',
      placeHolder: 'timeout=30000',
      prompt: 'TEXT=VALUE, such as timeout=30000',
      value,
      valueSelection: [value.length, value.length],
      validateInput: (input) =>
        parse(input) ? undefined : 'Expected TEXT=VALUE with a finite number, such as timeout=30000.',
    }),
  );
  return replace && mergeOverrides(current, { replace });
}

async function promptTableNumber(current: ReaderOverrides): Promise<ReaderOverrides | undefined> {
  const input = await window.showInputBox({
    title: 'Which table of the file?',
    prompt: 'Tables are numbered from 1. Leave empty to detect it',
    value: current.table?.toString(),
    validateInput: (text) => (/^([1-9]\d*)?$/.test(text.trim()) ? undefined : 'Expected a positive integer.'),
  });
  return input === undefined ? undefined : { ...current, table: Number(input) || undefined };
}

async function pickEncoding(uri: Uri, current: ReaderOverrides): Promise<ReaderOverrides | undefined> {
  // VS Code decodes an open document, so its own picker must choose.
  if (findOpenDocument(uri.toString())) {
    await window.showTextDocument(uri, { viewColumn: findViewColumn(uri) });
    await commands.executeCommand('workbench.action.editor.changeEncoding');
    return undefined;
  }
  const items = Object.entries(COMMON_ENCODINGS).map(([label, description]) => ({ label, description }));
  const title = `Encoding of ${escapeLabel(getBaseName(uri))}`;
  const picked = await window.showQuickPick(items, { title, matchOnDescription: true });
  return picked && { ...current, encoding: picked.label };
}
