import { once } from "node:events";
import { connect } from "node:net";
import { setImmediate as afterPendingEvents } from "node:timers/promises";
import { pause } from "../control/time.ts";

/**
 * Whether a connection to the port opens. Kernels do that by themselves, so unlike a request it does not wait for a
 * busy server, and its limit can be short.
 */
export async function isReachable(host: string, port: number, limitMs: number): Promise<boolean> {
  const socket = connect({ host, port });
  const ended = new AbortController();
  // When this process has been kept waiting, its timers fire before it hears of the connection.
  const overdue = pause(limitMs, ended.signal).then(() => afterPendingEvents(false));
  const opened = once(socket, "connect").then(
    () => true,
    () => false,
  );
  const reachable = await Promise.race([opened, overdue]);
  ended.abort();
  socket.destroy();
  return reachable;
}
