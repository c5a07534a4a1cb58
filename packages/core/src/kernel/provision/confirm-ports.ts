// Where a forwarder opens the engine's ports on this machine, a port counts only once it leads into the cluster.
import { pollFor } from "../../base/wait.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { Command, CommandResult } from "../../contract/provider/index.ts";
import { apiEndpoint } from "../cluster/credentials.ts";
import { findMembers, type Members } from "../cluster/members.ts";
import type { Context, LiveCluster } from "../context/context.ts";
import {
  FORWARDING_LIMIT_MS,
  forwardsPorts,
  type HostPort,
  knock,
  portFailure,
  tracePort,
} from "../host/port-forwarding.ts";
import { type ClusterApi, connectApi } from "../kubernetes/api.ts";
import { listOpenings, type Opening } from "./openings.ts";

const PORTS_AT_ONCE = 8;

/** Waits for the API port, and then for the cluster's other ports. The result may have a more direct client. */
export async function confirmPorts(context: Context, live: LiveCluster): Promise<LiveCluster> {
  if (!forwardsPorts(await context.provider.info(context))) return live;
  const { members } = live;
  const port = apiPort(members);
  let { api } = live;
  if (port && !api.isDirect()) {
    const direct = await connectDirectly(context, members);
    if (!direct && (await knock(port))) throw portFailure(port, "another-program");
    // Not even this port comes here, so the engine's socket is itself forwarded, from another machine.
    if (!direct) return live;
    api = direct;
  }
  await confirmChosenPorts(context, () => true);
  return { members, api };
}

/** Waits for those of the config's ports and the added ones that are chosen. Their containers must have booted. */
export async function confirmChosenPorts(
  context: Context,
  isChosen: (port: PublishedPort) => boolean,
): Promise<void> {
  const { provider, cluster } = context;
  if (!forwardsPorts(await provider.info(context))) return;
  const members = await findMembers(provider, cluster.name, context);
  const openings = (await listOpenings(context, members)).filter(
    ({ port, container }) => container.running && ["config", "added"].includes(port.origin) && isChosen(port),
  );
  const api = apiPort(members);
  const confirm = async (opening: Opening, context: Context): Promise<void> => {
    const end = await traceOpening(context, opening, FORWARDING_LIMIT_MS);
    if (end === "container" || (end === "nowhere" && api && !(await knock(api)))) return;
    throw portFailure(opening.port, end);
  };
  await context.map(openings, confirm, { limit: PORTS_AT_ONCE });
}

export function traceOpening(
  { provider, signal }: Context,
  { port, container, node }: Opening,
  timeoutMs: number,
): ReturnType<typeof tracePort> {
  const run = (command: Command): Promise<CommandResult> =>
    node ? node.exec(command, { signal }) : provider.containers.exec(container.id, command, { signal });
  return tracePort(port, run, { signal, timeoutMs });
}

/** The client settles on its tunnel if the port is late. Only the server's certificate opens the direct route. */
function connectDirectly({ signal }: Context, members: Members): Promise<ClusterApi | undefined> {
  const connect = async (signal: AbortSignal): Promise<ClusterApi | false> => {
    const api = await connectApi(members, { signal });
    await api.request({ path: "/version" }, { signal }).catch(() => undefined);
    return api.isDirect() && api;
  };
  return pollFor(connect, { signal, timeoutMs: FORWARDING_LIMIT_MS, intervalMs: 500 });
}

export function apiPort(members: Members): HostPort | undefined {
  const endpoint = apiEndpoint(members);
  return endpoint && { address: endpoint.host, hostPort: endpoint.port, protocol: "tcp" };
}
