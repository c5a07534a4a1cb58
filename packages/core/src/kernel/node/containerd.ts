import { stringify } from "smol-toml";
import type { Cancel } from "../../base/cancel.ts";
import { ignoring, KindredError } from "../../base/errors.ts";
import type { Work } from "../../base/work.ts";
import type { Node, NodeFile } from "../../contract/cluster.ts";
import { patchContainerdConfig } from "../../plan/containerd.ts";
import { notANodeImage } from "./handle.ts";
import { serviceErrors } from "./services.ts";

export const CONTAINERD_CONFIG = "/etc/containerd/config.toml";
const CAP_SYS_RESOURCE = 1n << 24n;

// A patch applies only to a file of its own version.
const RESTRICT_OOM_SCORES = [2, 3, 4].map((version) => {
  const plugin = version === 2 ? "io.containerd.grpc.v1.cri" : "io.containerd.cri.v1.runtime";
  return stringify({ version, plugins: { [plugin]: { restrict_oom_score_adj: true } } });
});

export type ContainerdPatches = Parameters<typeof patchContainerdConfig>[1];

/** Tells whether that changed the configuration. */
export async function applyContainerdPatches(
  work: Work,
  node: Node,
  patches: ContainerdPatches,
): Promise<boolean> {
  const changed = await patchedContainerdConfig(work, node, patches);
  await node.writeFiles(changed, work);
  return changed.length > 0;
}

/** The node's configuration with the patches, or nothing if it has them already. */
export async function patchedContainerdConfig(
  work: Work,
  node: Node,
  patches: ContainerdPatches,
): Promise<NodeFile[]> {
  const current = await node.readFile(CONTAINERD_CONFIG, work).catch(ignoring("NOT_FOUND"));
  if (!current) throw notANodeImage(node, CONTAINERD_CONFIG);
  const { toml, warnings } = patchContainerdConfig(current.toString(), patches);
  for (const message of warnings) work.emit({ type: "warning", message });
  return toml === current.toString() ? [] : [{ path: CONTAINERD_CONFIG, content: toml }];
}

/**
 * Without CAP_SYS_RESOURCE no pod can start, since the runtime may not lower its OOM score. containerd
 * can be told not to try. Tells whether it changed the configuration.
 */
export async function adaptContainerdToHost(work: Work, node: Node): Promise<boolean> {
  const argv = ["sh", "-c", 'grep ^CapEff: /proc/1/status && cat "$0"', CONTAINERD_CONFIG];
  const [capabilities = "", ...config] = (await node.run({ argv }, work)).split("\n");
  if (BigInt(`0x${capabilities.replace("CapEff:", "").trim()}`) & CAP_SYS_RESOURCE) return false;
  const current = config.join("\n");
  if (/^\s*restrict_oom_score_adj\s*=\s*true/m.test(current)) return false;
  work.emit({
    type: "debug",
    level: 1,
    message: `${node.name} lacks CAP_SYS_RESOURCE: restricting OOM scores`,
  });
  const { toml } = patchContainerdConfig(current, { merge: RESTRICT_OOM_SCORES, json: [] });
  await node.writeFiles([{ path: CONTAINERD_CONFIG, content: toml }], work);
  return true;
}

export function restartContainerd(node: Node, options: Cancel): Promise<void> {
  return control(node, "restart", options);
}

/** It does nothing if containerd runs, and explains why if it cannot. */
export function startContainerd(node: Node, options: Cancel): Promise<void> {
  return control(node, "start", options);
}

async function control(node: Node, verb: string, options: Cancel): Promise<void> {
  const { exitCode } = await node.exec({ argv: ["systemctl", verb, "containerd"] }, options);
  if (exitCode !== 0) throw await containerdFailed(node, options);
}

export async function containerdFailed(node: Node, options: Cancel): Promise<KindredError> {
  const errors = await serviceErrors(node, "containerd", options);
  const message = `containerd will not start in node "${node.name}":\n${errors}`;
  return new KindredError("CONTAINERD_FAILED", message, {
    remedy: "Check the config's containerdConfigPatches.",
  });
}
