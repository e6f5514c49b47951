// Several files as one zip, which is how a pattern travels with its rule. Nothing is compressed here.

const [MEMBER_MARK, ENTRY_MARK, END_MARK] = [0x04034b50, 0x02014b50, 0x06054b50];
const VERSION = 20; // 2.0, of the format
const UTF8_NAMES = 1 << 11;
const FIRST_DATE = 0x21; // 1 January 1980
const CRC_POLYNOMIAL = 0xedb88320;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let remainder = byte;
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? CRC_POLYNOMIAL : 0);
  return remainder;
});

/** @param {Uint8Array} bytes */
const crcOf = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), ~0);

/** Two bytes each, the lowest first. @param {number[]} values */
const shorts = (...values) => values.flatMap((value) => [value & 255, (value >>> 8) & 255]);

/** Four bytes each, the lowest first. @param {number[]} values */
const longs = (...values) => values.flatMap((value) => shorts(value, value >>> 16));

/** @param {File[]} files */
export async function zipOf(files) {
  /** @type {BlobPart[]} */
  const members = [];
  /** @type {number[]} */
  const directory = [];
  let offset = 0;
  for (const file of files) {
    const name = new TextEncoder().encode(file.name);
    const crc = crcOf(new Uint8Array(await file.arrayBuffer()));
    const [method, time, extraLength, commentLength, disk, attributes] = [0, 0, 0, 0, 0, 0];
    const facts = [...shorts(VERSION, UTF8_NAMES, method, time, FIRST_DATE), ...longs(crc, file.size, file.size), ...shorts(name.length, extraLength)];
    const header = Uint8Array.from([...longs(MEMBER_MARK), ...facts, ...name]);
    members.push(header, file);
    directory.push(...longs(ENTRY_MARK), ...shorts(VERSION), ...facts, ...shorts(commentLength, disk, attributes), ...longs(attributes, offset), ...name);
    offset += header.length + file.size;
  }
  const end = [...longs(END_MARK), ...shorts(0, 0, files.length, files.length), ...longs(directory.length, offset), ...shorts(0)];
  return new Blob([...members, Uint8Array.from([...directory, ...end])]);
}
