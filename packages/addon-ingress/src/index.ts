import type { Addon } from "@kindred/core";
import { authorityCommand, ingressFlag } from "./command-line.ts";
import { KEY } from "./names.ts";
import { hostPorts, NODE_PORTS, noteOnPorts, publishedPorts, urlOf } from "./ports.ts";
import { schema, type Settings } from "./settings.ts";

export { type IngressPorts, readIngressPorts } from "./ports.ts";
export { readIngressCa } from "./read-authority.ts";

const addon: Addon<Settings> = {
  key: KEY,
  schema,
  flags: [ingressFlag],
  commands: [authorityCommand],

  needs({ settings, engine }) {
    const { http, https } = hostPorts(settings, engine);
    const address = settings.listenAddress && { listenAddress: settings.listenAddress };
    return {
      images: [settings.image],
      ports: [
        { containerPort: NODE_PORTS.http, hostPort: http, ...address },
        { containerPort: NODE_PORTS.https, hostPort: https, ...address },
      ],
    };
  },

  async prepare(context) {
    const message = noteOnPorts(context.settings, context.engine);
    if (message) context.emit({ type: "info", message });
    if (context.settings.ca) await (await import("./own-authority.ts")).readOwnAuthority(context.settings);
    return (await import("./gateway-api.ts")).definitionFiles(context);
  },
  steps: [
    {
      id: "install",
      title: "Installing the ingress controller",
      needs: ["api"],
      run: async (context) => (await import("./install.ts")).install(context),
    },
  ],
  objects: async (context) => (await import("./installed.ts")).installedObjects(context),
  start: async (context) => (await import("./install.ts")).republish(context),
  ready: async (context) => (await import("./ready.ts")).untilServing(context),
  check: async (context) => (await import("./check.ts")).check(context),

  async endpoints({ cluster, signal }) {
    const ports = await publishedPorts(cluster, { signal });
    return [
      { name: "Ingress", url: urlOf("http", ports) },
      { name: "Ingress (TLS)", url: urlOf("https", ports) },
    ];
  },
};

/** The addon behind the `ingress` key of the Extensions document. */
export default function ingress(): Addon {
  return addon;
}
