import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { createGunzipSource } from '../../../../src/io/binary/gzip.ts';
import { createDecompressor } from '../../../../src/io/web/gunzip.ts';
import { isUtf8 } from '../../../../src/io/web/utf8.ts';
import { createChunkedSource } from '../support.ts';

describe('gzip in a browser', () => {
  const text = Array.from({ length: 5000 }, (_, index) => (index * 7919) % 1009).join('\n');
  const archive = gzipSync(text);
  const decompress = (bytes: Uint8Array) =>
    Buffer.concat([...createGunzipSource(createChunkedSource(bytes, [700]), createDecompressor).chunks()]).toString();

  it('concatenates members', () => {
    assert.equal(decompress(Buffer.concat([archive, gzipSync(''), gzipSync('\n5')])), `${text}\n5`);
  });

  it('refuses a file that is truncated in its header, data or trailer', () => {
    for (const length of [3, 10, 11, archive.length >> 1, archive.length - 8, archive.length - 1])
      assert.throws(() => decompress(archive.subarray(0, length)), { code: 'corrupt-file' });
  });

  it('refuses a first or a last member that does not match its checksum', () => {
    const altered = gzipSync('1\n2\n', { level: 0 });
    altered[altered.indexOf('2\n')] = '3'.charCodeAt(0);
    assert.throws(() => decompress(Buffer.concat([altered, archive])), { code: 'corrupt-file' });
    assert.throws(() => decompress(Buffer.concat([archive, altered])), { code: 'corrupt-file' });
  });
});

describe('isUtf8 in a browser', () => {
  it('accepts characters of one to four bytes', () => assert.ok(isUtf8(Buffer.from('aé€𝛼'))));

  it('rejects Latin-1, a truncated character and a surrogate', () => {
    for (const bytes of [
      [0xe9, 0x0a],
      [0xe2, 0x82],
      [0xed, 0xa0, 0x80],
    ])
      assert.ok(!isUtf8(Uint8Array.from(bytes)));
  });
});
