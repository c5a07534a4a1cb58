import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { stopwatch } from "./time.ts";

const STREAM_MS = 2000;

/** Gives up early, because the kernel would take a whole second to repeat a lost SYN. */
export async function fetchPage(host: string, port: number): Promise<string> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get({ host, port, agent: false, signal: AbortSignal.timeout(300) }, resolve).on("error", reject);
  });
  return text(response);
}

/** Reads one TCP stream for two seconds, into one buffer so that the reader costs little. In MB/s. */
export async function throughput(host: string, port: number): Promise<number> {
  let bytes = 0;
  const callback = (count: number): boolean => {
    bytes += count;
    return true;
  };
  const socket = connect({ host, port, onread: { buffer: Buffer.alloc(2 ** 20), callback } });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(5000) });
    const elapsed = stopwatch();
    const wasCut = await Promise.race([once(socket, "close").then(() => true), sleep(STREAM_MS, false)]);
    if (wasCut || bytes === 0)
      throw new Error(`the stream from ${host}:${port} stopped after ${bytes} bytes`);
    return bytes / 1e6 / elapsed();
  } finally {
    socket.destroy();
  }
}
