import { ignoring } from "../../base/errors.ts";
import type { ClusterAccess } from "../../contract/cluster.ts";
import type { Provider } from "../../contract/provider/index.ts";
import { canServeApi, listContainers, membersOf } from "../cluster/members.ts";
import { readRecord } from "../cluster/record.ts";
import { connectApi } from "../kubernetes/api.ts";
import { findNode } from "../kubernetes/nodes.ts";
import { createdBy } from "../provision/placement.ts";
import { removeContainers } from "../provision/teardown.ts";
import { deleteNodeObject, leaveEtcd } from "./membership.ts";

/** Takes the nodes that a call was adding out of their cluster. It cannot be cancelled. */
export async function discardNodes(call: {
  readonly provider: Provider;
  readonly cluster: ClusterAccess;
  readonly callId: string;
}): Promise<void> {
  const { provider, cluster } = call;
  const made = await createdBy(call);
  const all = await listContainers(provider, cluster.name, {});
  const leaving = all.filter(({ container }) => made.some(({ id }) => id === container.id));
  const staying = all.filter((node) => !leaving.includes(node));
  // A stopped cluster would keep this waiting. The next node of that name clears what stays behind.
  if (leaving.length === 0 || !canServeApi(staying)) return removeContainers(provider, made, {});

  const members = membersOf(cluster.name, staying);
  const [api, record] = await Promise.all([connectApi(members, {}), readRecord(members.controlPlane, {})]);
  for (const node of leaving) {
    const object = await findNode(api, node, {}).catch(ignoring("API_UNREACHABLE", "API_ERROR"));
    // A patch that names every joining node alike must not cost another node its Node.
    const name = object?.spec?.providerID?.endsWith(`/${node.name}`) ? object.metadata.name : node.name;
    if (node.role === "control-plane") await leaveEtcd({ members, record }, { ...node, name }, {});
    await removeContainers(provider, [node.container], {});
    await deleteNodeObject(api, name, {});
  }
}
