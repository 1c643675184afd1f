import type { PanelReport } from './reports/types.ts';

/** A report on its way to the webview. VS Code sends messages as JSON, which would turn infinities into null. */
export type PackedReport = string;

/** An infinity becomes a number that overflows when it is parsed. Its placeholder has bare quotes, so no string contains one. */
export function packReport(report: PanelReport): PackedReport {
  return JSON.stringify(report, (_key, value: unknown) =>
    value === Infinity || value === -Infinity ? { $infinity: Math.sign(value) } : value,
  ).replace(/\{"\$infinity":(-?1)\}/g, '$1e999');
}

export function unpackReport(packed: PackedReport): PanelReport {
  return JSON.parse(packed) as PanelReport;
}
