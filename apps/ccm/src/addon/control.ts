// The CLI finds and ends a cluster's manager through a socket that only that process listens on. A process ID
// could by then belong to another program.
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { KindredError } from "@kindred/core/provider";

const STOP = "stop\n";
const STOP_LIMIT_MS = 10_000;

export async function listenForStop(path: string, stop: () => void): Promise<void> {
  // A process that was killed leaves its socket's file.
  if (process.platform !== "win32" && !(await isListening(path))) await rm(path, { force: true });
  const server = createServer((socket) => {
    socket.on("error", () => undefined).on("data", (data) => String(data) === STOP && stop());
  });
  await once(server.listen(path), "listening");
}

export async function isListening(path: string): Promise<boolean> {
  const socket = await dial(path);
  socket?.destroy();
  return socket !== undefined;
}

/** Resolves once the process has exited, which closes the socket, or at once if there is none. */
export async function requestStop(path: string): Promise<void> {
  await askUntilClosed(path);
  // A process that exits may close the connection a moment before the listener. A second one ends with that.
  await askUntilClosed(path);
}

async function askUntilClosed(path: string): Promise<void> {
  const socket = await dial(path);
  if (!socket) return;
  await new Promise((resolve, reject) => {
    socket.on("error", resolve).on("close", resolve).resume().write(STOP);
    socket.setTimeout(STOP_LIMIT_MS, () => {
      reject(new KindredError("TIMEOUT", `kindred-ccm did not stop within ${STOP_LIMIT_MS / 1000}s`));
      socket.destroy();
    });
  });
}

function dial(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  return once(socket, "connect").then(
    () => socket,
    () => undefined,
  );
}
