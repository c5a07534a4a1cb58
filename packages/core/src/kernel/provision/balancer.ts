import type { Cancel } from "../../base/cancel.ts";
import { KindredError } from "../../base/errors.ts";
import type { Node } from "../../contract/cluster.ts";
import type { Config } from "../../contract/config.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { bootNode, inspectContainer, type NodeHandle } from "../node/handle.ts";
import { lastErrors } from "../node/services.ts";
import { planBalancerContainer } from "../../plan/containers.ts";
import { createContainer, type Placement } from "./placement.ts";
import { balancerConfig } from "./api-balancer.ts";

const AWAIT_CONFIG = 'until grep -qs "server .*:" "$0"; do sleep 0.1; done; exec haproxy -W -db -f "$0"';

/** Creates and starts the balancer in front of the control planes. */
export async function provisionBalancer(
  placement: Placement,
  { config, controlPlanes }: { readonly config: Config; readonly controlPlanes: readonly Node[] },
  options: Cancel,
): Promise<NodeHandle> {
  const file = balancerConfig(controlPlanes, config.cluster.networking);
  // It waits for its configuration, since not every engine can copy into a container before it starts.
  const spec = { ...planBalancerContainer(config), argv: ["sh", "-c", AWAIT_CONFIG, file.path] };
  const id = await createContainer(placement, spec, options);
  const balancer = await bootNode(placement.provider, id, options);
  await balancer.writeFiles([file], options);
  return balancer;
}

export async function checkBalancerRuns(provider: Provider, balancer: Node, options: Cancel): Promise<void> {
  if ((await inspectContainer(provider, balancer.name, options)).running) return;
  const log = lastErrors(await balancer.serialLog(options));
  throw new KindredError("BALANCER_FAILED", `the balancer "${balancer.name}" has stopped:\n${log}`, {
    remedy: "Check the engine's default limits for containers, and run `kindred doctor`.",
  });
}
