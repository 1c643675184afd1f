import assert from 'node:assert/strict';
import { moveArray, moveSelection } from '../../../src/extension/panel/move-spans.ts';

/** `marked` has the span between ‹ and ›, and the text that is replaced between « and ». Returns the span's new text. */
function applyChange(move: typeof moveSelection, marked: string, text: string): string {
  const getOffset = (mark: string) => marked.slice(0, marked.indexOf(mark)).replace(/[‹›«»]/g, '').length;
  const before = marked.replace(/[‹›«»]/g, '');
  const [from, to] = [getOffset('«'), getOffset('»')];
  const character = from - before.slice(0, from).lastIndexOf('\n') - 1;
  const change = { rangeOffset: from, rangeLength: to - from, text, range: { start: { character } } };
  const { start, end } = move({ start: getOffset('‹'), end: getOffset('›') }, change);
  return (before.slice(0, from) + text + before.slice(to)).slice(start, Math.max(start, end));
}

describe('moveSelection', () => {
  const cases = [
    ['moves with an edit before it', '«a» ‹1 2› 9', 'longer\n', '1 2'],
    ['ignores an edit after it', '‹1 2› «9»', '', '1 2'],
    ['grows when typed into', '‹1«» 2› 9', ' 5', '1 5 2'],
    ['takes a digit typed against its end', '‹1 2›«» 9', '5', '1 25'],
    ['takes a sign typed against its start', '9 «»‹1 2›', '-', '-1 2'],
    ['does not take a new line after it', '‹1 2›«»', '0\r\n7 8', '1 20'],
    ['does not take a new line before it', '«»‹1 2›', '7 8\n', '1 2'],
    ['does not take the line after a selection of whole lines', '‹1\n2\n›«»3', '7', '1\n2\n'],
    ['follows text that replaces exactly it', 'a «‹1 2›» b', '3 4 5', '3 4 5'],
    ['keeps what is left when its start is replaced', '«a ‹1 »2 3›', '9 ', '2 3'],
    ['keeps what is left when its end is replaced', '‹1 2« 3› b»', ' 9', '1 2'],
    ['is empty once deleted', 'a «‹1 2›» b', '', ''],
    ['is empty once replaced with its surroundings', '«a ‹1 2› b»', 'a 7 8 b', ''],
  ];
  for (const [name, marked, typed, expected] of cases) {
    it(name, () => assert.equal(applyChange(moveSelection, marked, typed), expected));
  }
});

describe('moveArray', () => {
  const cases = [
    ['grows when typed into', 'x = ‹[1, 2«»]›', ', 3', '[1, 2, 3]'],
    ['takes nothing typed before its bracket', 'x = «»‹[1, 2]›', 'sorted(', '[1, 2]'],
    ['takes nothing typed after its bracket', 'x = ‹[1, 2]›«»', ' + [9]', '[1, 2]'],
    ['covers whatever replaces its line', 'a\n«x = ‹[1, 2]›»\nb', 'x = [3]', 'x = [3]'],
    ['is empty once its line is deleted', 'a\n«x = ‹[1, 2]›\n»y = [3]', '', ''],
  ];
  for (const [name, marked, typed, expected] of cases) {
    it(name, () => assert.equal(applyChange(moveArray, marked, typed), expected));
  }
});
