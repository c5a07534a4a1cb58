import type { Bytes } from "../../contract/provider/index.ts";

/** The decoder never reports damage: it stops where it is. Sound data idles only at the ends of frames. */
const MOST_IDLE_STEPS = 10_000;

/** Node.js 20 has no zstd. This holds one window of the data, and decodes only as fast as it is read. */
export async function* unzstd(compressed: Bytes): Bytes {
  const { ZSTDDecoder } = await import("zstddec/stream");
  const decoder = new ZSTDDecoder();
  await decoder.init();

  // The decoder cannot wait for input, so it runs only while a further chunk is ready, or none will come.
  const ready: Uint8Array[] = [];
  function* input(): Generator<Uint8Array> {
    for (let chunk = ready.shift(); chunk; chunk = ready.shift()) yield chunk;
  }
  const steps = decoder.decodeStreaming(input());
  function* decodeWhile(condition: () => boolean): Generator<Uint8Array> {
    for (let idle = 0; condition();) {
      const step = steps.next();
      if (step.done) return;
      idle = step.value.length > 0 ? 0 : idle + 1;
      if (idle === 0) yield step.value;
      if (idle > MOST_IDLE_STEPS) throw new Error("its zstd data is invalid, or needs a window over 128 MiB");
    }
  }

  for await (const chunk of compressed) {
    if (chunk.length > 0) ready.push(chunk);
    yield* decodeWhile(() => ready.length > 0);
  }
  yield* decodeWhile(() => true);
}
