import type { Addon } from "@kindred/core";
import { authorityCommand, ingressFlag } from "./command-line.ts";
import { KEY } from "./names.ts";
import { hostPorts, NODE_PORTS, publishedPorts, urlOf } from "./ports.ts";
import { schema, type Settings } from "./settings.ts";

export { readIngressCa } from "./read-authority.ts";

const addon: Addon<Settings> = {
  key: KEY,
  schema,
  flags: [ingressFlag],
  commands: [authorityCommand],

  needs({ settings, engine }) {
    const { http, https } = hostPorts(settings, engine);
    return {
      images: [settings.image],
      ports: [
        { containerPort: NODE_PORTS.http, hostPort: http },
        { containerPort: NODE_PORTS.https, hostPort: https },
      ],
    };
  },

  prepare: async (context) => (await import("./gateway-api.ts")).definitionFiles(context),
  steps: [
    {
      id: "install",
      title: "Installing the ingress controller",
      needs: ["api"],
      run: async (context) => (await import("./install.ts")).install(context),
    },
  ],
  ready: async (context) => (await import("./ready.ts")).untilServing(context),
  check: async (context) => (await import("./doctor/check.ts")).check(context),

  async endpoints(context) {
    const ports = await publishedPorts(context);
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
