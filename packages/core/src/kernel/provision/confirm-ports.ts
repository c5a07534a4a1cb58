// Where a forwarder opens the engine's ports on this machine, a port counts only once it leads into the cluster.
import { mapConcurrently } from "../../base/concurrency.ts";
import type { StepResult } from "../../base/steps/result.ts";
import type { Step } from "../../base/steps/runner.ts";
import { pollFor } from "../../base/wait.ts";
import type { PublishedPort } from "../../contract/ports.ts";
import type { Command, CommandResult } from "../../contract/provider/index.ts";
import { apiEndpoint } from "../cluster/credentials.ts";
import { findMembers, type Members } from "../cluster/members.ts";
import {
  FORWARDING_LIMIT_MS,
  forwardsPorts,
  type HostPort,
  knock,
  portFailure,
  tracePort,
} from "../host/port-forwarding.ts";
import { type ClusterApi, connectApi } from "../kubernetes/api.ts";
import { listOpenings, type Opening } from "../../features/ports/list.ts";
import type { Owner } from "../../features/ports/publishers.ts";

interface LiveCluster {
  readonly members: StepResult<Members>;
  readonly api: StepResult<ClusterApi>;
}

/** Waits for the API port, and then for the cluster's other ports. The caller says what it needs. */
export function confirmPortsStep(call: Owner & LiveCluster): Step {
  return {
    id: "confirm-ports",
    async run({ signal }) {
      if (!forwardsPorts(await call.provider.info({ signal }))) return;
      const port = apiPort(call.members.value);
      if (port && !call.api.value.isDirect() && !(await reconnectDirectly(call, signal))) {
        // Not even this port comes here, so the engine's socket is itself forwarded, from another machine.
        if (!(await knock(port))) return;
        throw portFailure(port, "another-program");
      }
      await confirmPorts({ ...call, signal }, () => true);
    },
  };
}

/** Waits for those of the config's ports and the added ones that are `chosen`. Their containers must have booted. */
export async function confirmPorts(owner: Owner, chosen: (port: PublishedPort) => boolean): Promise<void> {
  const { provider, cluster, signal } = owner;
  if (!forwardsPorts(await provider.info({ signal }))) return;
  const members = await findMembers(provider, cluster.name, { signal });
  const openings = (await listOpenings(owner, members)).filter(
    ({ port, container }) => container.running && ["config", "added"].includes(port.origin) && chosen(port),
  );
  const confirm = async (opening: Opening, signal: AbortSignal): Promise<void> => {
    const end = await traceOpening({ ...owner, signal }, opening, FORWARDING_LIMIT_MS);
    const api = apiPort(members);
    if (end === "container" || (end === "nowhere" && api && !(await knock(api)))) return;
    throw portFailure(opening.port, end);
  };
  await mapConcurrently(openings, confirm, { signal, limit: 8 });
}

export function traceOpening(
  { provider, signal }: Owner,
  { port, container, node }: Opening,
  timeoutMs: number,
): ReturnType<typeof tracePort> {
  const run = (command: Command): Promise<CommandResult> =>
    node ? node.exec(command, { signal }) : provider.containers.exec(container.id, command, { signal });
  return tracePort(port, run, { signal, timeoutMs });
}

/** The client settles on its tunnel if the port is late. Only the server's certificate opens the direct route. */
async function reconnectDirectly({ members, api }: LiveCluster, signal: AbortSignal): Promise<boolean> {
  const reconnect = async (signal: AbortSignal): Promise<boolean> => {
    const fresh = await connectApi(members.value, { signal });
    await fresh.request({ path: "/version" }, { signal }).catch(() => undefined);
    if (fresh.isDirect()) api.value = fresh;
    return fresh.isDirect();
  };
  return (await pollFor(reconnect, { signal, timeoutMs: FORWARDING_LIMIT_MS, intervalMs: 500 })) ?? false;
}

export function apiPort(members: Members): HostPort | undefined {
  const endpoint = apiEndpoint(members);
  return endpoint && { address: endpoint.host, hostPort: endpoint.port, protocol: "tcp" };
}
