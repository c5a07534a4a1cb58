// What lets a container be made again: its note on the engine and, for a node, a copy of its files in its volume.
import type { ClusterRecord, NodeFile } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import type { Container } from "../../contract/provider/index.ts";
import { configOfNode } from "../../plan/nodes.ts";
import type { Members } from "../cluster/members.ts";
import { noteContainer } from "../cluster/notes.ts";
import { readRecord } from "../cluster/record.ts";
import { isSetAside } from "../cluster/set-aside.ts";
import type { Context } from "../context/context.ts";
import type { NodeHandle } from "../node/handle.ts";
import { sparingMounts } from "../node/user-mounts.ts";
import { listHelpers } from "../provision/openings.ts";
import { dropLeftovers } from "../provision/teardown.ts";
import saveFiles from "./scripts/save-files.sh";

const SCRIPT = "/usr/local/lib/kindred/save-files.sh";
const UNITS = "/usr/local/lib/systemd/system";
const SAVES_AT_ONCE = 16;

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
  { provider, cluster, signal }: Context,
  node: NodeHandle,
  known?: ClusterRecord,
): Promise<void> {
  const record = known ?? (await readRecord(node, { signal }));
  if (!record) return;
  const { container, name } = node;
  const { extraMounts } = configOfNode(record.config.cluster, { name, role: node.role as NodeRole });
  await sparingMounts(node, extraMounts).writeFiles(
    [...SAVER, { path: "/usr/local/lib/kindred/container-created", content: creationTime(container) }],
    { signal },
  );
  const save = 'bash "$0" / && systemctl start --no-block kindred-save.service';
  await node.run({ argv: ["sh", "-c", save, SCRIPT] }, { signal });
  await noteContainer(provider, cluster.name, container);
}

/** Lets every container of a cluster be made again. The cluster must lack none, and its nodes must all run. */
export async function protectCluster(
  context: Context,
  { nodes, balancer }: Members,
  record: ClusterRecord,
): Promise<void> {
  await context.map(nodes, (node, context) => saveNodeFiles(context, node, record), { limit: SAVES_AT_ONCE });
  await noteHelpers(context, balancer);
  await dropLeftovers(context.provider, record, context);
}

/** Lets the features' helpers and the API balancer be made again. They hold no data, and need not run. */
export async function noteHelpers(context: Context, balancer: NodeHandle | undefined): Promise<void> {
  const { provider, cluster } = context;
  const ids = (await listHelpers(context)).map(({ container }) => container.id);
  const helpers = ids.length > 0 ? await provider.containers.inspect(ids, context) : [];
  for (const container of [...(balancer ? [balancer.container] : []), ...helpers])
    if (!isSetAside(container)) await noteContainer(provider, cluster.name, container);
}

/** In the form that `find` takes. A file that changed after it is not the image's. */
export function creationTime({ createdAt, startedAt }: Container): string {
  return `@${Date.parse(createdAt ?? startedAt ?? "") / 1000}`;
}
