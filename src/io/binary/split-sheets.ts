// read-excel-file takes quadratic time on a long sheet, and then overflows the stack. So it is given many short ones.
import { decodeText, encodeText } from '../text/bytes.ts';

const PART_LENGTH = 1 << 20;
const WORKBOOK_PATH = 'xl/workbook.xml';
const RELATIONSHIPS_PATH = 'xl/_rels/workbook.xml.rels';
const ROW_START = /(<(?:\w+:)?row r=")(\d+)/g;

/** Replaces each long worksheet in an archive's `files` by consecutive sheets of the same name. */
export function splitLongSheets(files: Record<string, Uint8Array>): void {
  let workbook = decodeText(files[WORKBOOK_PATH]);
  const relationships = decodeText(files[RELATIONSHIPS_PATH] ?? new Uint8Array(0)).replace(
    /<(?:\w+:)?Relationship [^<>]*\/>/g,
    (tag) => {
      const [id, target] = [/ Id="([^"]*)"/, / Target="([^"]*)"/].map((pattern) => pattern.exec(tag)?.[1] ?? '');
      const path = `xl/${target.replace(/^\/xl\//, '')}`;
      if (!tag.includes('/worksheet"') || !(files[path]?.length > PART_LENGTH)) return tag;
      const suffixes = splitRows(decodeText(files[path])).map((xml, index) => {
        const suffix = index > 0 ? `.${index}.xml` : '';
        files[path + suffix] = encodeText(xml);
        return suffix;
      });
      const repeatTag = (original: string): string =>
        suffixes
          .map((suffix) =>
            original.replace(`"${id}"`, () => `"${id}${suffix}"`).replace(`"${target}"`, () => `"${target}${suffix}"`),
          )
          .join('');
      workbook = workbook.replace(/<(?:\w+:)?sheet [^<>]*\/>/g, (sheet) =>
        sheet.includes(`:id="${id}"`) ? repeatTag(sheet) : sheet,
      );
      return repeatTag(tag);
    },
  );
  files[WORKBOOK_PATH] = encodeText(workbook);
  files[RELATIONSHIPS_PATH] = encodeText(relationships);
}

/** Each part is a worksheet of its own, whose rows are numbered from the end of the previous part. */
function splitRows(xml: string): string[] {
  const findRow = (from: number): number => {
    ROW_START.lastIndex = from;
    return ROW_START.exec(xml)?.index ?? -1;
  };
  const firstRow = findRow(0);
  const dataEnd = xml.search(/<\/(?:\w+:)?sheetData>/);
  if (firstRow < 0 || dataEnd < 0) return [xml];
  const [prefix, suffix] = [xml.slice(0, firstRow), xml.slice(dataEnd)];
  // It is repeated in every part.
  if (prefix.length > PART_LENGTH) return [xml];
  const closingTags = `${/^<[^>]*>/.exec(suffix)![0]}${suffix.slice(suffix.lastIndexOf('</'))}`;
  const parts: string[] = [];
  for (let start = firstRow, lastNumber = 0; start < dataEnd;) {
    const next = findRow(start + PART_LENGTH);
    const end = next < 0 ? dataEnd : next;
    const base = lastNumber;
    const rows = xml
      .slice(start, end)
      .replace(ROW_START, (_, opening: string, number: string) => opening + ((lastNumber = Number(number)) - base));
    parts.push(prefix + rows + closingTags);
    start = end;
  }
  return parts;
}
