import { hasCode, type AddonContext } from "@kindred/core";
import { findRegistry, loginConflict, portConflict, publishes } from "./conflicts.ts";
import { AUTH_LABEL, PUBLISHES_LABEL } from "./labels.ts";
import { launch, startOrRemove, waitUntilServing, type ServerSpec } from "./launch.ts";
import { installLogin, PASSWORD_FILE } from "./password.ts";
import { registryServer, SERVER_PORT, type Server } from "./servers.ts";
import type { Settings } from "./settings.ts";

/** Some engines can give a container files only while it runs, so the server waits for its password. */
const WITH_PASSWORD: ServerSpec = {
  argv: [
    "sh",
    "-c",
    'until [ -e "$REGISTRY_AUTH_HTPASSWD_PATH" ]; do sleep 0.1; done; exec registry serve /etc/docker/registry/config.yml',
  ],
  env: {
    REGISTRY_AUTH: "htpasswd",
    REGISTRY_AUTH_HTPASSWD_REALM: "kindred",
    REGISTRY_AUTH_HTPASSWD_PATH: PASSWORD_FILE,
  },
};

/** Leaves the registry answering on its port and on the cluster's network. */
export async function ensureRegistry(context: AddonContext<Settings>): Promise<void> {
  const { provider, settings, signal } = context;
  const server = registryServer(settings.port, context.network);
  try {
    await launchWithPort(context, server).catch((error: unknown) => yieldPort(context, server, error));
  } catch (error) {
    throw hasCode(error, "PORT_IN_USE") ? portConflict(settings.port) : error;
  }
  // What is running now may be another call's, with other settings.
  await findRegistry(provider, settings, { signal });
  if (settings.auth && !(await installLogin(provider, server.name, settings.auth, { signal }))) {
    throw loginConflict(settings.port);
  }
  await waitUntilServing(context, server);
}

/** Of a registry's containers, one on each network, exactly one publishes its port. */
async function launchWithPort(context: AddonContext<Settings>, server: Server): Promise<void> {
  const { provider, settings, signal } = context;
  const containers = await findRegistry(provider, settings, { signal });
  const other = containers.find((found) => found.name !== server.name && publishes(found));
  const publishedElsewhere = other !== undefined && (await startOrRemove(context, other));
  const own = containers.find(({ name }) => name === server.name);
  if (own && !publishes(own) && !publishedElsewhere) await provider.containers.remove(own.id, { signal });
  await launch(context, server, serverSpec(settings, !publishedElsewhere));
}

/** A concurrent create on another network may have won the port. Then this container can do without. */
async function yieldPort(context: AddonContext<Settings>, server: Server, error: unknown): Promise<void> {
  const { provider, settings, signal } = context;
  if (!hasCode(error, "PORT_IN_USE")) throw error;
  const containers = await findRegistry(provider, settings, { signal });
  if (!containers.some((found) => found.name !== server.name && publishes(found))) throw error;
  await provider.containers.remove(server.name, { signal });
  await launchWithPort(context, server);
}

function serverSpec({ port, auth }: Settings, publish: boolean): ServerSpec {
  return {
    ...(auth && WITH_PASSWORD),
    labels: { [AUTH_LABEL]: auth ? "password" : "none", ...(publish && { [PUBLISHES_LABEL]: "true" }) },
    ports: publish
      ? [{ containerPort: SERVER_PORT, protocol: "tcp", hostAddress: "127.0.0.1", hostPort: port }]
      : [],
    restart: "always",
  };
}
