// What lets a container be made again: its note on the engine and, for a node, a copy of its files in its volume.
import type { Cancel } from "../../base/cancel.ts";
import { mapConcurrently } from "../../base/concurrency.ts";
import type { ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import type { Provider } from "../../contract/provider/index.ts";
import type { Members } from "../cluster/members.ts";
import { noteContainer } from "../cluster/notes.ts";
import { readRecord } from "../cluster/record.ts";
import { isSetAside } from "../cluster/set-aside.ts";
import type { NodeHandle } from "../node/handle.ts";
import { sparingMounts } from "../node/user-mounts.ts";
import { configOfNode } from "../../plan/node-template.ts";
import type { Call } from "../run/call.ts";
import { listPublishers } from "../../features/ports/publishers.ts";
import { dropStaleNotes } from "../provision/teardown.ts";
import saveFiles from "./scripts/save-files.sh";

const SCRIPT = "/usr/local/lib/kindred/save-files.sh";
const UNITS = "/usr/local/lib/systemd/system";
const NODES_AT_ONCE = 16;

/** A node may stop without kindred, so it saves its own files: as it shuts down, and each minute in case it is killed. */
const SAVER: readonly NodeFile[] = [
  { path: SCRIPT, content: saveFiles },
  {
    path: `${UNITS}/kindred-save.service`,
    content: [
      "[Unit]",
      "Description=Save the node's files in its volume",
      "[Service]",
      `ExecStart=/bin/sh -c 'while sleep 60; do nice bash ${SCRIPT} /; done'`,
      `ExecStop=/bin/bash ${SCRIPT} /`,
      "",
    ].join("\n"),
  },
  {
    path: `${UNITS}/multi-user.target.d/kindred-save.conf`,
    content: "[Unit]\nWants=kindred-save.service\n",
  },
];

/** Lets a running node be made again as it is now. It does nothing to a node that kind made. */
export async function saveNodeFiles(
  provider: Provider,
  cluster: string,
  node: NodeHandle,
  { signal, record: known }: Cancel & { readonly record?: ClusterRecord },
): Promise<void> {
  const record = known ?? (await readRecord(node, { signal }));
  if (!record) return;
  const { container, name } = node;
  const created = Date.parse(container.createdAt ?? container.startedAt ?? "") / 1000;
  const { extraMounts } = configOfNode(record.config.cluster, { name, role: node.role as NodeRole });
  await sparingMounts(node, extraMounts).writeFiles(
    [...SAVER, { path: "/usr/local/lib/kindred/container-created", content: `@${created}` }],
    { signal },
  );
  const save = 'bash "$0" / && systemctl start --no-block kindred-save.service';
  await node.run({ argv: ["sh", "-c", save, SCRIPT] }, { signal });
  await noteContainer(provider, cluster, container);
}

/** Does that for every container of a cluster that lacks none, and whose nodes all run. */
export async function protectCluster(
  call: Pick<Call, "provider" | "cluster" | "signal">,
  { nodes, balancer }: Members,
  record: ClusterRecord,
): Promise<void> {
  const { provider, cluster, signal } = call;
  await mapConcurrently(
    nodes,
    (node, signal) => saveNodeFiles(provider, cluster.name, node, { signal, record }),
    { signal, limit: NODES_AT_ONCE },
  );
  await noteHelpers(call, balancer);
  await dropStaleNotes(provider, cluster.name, { signal });
}

/** Lets a cluster's added ports and its API balancer be made again. They hold no data, and need not run. */
export async function noteHelpers(
  call: Pick<Call, "provider" | "cluster" | "signal">,
  balancer: NodeHandle | undefined,
): Promise<void> {
  const { provider, cluster, signal } = call;
  const ids = (await listPublishers(call)).map(({ container }) => container.id);
  const publishers = ids.length > 0 ? await provider.containers.inspect(ids, { signal }) : [];
  for (const container of [...(balancer ? [balancer.container] : []), ...publishers])
    if (!isSetAside(container)) await noteContainer(provider, cluster.name, container);
}
