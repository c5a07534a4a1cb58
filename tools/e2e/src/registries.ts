import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { BUSYBOX_IMAGE } from "./environment.ts";
import { eventually } from "./eventually.ts";
import { program } from "./programs.ts";

export const BACKEND_PORT = 9376;
export const REGISTRY_IMAGE = "docker.io/library/registry:2";

export interface Login {
  readonly username: string;
  readonly password: string;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Pushes, under each name, a new image that answers HTTP with its host name. No node has its top layer. */
export async function pushBackend(
  engineName: string,
  references: readonly [string, ...string[]],
  login?: Login,
): Promise<void> {
  const engine = program(engineName);
  const [first, ...others] = references;
  const host = first.replace(/\/.*/, "");
  const plain = engineName === "podman" ? ["--tls-verify=false"] : [];
  const builder = `backend-${randomBytes(4).toString("hex")}`;
  const serve = `hostname >/tmp/index.html; exec httpd -f -p ${BACKEND_PORT} -h /tmp # ${builder}`;
  try {
    await engine([
      "run",
      "--name",
      builder,
      "--network",
      "none",
      BUSYBOX_IMAGE,
      "sh",
      "-c",
      'echo "$0" >/serve',
      serve,
    ]);
    await engine(["commit", "--change", 'CMD ["sh", "/serve"]', builder, first]);
    for (const reference of others) await engine(["tag", first, reference]);
    if (login)
      await engine(["login", ...plain, "--username", login.username, "--password-stdin", host], {
        input: login.password,
      });
    for (const reference of references) await engine(["push", ...plain, reference]);
  } finally {
    if (login) await engine(["logout", host], { reject: false });
    await engine(["rm", "--force", builder], { reject: false });
    await engine(["rmi", ...references], { reject: false });
  }
}

export interface PlainRegistry extends AsyncDisposable {
  readonly name: string;
  readonly port: number;
  /** After `KILL` connections are refused. After `STOP` they open, and get no answer until `CONT`. */
  signalServer(signal: "KILL" | "STOP" | "CONT"): Promise<void>;
}

/** A registry that kindred knows nothing of, such as an upstream or one that a user started. */
export async function startPlainRegistry(engineName: string, network: string): Promise<PlainRegistry> {
  const engine = program(engineName);
  const port = await freePort();
  const name = `plain-registry-${port}`;
  await engine([
    "run",
    "--detach",
    "--name",
    name,
    "--network",
    network,
    "--publish",
    `127.0.0.1:${port}:5000`,
    "--entrypoint=sh",
    REGISTRY_IMAGE,
    "-c",
    "registry serve /etc/docker/registry/config.yml; exec sleep 1d",
  ]);
  await eventually(() => askRegistry(port, ""));
  return {
    name,
    port,
    async signalServer(signal) {
      await engine(["exec", name, "killall", `-${signal}`, "registry"]);
    },
    [Symbol.asyncDispose]: async () => {
      await engine(["rm", "--force", "--volumes", name]);
    },
  };
}

/** Sends one request to the registry API on a loopback port. */
export async function askRegistry(
  port: number,
  path: string,
  login?: Login,
): Promise<{ status: number; body: string }> {
  const basic = login && Buffer.from(`${login.username}:${login.password}`).toString("base64");
  const headers = { connection: "close", ...(basic && { authorization: `Basic ${basic}` }) };
  const response = await fetch(`http://127.0.0.1:${port}/v2/${path}`, {
    headers,
    signal: AbortSignal.timeout(10_000),
  });
  return { status: response.status, body: await response.text() };
}
