import '../../media/panel.css';
import { h, render } from 'preact';
import type { ExtensionMessage } from '../presentation/panel/protocol.ts';
import { App } from './app.tsx';
import { Store, type WebviewHost } from './state/store.ts';

declare function acquireVsCodeApi(): WebviewHost;

const FOCUSABLE_SELECTOR = ':is(button, input, select, summary, [tabindex]):not([tabindex="-1"])';

let isRenderScheduled = false;

/** Renders once for all the changes of one event. */
function scheduleRender(): void {
  if (isRenderScheduled) return;
  isRenderScheduled = true;
  queueMicrotask(() => {
    isRenderScheduled = false;
    preserveFocus(() => render(h(App, { store }), document.body));
  });
}

/** If `update` removes the focused control, focuses the nearest one before it that remains. */
function preserveFocus(update: () => void): void {
  const focused = document.activeElement;
  const controls = document.hasFocus() ? [...document.querySelectorAll<HTMLElement>(FOCUSABLE_SELECTOR)] : [];
  update();
  if (focused?.isConnected || document.activeElement !== document.body) return;
  const index = controls.indexOf(focused as HTMLElement);
  controls.findLast((control, other) => other < index && control.checkVisibility())?.focus({ preventScroll: true });
}

const store = new Store(acquireVsCodeApi(), scheduleRender);
window.addEventListener('message', ({ data }: MessageEvent<ExtensionMessage>) => store.receive(data));
store.post({ type: 'ready' });
scheduleRender();
