// The checks of the engine's machine that come with making nodes. `doctor` makes the same and more.
import type { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import type { EngineInfo, PortMapping } from "../../contract/provider/index.ts";
import {
  checkDisk,
  checkInotify,
  checkMemory,
  HOST_FACTS_ARGV,
  minimumInotify,
  parseHostFacts,
} from "./capacity.ts";
import { checkCgroups } from "./cgroups.ts";
import { emitWarnings, throwFailures } from "./checks.ts";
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
}

/** The checks that need no container. Rejects with `HOST_UNSUITABLE` or `PORT_IN_USE`, and warns of the rest. */
export async function preflight(
  { emit, signal }: Work,
  { config, engine, holds, addonKeys }: PreflightInput,
): Promise<void> {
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

/** Warns of low limits on the engine's machine, as a booted node sees them. What it cannot read, it passes over. */
export async function checkNodeLimits({ emit, signal }: Work, node: Node, nodeCount: number): Promise<void> {
  const { stdout } = await node.exec({ argv: HOST_FACTS_ARGV }, { signal });
  const facts = parseHostFacts(stdout);
  // The nodes exist by now, so their own disk space is already spent.
  emitWarnings([checkInotify(facts, nodeCount, minimumInotify(nodeCount)), checkDisk(facts, 0)], emit);
}
