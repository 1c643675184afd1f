import { formatCount } from '../../common/messages.ts';
import { formatNumber } from '../../presentation/format.ts';
import type { NumberHover } from '../../worker/hover.ts';

const WIDTH = 340;
const HEIGHT = 50;
const MAX_BAR_HEIGHT = 32;

/** An image cannot use the theme's variables. */
const PALETTES = {
  light: { bar: '#2b7bd0', highlight: '#c75c00', text: '#555555' },
  dark: { bar: '#4a9eef', highlight: '#ffb547', text: '#b8b8b8' },
};

/** Highlights the cell's bin, or the label of the outliers that include it. No text from the file is embedded. */
export function createHistogramSvg({ histogram, statistics, rank }: NumberHover, isDarkTheme: boolean): string {
  const { counts, window, below, above } = histogram;
  const colors = isDarkTheme ? PALETTES.dark : PALETTES.light;
  const barWidth = WIDTH / counts.length;
  const maxCount = Math.max(...counts);
  const fraction = rank ? (rank.value / 2 - window.low / 2) / (window.high / 2 - window.low / 2) || 0 : NaN;
  const isInWindow = fraction >= 0 && fraction <= 1;
  const cellIndex = isInWindow ? Math.min(Math.floor(fraction * counts.length), counts.length - 1) : undefined;

  const shapes = counts.map((count, index) => {
    const height = count === 0 ? 0 : Math.max(2, Math.round((MAX_BAR_HEIGHT * count) / maxCount));
    const fill = index === cellIndex ? colors.highlight : colors.bar;
    return `<rect x="${index * barWidth}" y="${MAX_BAR_HEIGHT - height}" width="${barWidth - 1}" height="${height}" fill="${fill}"/>`;
  });
  if (cellIndex !== undefined)
    shapes.push(
      `<path d="M${(cellIndex + 0.5) * barWidth - 0.5} ${MAX_BAR_HEIGHT + 1}l4 5h-8z" fill="${colors.highlight}"/>`,
    );

  const formatBound = (bound: number, outlierCount: number, side: string): string =>
    formatNumber(bound, statistics.resolution) + (outlierCount > 0 ? ` (${formatCount(outlierCount)} ${side})` : '');
  const formatEmphasis = (hasCell: boolean): string => (hasCell ? `fill="${colors.highlight}" font-weight="bold"` : '');
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif" font-size="11" fill="${colors.text}">
<path d="M0 ${MAX_BAR_HEIGHT + 0.5}H${WIDTH - 1}" stroke="${colors.text}" stroke-opacity="0.5"/>${shapes.join('')}
<text y="${HEIGHT - 2}" ${formatEmphasis(fraction < 0)}>${formatBound(window.low, below, 'lower')}</text>
<text x="${WIDTH - 1}" y="${HEIGHT - 2}" text-anchor="end" ${formatEmphasis(fraction > 1)}>${formatBound(window.high, above, 'higher')}</text></svg>`;
}
