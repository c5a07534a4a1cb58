// Brings both engines' sockets and published ports to the user's computer.
// Usage: forwarder.js desktop|lima DOCKER_SOCKET PODMAN_SOCKET
//   desktop   opens a port as its container starts, and fails the start if it cannot
//   lima      notices TCP ports every three seconds, tries each once, and only logs a failure
import console from "node:console";
import { once } from "node:events";
import { get } from "node:http";
import { connect, createServer } from "node:net";
import process from "node:process";
import { Transform } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { forward, join } from "./ports.js";

const [mode, dockerSocket, podmanSocket] = process.argv.slice(2);
const isLima = mode === "lima";
const ENGINES = [
  { socket: "/run/docker.sock", relay: dockerSocket, refusal: "ports are not available: " },
  { socket: "/run/podman/podman.sock", relay: podmanSocket, refusal: "" },
];

/** By `nameOf`: the listener, if the port opened, and the time until which it stays without being listed. */
const forwarded = new Map();
const nameOf = ({ protocol, address, port }) => `${protocol} ${address}:${port}`;

async function ask({ socket }, path) {
  const [response] = await once(get({ socketPath: socket, path }), "response");
  return json(response);
}

/** Resolves with why the port did not open, if it did not. */
async function open(port) {
  // macOS gives an ordinary user a low port on every address at once, but not on one. Lima works around that.
  if (!isLima && port.port < 1024 && port.address !== "0.0.0.0") return "permission denied";
  const entry = forwarded.get(nameOf(port)) ?? { listener: forward(port), keptUntil: Date.now() };
  forwarded.set(nameOf(port), entry);
  if (await entry.listener) return undefined;
  if (!isLima) forwarded.delete(nameOf(port));
  return "address already in use";
}

async function followEngines() {
  const began = Date.now();
  const containers = await Promise.all(ENGINES.map((engine) => ask(engine, "/containers/json")));
  const ports = containers
    .flat()
    .flatMap(({ Ports }) => Ports ?? [])
    .filter(({ PublicPort, IP, Type }) => PublicPort && IP !== "::" && (Type === "tcp" || !isLima))
    .map(({ PublicPort, IP, Type }) => ({ protocol: Type, address: IP || "0.0.0.0", port: PublicPort }));
  for (const [name, { listener, keptUntil }] of forwarded) {
    if (keptUntil >= began || ports.some((port) => nameOf(port) === name)) continue;
    forwarded.delete(name);
    (await listener)?.close();
  }
  for (const port of ports.filter((each) => !forwarded.has(nameOf(each)))) {
    const failure = await open(port);
    if (failure) console.log(`${nameOf(port)}: ${failure}`);
  }
}

/** Resolves with the engine's words for the failure, if there is one. `started` settles once the engine has replied. */
async function openForStart(engine, id, started) {
  const { HostConfig } = await ask(engine, `/containers/${id}/json`);
  for (const [key, bindings] of Object.entries(HostConfig?.PortBindings ?? {})) {
    for (const { HostIp, HostPort } of (bindings ?? []).filter((binding) => Number(binding.HostPort))) {
      const port = { protocol: key.split("/")[1], address: HostIp || "0.0.0.0", port: Number(HostPort) };
      const failure = await open(port);
      if (failure) return `${engine.refusal}listen ${nameOf(port)}: bind: ${failure}`;
      const entry = forwarded.get(nameOf(port));
      entry.keptUntil = Infinity;
      void started.then(() => (entry.keptUntil = Date.now()));
    }
  }
  return undefined;
}

function relay(engine, near) {
  const far = connect({ path: engine.socket, allowHalfOpen: true });
  const watchingStarts = new Transform({
    async transform(chunk, _, done) {
      const id =
        !isLima && /^POST \S*\/containers\/([^/]+)\/start/.exec(chunk.toString("latin1", 0, 300))?.[1];
      if (!id) return done(null, chunk);
      const started = new Promise((resolve) => far.once("data", resolve).once("close", resolve));
      const message = await openForStart(engine, id, started);
      if (!message) return done(null, chunk);
      const body = JSON.stringify({ message, cause: message, response: 500 });
      const head = `HTTP/1.1 500 Error\r\nContent-Type: application/json\r\nContent-Length: ${body.length}`;
      near.write(`${head}\r\nConnection: close\r\n\r\n${body}`, () => far.destroy());
    },
  });
  join(near, far, near.pipe(watchingStarts));
}

for (const engine of ENGINES)
  createServer({ allowHalfOpen: true }, (near) => relay(engine, near)).listen(engine.relay);
for (;;) {
  await followEngines().catch(console.log);
  await sleep(isLima ? 3000 : 1000);
}
