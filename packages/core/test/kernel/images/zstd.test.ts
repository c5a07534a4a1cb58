import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unzstd } from "../../../src/kernel/images/archive-files.ts";

const TEXT = Array.from({ length: 300_000 }, (_, n) => `line ${n % 50}\n`).join("");
/** That text, through `zstd -19`. */
const FRAME = Buffer.from(
  "KLUv/QRo1AIA8sMKDsAbDjb+k7skTUrho+Kw4LRt27YkSZLktm3b9v//xxQyyh3QSgqIgFZSATGoEPjC3gGQk9LFEcj4/f///w13/omDptqYJCEyxGMOGzNYrMDe3pdAF0oBVAAAAAEA/f/j/7kGAkQAAAABAP3/OQACRAAAAAEA/f85AAJEAAAAAQD9/zkAAkQAAAABAP3/OQACRAAAAAEA/f85AAJEAAAAAQD9/zkAAkQAAAABAP3/OQACRAAAAAEA/f85AAJEAAAAAQD9/zkAAkQAAAABAP3/OQACRAAAAAEA/f85AAJEAAAAAQD9/zkAAkQAAAABAP3/OQACRAAAAAEA/f85AAJEAAAAAQD9/zkAAkUAAAABAJ20OQACmjR9Sw==",
  "base64",
);

async function* inChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

test("frames are decoded one after another, however they are cut up", async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 2 * FRAME.length }), async (size) => {
    const decoded = await buffer(unzstd(inChunks(Buffer.concat([FRAME, FRAME]), size)));
    expect(decoded.toString() === TEXT + TEXT).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test("a little input does not become one large buffer", async () => {
  const sizes = [];
  for await (const chunk of unzstd(inChunks(FRAME, Infinity))) sizes.push(chunk.length);
  expect(Math.max(...sizes)).toBe(128 * 1024);
});

test.each([
  ["a wrong checksum", Buffer.concat([FRAME.subarray(0, -4), Buffer.alloc(4)]), "invalid"],
  ["a missing end", FRAME.subarray(0, -9), "Incomplete"],
])("%s is an error", async (_, bytes, reason) => {
  await expect(buffer(unzstd(inChunks(bytes, 100)))).rejects.toThrow(reason);
});
