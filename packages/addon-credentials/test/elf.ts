/** A synthetic 64-bit little-endian program, in the shape that the elf(5) manual page gives. */
export function elf({ machine = 62, system = 0, loader = "" } = {}) {
  const headers = Buffer.alloc(64 + 56);
  headers.write("\x7fELF\x02\x01\x01", "latin1");
  headers.writeUInt8(system, 7);
  headers.writeUInt16LE(machine, 18);
  headers.writeBigUInt64LE(64n, 32);
  headers.writeUInt16LE(56, 54);
  headers.writeUInt16LE(1, 56);
  headers.writeUInt32LE(loader ? 3 : 1, 64);
  headers.writeBigUInt64LE(BigInt(headers.length), 64 + 8);
  headers.writeBigUInt64LE(BigInt(loader.length + 1), 64 + 32);
  return Buffer.concat([headers, Buffer.from(`${loader}\0`)]);
}
