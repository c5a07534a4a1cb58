import { Buffer } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";

const [LOCAL_HEADER, CENTRAL_HEADER, END_RECORD] = [0x04034b50, 0x02014b50, 0x06054b50];
const [VERSION, UTF8_NAMES, DEFLATED, FIRST_DAY_OF_1980] = [20, 0x800, 8, 0x21];

/** An artifact is a zip file. This one holds up to 4 GB. @param {string} directory @returns {Buffer} */
export function zipDirectory(directory) {
  const entries = [];
  const listing = [];
  let offset = 0;
  for (const path of readdirSync(directory, { recursive: true, encoding: "utf8" })) {
    if (!statSync(join(directory, path)).isFile()) continue;
    const name = Buffer.from(path);
    const content = readFileSync(join(directory, path));
    const packed = deflateRawSync(content);
    const common = Buffer.concat([
      shorts(VERSION, UTF8_NAMES, DEFLATED, 0, FIRST_DAY_OF_1980),
      longs(crc32(content), packed.length, content.length),
      shorts(name.length, 0),
    ]);
    const entry = Buffer.concat([longs(LOCAL_HEADER), common, name, packed]);
    entries.push(entry);
    listing.push(
      Buffer.concat([
        longs(CENTRAL_HEADER),
        shorts(VERSION),
        common,
        shorts(0, 0, 0),
        longs(0, offset),
        name,
      ]),
    );
    offset += entry.length;
  }
  const central = Buffer.concat(listing);
  const end = [
    longs(END_RECORD),
    shorts(0, 0, entries.length, entries.length),
    longs(central.length, offset),
  ];
  return Buffer.concat([...entries, central, ...end, shorts(0)]);
}

/** @param {number[]} values */
function shorts(...values) {
  return littleEndian(2, values);
}

/** @param {number[]} values */
function longs(...values) {
  return littleEndian(4, values);
}

/** @param {number} width @param {number[]} values */
function littleEndian(width, values) {
  const bytes = Buffer.alloc(width * values.length);
  values.forEach((value, index) => bytes.writeUIntLE(value, index * width, width));
  return bytes;
}
