import { ProgressLocation, window, type Uri } from 'vscode';
import type { Progress } from '../common/progress.ts';
import { AbortError } from './client/scheduler.ts';
import type { WorkerClient, WorkerSession } from './client/worker-client.ts';
import { escapeLabel } from './escape.ts';
import { getBaseName } from './uris.ts';

/** VS Code truncates a longer message to one line, unless it has a button. */
const MAX_COLLAPSED_LENGTH = 50;
/** A job that ends sooner shows no progress. */
const PROGRESS_DELAY_MS = 500;

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Resolves to the button that the user clicks, if any. */
export async function showWarning<Button extends { readonly title: string }>(
  message: string,
  buttons: readonly Button[] = [],
): Promise<Button | undefined> {
  const titles = buttons.map(({ title }) => escapeLabel(title));
  if (titles.length === 0 && message.length > MAX_COLLAPSED_LENGTH) titles.push('Close');
  const clicked = await window.showWarningMessage(escapeLabel(message), ...titles);
  return clicked === undefined ? undefined : buttons[titles.indexOf(clicked)];
}

export function showError(error: unknown): void {
  if (!(error instanceof AbortError)) void showWarning(getErrorMessage(error));
}

/** Runs a job that the user waits for. It supersedes the previous one, and shows its progress with a Cancel button. */
export function runCommandJob<T>(
  worker: WorkerClient,
  file: Uri,
  job: (session: WorkerSession) => Promise<T>,
): Promise<T> {
  worker.retainMemory();
  const controller = new AbortController();
  let showProgress: Progress | undefined;
  const progress: Progress = (fraction) => showProgress?.(fraction);
  const result = worker.run({ key: 'command', isUrgent: true, signal: controller.signal, progress }, (session) => {
    session.allowSupersession();
    return job(session);
  });
  const timer = setTimeout(() => {
    const title = `MinRisk is reading ${escapeLabel(getBaseName(file))}`;
    void window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (bar, token) => {
      let shownFraction = 0;
      token.onCancellationRequested(() => controller.abort());
      showProgress = (fraction) => {
        if (fraction <= shownFraction) return;
        bar.report({ increment: 100 * (fraction - shownFraction) });
        shownFraction = fraction;
      };
      return Promise.allSettled([result]);
    });
  }, PROGRESS_DELAY_MS);
  return result.finally(() => clearTimeout(timer));
}
