import { readTextFile } from '../../../src/yaml/text-file.ts';

const TEXT = 'a: 1\r\nb: café 😀\r\n';
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

/** One byte at a time, so that every character is split between chunks. */
const read = (bytes) =>
  readTextFile(
    'input.yaml',
    Array.from(bytes, (byte) => Buffer.of(byte)),
  );

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a byte order mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', utf16(TEXT)],
  ['UTF-16BE', utf16(TEXT).swap16()],
])('%s is read', async (_, bytes) => {
  expect(await read(bytes)).toBe(TEXT);
});

test('a replacement character that a UTF-8 file really has is kept', async () => {
  expect(await read(Buffer.from('a: \ufffd\n'))).toBe('a: \ufffd\n');
});

test.each([
  ['Latin-1', Buffer.from('a: 1\nb: café\n', 'latin1')],
  ['UTF-8 that ends inside a character', Buffer.from('a: 1\nb: é').subarray(0, -1)],
  ['UTF-16 that ends inside a character', utf16('a: 1\nb: é').subarray(0, -1)],
  ['UTF-16 with half a surrogate pair', utf16('a: 1\nb: \ud83d\n')],
])('%s is refused with its line', async (_, bytes) => {
  await expect(read(bytes)).rejects.toThrow(/^input\.yaml:2: is not UTF-8 text/);
});
