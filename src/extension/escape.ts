/**
 * For a lens, a quick pick, the status bar or a notification. These render `$(name)` as an icon or
 * `[text](command:…)` as a link and have no common escape, so a zero-width space goes before the parenthesis.
 */
export function escapeLabel(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').replace(/(?<=[$\]])\(/g, '\u200b(');
}

export function truncateText(text: string, maxLength = 40): string {
  const characters = [...text.slice(0, 2 * maxLength + 1)];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join('')}…` : text;
}
