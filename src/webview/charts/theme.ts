import type { ColorToken } from './chart-spec.ts';

type ThemeColor = ColorToken | 'grid' | 'background';

export interface ChartTheme {
  readonly font: string;
  /** A color of the stylesheet, at an opacity from 0 to 1. */
  readonly getColor: (token: ThemeColor, opacity?: number) => string;
}

export function readTheme(): ChartTheme {
  const style = getComputedStyle(document.body);
  return {
    font: style.fontFamily,
    getColor: (token, opacity = 1) => {
      const color = style.getPropertyValue(`--${token}`);
      return opacity === 1 ? color : `color-mix(in srgb, ${color} ${opacity * 100}%, transparent)`;
    },
  };
}

/** VS Code changes theme by rewriting the root's variables and the body's class. Returns a function that stops watching. */
export function watchTheme(onChange: () => void): () => void {
  const observer = new MutationObserver(onChange);
  observer.observe(document.documentElement, { attributeFilter: ['style'] });
  observer.observe(document.body, { attributeFilter: ['class'] });
  return () => observer.disconnect();
}
