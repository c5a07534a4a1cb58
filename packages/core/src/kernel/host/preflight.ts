import type { Emit } from "../../base/events.ts";
import type { Config } from "../../contract/config.ts";
import type { EngineInfo, PortMapping } from "../../contract/provider/index.ts";
import { checkCgroups } from "./cgroups.ts";
import { emitWarnings, throwFailures } from "./check.ts";
import { checkMemory } from "./memory.ts";
import { checkPorts } from "./ports.ts";
import { attachedNetworks } from "./routes.ts";
import { routeClashes } from "./subnets.ts";

interface PreflightInput {
  readonly config: Config;
  readonly engine: EngineInfo;
  /** Ports that count as free. */
  readonly holds?: readonly Pick<PortMapping, "hostPort">[] | undefined;
  /** The key of the addon that needs each host port. */
  readonly addonKeys?: ReadonlyMap<number, string>;
  readonly emit: Emit;
  readonly signal: AbortSignal;
}

/** The checks that need no container. Rejects with `HOST_UNSUITABLE` or `PORT_IN_USE`, and warns of the rest. */
export async function preflight({
  config,
  engine,
  holds,
  addonKeys,
  emit,
  signal,
}: PreflightInput): Promise<void> {
  const { cluster, extensions } = config;
  const cgroups = checkCgroups(engine);
  throwFailures("HOST_UNSUITABLE", [cgroups]);
  const ports = await checkPorts(cluster, engine, holds, addonKeys);
  signal.throwIfAborted();
  throwFailures("PORT_IN_USE", ports);

  const { subnet } = extensions.network;
  const subnets =
    subnet && engine.capabilities.publishesLocally ? routeClashes([subnet], attachedNetworks()) : [];
  emitWarnings([cgroups, ...ports, checkMemory(engine.memoryBytes, cluster.nodes), ...subnets], emit);
}
