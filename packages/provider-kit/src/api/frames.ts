import type { Bytes } from "@kindred/core/provider";

export interface Frame {
  readonly stream: "stdout" | "stderr";
  readonly data: Uint8Array;
}

const HEADER_BYTES = 8;

/**
 * Splits the stream in which an engine interleaves two outputs. Each frame starts with a stream's number,
 * three zeros and a length. A console's output has no frames, and is passed on as it is.
 */
export async function* framesOf(bytes: Bytes): AsyncGenerator<Frame> {
  let pending = Buffer.alloc(0);
  let stream: Frame["stream"] = "stdout";
  let remaining = 0;
  for await (const chunk of bytes) {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length > 0) {
      if (remaining > 0) {
        const data = pending.subarray(0, remaining);
        remaining -= data.length;
        pending = pending.subarray(data.length);
        yield { stream, data };
      } else if (pending.readUInt8(0) > 3 || pending.subarray(1, 4).some((byte) => byte !== 0)) {
        remaining = Infinity;
      } else if (pending.length >= HEADER_BYTES) {
        stream = pending.readUInt8(0) < 2 ? "stdout" : "stderr";
        remaining = pending.readUInt32BE(4);
        pending = pending.subarray(HEADER_BYTES);
      } else {
        break;
      }
    }
  }
}
