import type { AddonCommand, AddonFlag } from "@kindred/core";
import { readIngressCa } from "./read-authority.ts";

export const ingressFlag: AddonFlag = {
  usage: "--ingress [http:https]",
  description: "serve Ingresses and Gateway API routes on localhost, on these two ports",
  settings(text) {
    if (text === undefined) return {};
    const ports = /^(\d+):(\d+)$/.exec(text)?.slice(1).map(Number);
    if (!ports?.every((port) => port >= 1 && port <= 65_535))
      throw new Error("Give an HTTP and an HTTPS port from 1 to 65535, as in --ingress=8080:8443.");
    return { httpPort: ports[0], httpsPort: ports[1] };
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
