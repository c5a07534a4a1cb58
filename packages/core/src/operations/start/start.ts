import { apiEndpoint, serverUrl } from "../../parts/cluster/credentials.ts";
import { findMembers, type Members, membersOf } from "../../parts/cluster/members.ts";
import { readRecord } from "../../parts/cluster/record.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import { Slot } from "../create/creation.ts";
import { hasCode, KindredError, messageOf } from "../../base/errors.ts";
import { emitterOf } from "../../base/events.ts";
import type { Scope } from "../../contract/scope.ts";
import { bootNode, type NodeHandle } from "../../parts/node/handle.ts";
import { mapConcurrently } from "../../base/steps/concurrency.ts";
import { runSteps, type StepContext } from "../../base/steps/runner.ts";
import { checkAddresses, dependsOnStartOrder, startInFormerOrder } from "./addresses.ts";
import type { StartOptions } from "../../library/power.ts";
import { NODES_AT_ONCE, type Revival, revivalSteps } from "../../lifecycle/resume/steps.ts";

export async function startCluster(
  cluster: ClusterAccess,
  scope: Scope,
  options: StartOptions,
): Promise<void> {
  const { signal, ready, bootTimeoutMs } = options;
  const provider = await scope.provider(options);
  const before = await findMembers(provider, cluster.name, { signal });
  const record = await readRecord(before.controlPlane, { signal });
  const stillRunning = before.nodes.filter(({ running }) => running).map(({ name }) => name);
  const revival: Revival = {
    scope,
    provider,
    cluster,
    record,
    ready,
    stillRunning,
    members: new Slot(),
    api: new Slot(),
  };
  await runSteps(
    [
      {
        id: "nodes",
        title: "Starting nodes",
        run: (context) => startNodes(revival, before, { ...context, bootTimeoutMs }),
      },
      ...revivalSteps(revival),
    ],
    { signal, emit: emitterOf(options) },
  );
}

async function startNodes(
  revival: Revival,
  before: Members,
  context: StepContext & Pick<StartOptions, "bootTimeoutMs">,
): Promise<void> {
  const { provider, cluster } = revival;
  const ordered = dependsOnStartOrder(before);
  const { signal } = context;
  const start = (node: NodeHandle): Promise<void> =>
    provider.containers.start(node.container.id, { signal }).catch(explainFailure(node));
  if (ordered) await startInFormerOrder(provider, before, { signal, start });

  const booted = await mapConcurrently(
    [...before.nodes, ...(before.balancer ? [before.balancer] : [])],
    (node, signal) =>
      bootNode(provider, node.container.id, { signal, timeoutMs: context.bootTimeoutMs }).catch(
        explainFailure(node),
      ),
    { signal: context.signal, limit: NODES_AT_ONCE },
  );
  const members = (revival.members.value = membersOf(cluster.name, booted));
  if (ordered) await checkAddresses(cluster.name, members, context);

  const endpoint = apiEndpoint(members);
  if (!endpoint || endpoint.port === apiEndpoint(before)?.port) return;
  context.emit({
    type: "warning",
    message: `The engine picks this cluster's API port at each start. It is now at ${serverUrl(endpoint)}.`,
    remedy: `Update your kubeconfig with \`kindred export kubeconfig --name ${cluster.name}\`.`,
  });
}

function explainFailure({ name }: NodeHandle): (cause: unknown) => never {
  return (cause) => {
    const code = ["PORT_IN_USE", "ADDRESS_IN_USE"].find((code) => hasCode(cause, code));
    if (code === undefined) throw cause;
    throw new KindredError(code, `node "${name}" cannot start: ${messageOf(cause)}`, {
      remedy: "Stop whatever took it while the cluster was stopped, then start the cluster again.",
      cause,
    });
  };
}
