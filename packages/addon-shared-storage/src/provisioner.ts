// The provisioner is a script, which systemd runs on each control plane. The node image's own provisioner cannot
// enlarge a claim, and in older images it refuses ReadWriteMany.
import type { AddonContext, Cancel, Check, Node, NodeFile } from "@kindred/core";
import { CLASS_NAME, KEY, PROVISIONER, ROOT } from "./names.ts";
import provisioner from "./scripts/provisioner.sh";

const SCRIPT = "/etc/kindred/shared-storage/provisioner.sh";
const UNITS = "/usr/local/lib/systemd/system";
const UNIT = "kindred-shared-storage.service";

export function provisionerFiles(cluster: string): NodeFile[] {
  const unit = [
    "[Unit]",
    `Description=Provision volumes of the StorageClass ${CLASS_NAME}`,
    `ConditionHost=${cluster}-control-plane*`,
    `ConditionPathIsMountPoint=${ROOT}`,
    "StartLimitIntervalSec=0",
    "[Service]",
    `ExecStart=/bin/bash ${SCRIPT} ${PROVISIONER} ${ROOT} serve`,
    "Restart=always",
    "RestartSec=2",
    "",
  ];
  return [
    { path: SCRIPT, content: provisioner },
    { path: `${UNITS}/${UNIT}`, content: unit.join("\n") },
    { path: `${UNITS}/multi-user.target.d/kindred-shared-storage.conf`, content: `[Unit]\nWants=${UNIT}\n` },
  ];
}

/** It runs already if the node had the files when it booted. */
export async function startProvisioner(node: Node, { signal }: Cancel): Promise<void> {
  if (node.role !== "control-plane") return;
  const start = 'systemctl is-active --quiet "$0" || { systemctl daemon-reload && systemctl start "$0"; }';
  await node.run({ argv: ["sh", "-c", start, UNIT] }, { signal });
}

export async function stopProvisioner(context: AddonContext<unknown>): Promise<void> {
  // A unit that was never loaded cannot be stopped, but a pattern may match none.
  const argv = ["systemctl", "stop", `${UNIT}*`];
  for (const node of await runningControlPlanes(context))
    await node.run({ argv }, { signal: context.signal });
}

export async function checkProvisioner(context: AddonContext<unknown>): Promise<Check[]> {
  for (const node of await runningControlPlanes(context)) {
    const { stdout } = await node.exec(
      { argv: ["systemctl", "is-active", UNIT] },
      { signal: context.signal },
    );
    // It is `activating` for a moment whenever the API server ends a watch.
    if (["active", "activating"].includes(stdout.trim()))
      return [{ id: KEY, status: "ok", message: `The provisioner of the StorageClass ${CLASS_NAME} runs` }];
  }
  const message = `The provisioner of the StorageClass ${CLASS_NAME} does not run`;
  const remedy = `Run \`systemctl start ${UNIT}\` in \`kindred shell --name ${context.cluster.name}\`.`;
  return [{ id: KEY, status: "failed", message, remedy }];
}

async function runningControlPlanes({ cluster, signal }: AddonContext<unknown>): Promise<Node[]> {
  const nodes = await cluster.internalNodes({ signal });
  return nodes.filter(({ role, running }) => role === "control-plane" && running);
}
