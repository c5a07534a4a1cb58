// Leads a port of the user's computer to the same port of the engines' machine, where this process runs.
import { fork } from "node:child_process";
import { createSocket } from "node:dgram";
import { connect, isIPv6 } from "node:net";
import process from "node:process";
import { URL } from "node:url";

const ignore = () => undefined;

/** Resolves with the listening socket, or with `undefined` if the port is taken. */
export async function forward({ protocol, address, port }) {
  const listener = await listenOnLaptop(protocol, address, port);
  const host = address === "0.0.0.0" ? "127.0.0.1" : address;
  if (protocol === "tcp" && listener) {
    listener.allowHalfOpen = true;
    listener.on("connection", (near) => join(near, connect({ host, port, allowHalfOpen: true })));
  } else if (listener) relayDatagrams(listener, host, port);
  return listener;
}

/** Passes on half-closes, which an exec relies on. `through` may stand between the client and the far end. */
export function join(near, far, through = near) {
  through.pipe(far).pipe(near);
  far.on("error", ignore).on("close", () => near.destroySoon());
  near.on("error", ignore).on("close", () => far.destroy());
}

function listenOnLaptop(protocol, address, port) {
  const child = fork(new URL("listen.js", import.meta.url), [protocol, address, String(port)], {
    execPath: "nsenter",
    execArgv: ["--net=/run/netns/laptop", process.execPath],
  });
  return new Promise((resolve) => {
    child.on("message", (_, socket) => resolve(socket));
    child.on("exit", (status) => status === 0 || resolve(undefined));
  });
}

function relayDatagrams(listener, host, port) {
  const clients = new Map();
  listener.on("message", (datagram, client) => {
    const key = `${client.address} ${client.port}`;
    if (!clients.has(key)) {
      const far = createSocket(isIPv6(host) ? "udp6" : "udp4");
      far.on("message", (reply) => listener.send(reply, client.port, client.address, ignore));
      clients.set(key, far);
    }
    clients.get(key).send(datagram, port, host, ignore);
  });
  listener.on("close", () => clients.forEach((far) => far.close()));
}
