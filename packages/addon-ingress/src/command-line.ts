import type { AddonCommand, AddonFlag } from "@kindred/core";
import { isIP } from "node:net";
import { readIngressCa } from "./read-authority.ts";

export const ingressFlag: AddonFlag = {
  usage: "--ingress [http:https]",
  description: "serve Ingresses and Gateway API routes on localhost, on these two ports; 0 picks a free one",
  settings(text) {
    if (text === undefined) return {};
    const [, address, ...numbers] = /^(?:\[?(.+?)\]?:)?(\d+):(\d+)$/.exec(text) ?? [];
    const [httpPort, httpsPort] = numbers.map(Number).filter((port) => port <= 65_535);
    if (httpsPort === undefined || (address !== undefined && !isIP(address))) {
      throw new Error(
        "Give an HTTP and an HTTPS port from 0 to 65535, as in --ingress=8080:8443. An IP address may come first.",
      );
    }
    return { httpPort, httpsPort, ...(address && { listenAddress: address }) };
  },
};

export const authorityCommand: AddonCommand = {
  path: "get ingress-ca",
  description: "Print the CA that signs the ingress's certificate for localhost",
  takesCluster: true,
  async run({ cluster, signal, print }) {
    print((await readIngressCa(cluster, { signal })).trimEnd());
  },
};
