// Routes for a cluster's ingress, and a client for them.
import { existsSync, readFileSync } from "node:fs";
import { type IncomingHttpHeaders, type IncomingMessage, request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { vi } from "vitest";
import type { TestCluster } from "./cluster.ts";
import { CHECKOUT } from "./environment.ts";

export interface Request {
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  /** The only CA to trust. */
  readonly ca?: string;
  /** The client's certificate and its key. */
  readonly cert?: string;
  readonly key?: string;
}

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

/** Sends the request to loopback, as browsers do for every name below localhost. It follows no redirect. */
export async function send(address: string, { body, headers, ...options }: Request = {}): Promise<Reply> {
  const url = new URL(address);
  const request = url.protocol === "https:" ? httpsRequest : httpRequest;
  const target = { hostname: "127.0.0.1", servername: url.hostname, headers: { host: url.host, ...headers } };
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { ...options, ...target, agent: false, signal: AbortSignal.timeout(10_000) }, resolve)
      .on("error", reject)
      .end(body);
  });
  return { status: reply.statusCode ?? 0, headers: reply.headers, body: await text(reply) };
}

/** The first reply with that status, for a route that is on its way. */
export function sendUntil(status: number, address: string, request?: Request): Promise<Reply> {
  const attempt = async (): Promise<Reply> => {
    const reply = await send(address, request);
    if (reply.status !== status) throw new Error(`${address} answered ${reply.status}: ${reply.body}`);
    return reply;
  };
  return vi.waitFor(attempt, { timeout: 60_000, interval: 100 });
}

export interface IngressOptions {
  /** By default `NAME.localhost`. */
  readonly host?: string;
  /** The type of each path. By default, the prefix `/`. */
  readonly paths?: Readonly<Record<string, string>>;
  readonly service?: string;
  readonly port?: number;
  /** Without their prefix `nginx.ingress.kubernetes.io/`. */
  readonly nginx?: Readonly<Record<string, string>>;
  readonly spec?: object;
}

export function ingress(name: string, options: IngressOptions = {}): object {
  const {
    host = `${name}.localhost`,
    paths = { "/": "Prefix" },
    service = "web",
    port = 80,
    nginx = {},
  } = options;
  const backend = { service: { name: service, port: { number: port } } };
  const http = { paths: Object.entries(paths).map(([path, pathType]) => ({ path, pathType, backend })) };
  const annotations = Object.fromEntries(
    Object.entries(nginx).map(([key, value]) => [`nginx.ingress.kubernetes.io/${key}`, value]),
  );
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: { name, annotations },
    spec: { rules: [{ host, http }], ...options.spec },
  };
}

/** For `NAME.localhost`, on the Gateway that the addon makes. */
export function httpRoute(name: string, rule: object = { backendRefs: [{ name: "web", port: 80 }] }): object {
  return {
    apiVersion: "gateway.networking.k8s.io/v1",
    kind: "HTTPRoute",
    metadata: { name },
    spec: {
      parentRefs: [{ name: "localhost", namespace: "kindred-ingress" }],
      hostnames: [`${name}.localhost`],
      rules: [rule],
    },
  };
}

/** The plain ports of the Service `echo`. Each reply names its port, so they stand for as many backends. */
export const ECHO_PORTS = Array.from({ length: 24 }, (_, index) => 3001 + index);

/** Runs `fixtures/echo` behind the Service `echo`. With a key and its certificate, it also has TLS on port 3443. */
export async function serveEcho(cluster: TestCluster, tlsPem = ""): Promise<void> {
  const image = process.env.LAB_NODEJS_IMAGE ?? "";
  await cluster.kindred(["load", "docker-image", image]);
  const source = readFileSync(join(CHECKOUT, "tools/e2e/test/fixtures/echo/server.js"), "utf8");
  const metadata = { name: "echo", labels: { app: "echo" } };
  const container = {
    ...{ name: "echo", image, imagePullPolicy: "Never", env: [{ name: "TLS_PEM", value: tlsPem }] },
    command: ["node", "--input-type=module", "--eval", source, ...ECHO_PORTS.map(String)],
    readinessProbe: { tcpSocket: { port: ECHO_PORTS.at(-1) }, periodSeconds: 1 },
  };
  const ports = [...ECHO_PORTS, 3443].map((port) => ({ name: `port-${port}`, port }));
  await cluster.apply(
    { apiVersion: "v1", kind: "Pod", metadata, spec: { containers: [container] } },
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: metadata.labels, ports } },
  );
  await cluster.kubectl(["wait", "--for=condition=Ready", "--timeout=120s", "pod/echo"]);
}

export async function authorityOf(cluster: TestCluster): Promise<string> {
  return (await cluster.kindred(["get", "ingress-ca"])).stdout;
}

/** What `doctor` says of the ingress. */
export async function ingressChecks(cluster: TestCluster): Promise<{ status: string; message: string }[]> {
  const { stdout } = await cluster.kindred(["doctor", "--output", "json"], { reject: false });
  const { checks } = JSON.parse(stdout) as { checks: { id: string; status: string; message: string }[] };
  return checks.filter(({ id }) => id === "ingress");
}

/** The path of a file that only the lab's extras hold. */
export function labExtra(path: string): string {
  if (!existsSync(path)) throw new Error(`There is no ${path}. Run this test with LAB_EXTRAS=1.`);
  return path;
}

/** Each `sh` block of a part of the manual, with the `text` block after it if the page shows its output. */
export function examplesIn(heading: string): { commands: string; shown: string }[] {
  const page = readFileSync(join(CHECKOUT, "docs/guide/ingress.md"), "utf8");
  const part = page.split(/^## /m).find((section) => section.startsWith(`${heading}\n`)) ?? "";
  const blocks = part.matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms);
  return [...blocks].map(([, commands = "", shown = ""]) => ({ commands, shown }));
}
