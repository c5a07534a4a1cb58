// A device plugin that gives out one CDI device. It runs in the test, and meets the kubelet in a mounted folder.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer, type ServerHttp2Session } from "node:http2";
import { connect as connectSocket } from "node:net";
import { join } from "node:path";

export const PLUGIN_FOLDER = "/var/lib/kubelet/device-plugins";
const SOCKET = "test.sock";
const GRPC = { "content-type": "application/grpc" };

interface Offer {
  /** Where the node's `PLUGIN_FOLDER` is on this machine. */
  readonly folder: string;
  readonly resource: string;
  readonly cdiName: string;
}

/** Resolves with what stops the plugin, once the kubelet has taken it. A kubelet that restarts forgets it. */
export async function servePlugin({ folder, resource, cdiName }: Offer): Promise<() => void> {
  const replies: Partial<Record<string, Buffer>> = {
    ListAndWatch: Buffer.concat(
      ["a", "b", "c", "d"].map((id) => field(1, Buffer.concat([field(1, id), field(2, "Healthy")]))),
    ),
    Allocate: field(1, field(5, field(1, cdiName))),
  };
  const sessions: ServerHttp2Session[] = [];
  const server = createServer().on("session", (session) =>
    sessions.push(session.on("error", () => undefined)),
  );
  server.on("stream", (stream, headers) => {
    const method = headers[":path"]?.split("/").at(-1) ?? "";
    stream.on("error", () => undefined).resume();
    stream.respond({ ":status": 200, ...GRPC }, { waitForTrailers: true });
    stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }));
    stream.write(framed(replies[method] ?? Buffer.alloc(0)));
    if (method !== "ListAndWatch") stream.end();
  });
  const stop = (): void => {
    server.close();
    for (const session of sessions) session.destroy();
  };
  rmSync(join(folder, SOCKET), { force: true });
  await once(server.listen(join(folder, SOCKET)), "listening");
  await register(folder, resource).catch((error: unknown) => {
    stop();
    throw error;
  });
  return stop;
}

async function register(folder: string, resource: string): Promise<void> {
  const createConnection = (): ReturnType<typeof connectSocket> =>
    connectSocket(join(folder, "kubelet.sock"));
  const session = connect("http://localhost", { createConnection }).on("error", () => undefined);
  try {
    const path = "/v1beta1.Registration/Register";
    const request = session.request({ ":method": "POST", ":path": path, te: "trailers", ...GRPC });
    request.end(framed(Buffer.concat([field(1, "v1beta1"), field(2, SOCKET), field(3, resource)])));
    let status: unknown;
    for (const event of ["response", "trailers"])
      request.on(event, (headers: Record<string, unknown>) => (status ??= headers["grpc-status"]));
    await once(request.resume(), "close");
    if (status !== "0") throw new Error(`The kubelet did not take the plugin: status ${String(status)}`);
  } finally {
    session.destroy();
  }
}

/** A field of protobuf that holds under 128 bytes of text, or a message as short. */
function field(number: number, content: string | Buffer): Buffer {
  const bytes = Buffer.from(content);
  return Buffer.concat([Buffer.from([(number << 3) | 2, bytes.length]), bytes]);
}

function framed(message: Buffer): Buffer {
  const header = Buffer.alloc(5);
  header.writeUInt32BE(message.length, 1);
  return Buffer.concat([header, message]);
}
