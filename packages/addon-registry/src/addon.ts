import type { Addon, AddonContext } from "@kindred/core";
import { ignoring } from "@kindred/core/internal";
import { stringify } from "yaml";
import { ensureCaches } from "./caches.ts";
import { deleteCommand, registryFlag } from "./command-line.ts";
import { checkRegistry } from "./conflicts.ts";
import { containerdPatch, hostsFiles, routes } from "./containerd.ts";
import { ensureRegistry } from "./registry.ts";
import { cacheServers, IMAGE, registryHost, registryServer, type Server } from "./servers.ts";
import { schema, type Settings } from "./settings.ts";
import { usageMarker } from "./undo.ts";

const HOSTING = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "local-registry-hosting", namespace: "kube-public" },
};

export const addon: Addon<Settings> = {
  key: "registry",
  schema,
  flags: [registryFlag],
  commands: [deleteCommand],

  configure(settings, cluster, network) {
    return {
      containerdConfigPatches: [containerdPatch(routes(settings, network), cluster)],
      noProxy: servers(settings, network).map(({ name }) => name),
    };
  },

  needs: () => ({ engineImages: [IMAGE] }),

  isPrepareRepeatable: true,
  async prepare(context) {
    const { settings, config, network } = context;
    const files = hostsFiles(routes(settings, network), config);
    await checkRegistry(context);
    return [...files, ...servers(settings, network).map(usageMarker)];
  },

  steps: [
    { id: "registry", title: "Starting the registry", needs: ["network"], run: ensureServers },
    { id: "registry-hosting", title: "Advertising the registry", needs: ["registry", "api"], run: advertise },
  ],

  // The registry is shared with other clusters and holds the user's images, so it stays, as it does after a delete.
  objects: () => Promise.resolve([HOSTING]),

  start: ensureServers,

  endpoints: ({ settings }) => Promise.resolve([{ name: "Registry", url: registryHost(settings.port) }]),

  async check({ settings, network, provider, cluster, signal }) {
    const names = servers(settings, network).map(({ name }) => name);
    const found = await provider.containers.inspect(names, { signal });
    const down = names.filter((name) => !found.some((each) => each.name === name && each.running));
    if (down.length === 0) return [{ id: "registry", status: "ok", message: "The registry runs" }];
    const remedy = `kindred start cluster --name ${cluster.name}`;
    return [{ id: "registry", status: "failed", message: `Not running: ${down.join(", ")}`, remedy }];
  },

  async logs(context) {
    const files: Record<string, string> = {};
    for (const { name } of servers(context.settings, context.network)) {
      const log = await readLog(context, name).catch(ignoring("NOT_FOUND"));
      if (log !== undefined) files[`${name}.log`] = log;
    }
    return files;
  },
};

function servers(settings: Settings, network: string): Server[] {
  return [registryServer(settings.port, network), ...cacheServers(settings, network)];
}

async function ensureServers(context: AddonContext<Settings>): Promise<void> {
  await ensureRegistry(context);
  await ensureCaches(context);
}

async function advertise(context: AddonContext<Settings>): Promise<void> {
  const { cluster, provider, settings, network, signal } = context;
  // A concurrent create that failed may have taken back servers that it made, before our nodes existed.
  const names = servers(settings, network).map(({ name }) => name);
  if ((await provider.containers.inspect(names, { signal })).length < names.length)
    await ensureServers(context);

  const hosting = {
    ...HOSTING,
    data: {
      "localRegistryHosting.v1": stringify(
        { host: registryHost(settings.port) },
        { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" },
      ),
    },
  };
  await (await cluster.api({ signal })).apply([hosting], { signal });
}

async function readLog({ provider, signal }: AddonContext<Settings>, container: string): Promise<string> {
  let log = "";
  for await (const line of provider.containers.logs(container, { signal })) log += `${line}\n`;
  return log;
}
