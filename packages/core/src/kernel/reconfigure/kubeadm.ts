// Has kubeadm write parts of a node or of the cluster again.
import { KindredError } from "../../base/errors.ts";
import type { Work } from "../../base/work.ts";
import type { Node } from "../../contract/cluster.ts";
import type { NodeRole } from "../../contract/config.ts";
import { serializeDocuments } from "../../plan/kubeadm/plan.ts";
import { KUBEADM_ALONE } from "../node/kubeadm.ts";
import { certificatesOf, configFor, type Documents, skipsPhase } from "./documents.ts";
import { CHANGE_FOLDER } from "./mark.ts";
import type { Part } from "./plan.ts";

const CONFIG = `${CHANGE_FOLDER}/kubeadm.conf`;
const NOISE = /^([IW]\d{4} |To see the stack trace|$)/;

const PHASES: Readonly<Record<Part, readonly string[]>> = {
  kubelet: ["kubelet-start"],
  "resource-managers": [],
  "etcd-certificates": ["certs/etcd-server", "certs/etcd-peer"],
  "api-certificate": ["certs/apiserver"],
  etcd: ["etcd/local"],
  "kube-apiserver": ["control-plane/apiserver"],
  "kube-controller-manager": ["control-plane/controller-manager"],
  "kube-scheduler": ["control-plane/scheduler"],
};

/** The files that must go for a part to be made anew. */
export function staleFiles(parts: readonly Part[], { cluster }: Documents): string[] {
  const pairs = (...names: string[]): string[] =>
    names.flatMap((name) => ["crt", "key"].map((type) => `${certificatesOf(cluster)}/${name}.${type}`));
  const files: Partial<Record<Part, string[]>> = {
    "resource-managers": ["cpu", "memory"].map((name) => `/var/lib/kubelet/${name}_manager_state`),
    "etcd-certificates": pairs("etcd/server", "etcd/peer"),
    "api-certificate": pairs("apiserver"),
  };
  return parts.flatMap((part) => files[part] ?? []);
}

export function rewriteParts(
  work: Work,
  node: Node,
  parts: readonly Part[],
  documents: Documents,
): Promise<void> {
  return runPhases(
    work,
    node,
    parts.flatMap((part) => PHASES[part]),
    documents,
  );
}

/** Runs phases of `kubeadm init`, all at once, but for those that the config skips. */
export async function runPhases(
  work: Work,
  node: Node,
  phases: readonly string[],
  documents: Documents,
): Promise<void> {
  const wanted = phases.filter((phase) => !skipsPhase(documents, phase));
  if (wanted.length === 0) return;
  const config = await writeConfig(work, node, documents);
  await work.map(wanted, (phase, work) =>
    kubeadm(work, node, ["init", "phase", ...phase.split("/"), config]),
  );
}

/** Resolves with the flag that names the file. */
export async function writeConfig(work: Work, node: Node, documents: Documents): Promise<string> {
  const content = serializeDocuments(configFor(node.role as NodeRole, documents));
  await node.writeFiles([{ path: CONFIG, content, mode: 0o600 }], work);
  return `--config=${CONFIG}`;
}

export async function kubeadm(work: Work, node: Node, args: readonly string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await node.exec({ argv: [...KUBEADM_ALONE, ...args] }, work);
  const command = ["kubeadm", ...args.filter((arg) => !arg.startsWith("--"))].join(" ");
  work.emit({ type: "debug", level: 3, message: `${command} in ${node.name}:\n${stdout}${stderr}` });
  if (exitCode === 0) return stdout;
  const reason = stderr
    .split("\n")
    .filter((line) => !NOISE.test(line))
    .slice(-10)
    .map((line) => `  ${line}`);
  throw new KindredError(
    "KUBEADM_FAILED",
    `"${command}" failed in node "${node.name}":\n${reason.join("\n")}`,
    {
      remedy: "Check the config's kubeadm patches with `kindred config render`.",
    },
  );
}
