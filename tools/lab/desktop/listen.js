// Runs on the user's network: opens one port there, and hands its socket to the forwarder.
// Usage: listen.js tcp|udp ADDRESS PORT
import { createSocket } from "node:dgram";
import { createServer, isIPv6 } from "node:net";
import process from "node:process";

const [protocol, address, port] = process.argv.slice(2);
const socket =
  protocol === "tcp"
    ? createServer().listen(Number(port), address)
    : createSocket(isIPv6(address) ? "udp6" : "udp4").bind(Number(port), address);
socket.on("listening", () => process.send("listening", socket, () => process.exit()));
socket.on("error", () => process.exit(1));
