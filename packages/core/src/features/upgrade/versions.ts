// Which upgrades Kubernetes allows: https://kubernetes.io/releases/version-skew-policy/
import { KindredError } from "../../base/errors.ts";
import type { NodeRole } from "../../contract/config.ts";
import type { KubernetesVersion } from "../../plan/kubeadm/version.ts";

/** How many minor versions a kubelet may be behind the API server. */
const KUBELET_SKEW = 3;

export interface VersionedNode {
  readonly name: string;
  readonly role: NodeRole;
  readonly version: KubernetesVersion;
}

interface Request {
  readonly cluster: string;
  readonly to: KubernetesVersion;
  readonly controlPlaneOnly: boolean | undefined;
}

/** Throws `UPGRADE_REFUSED`, with the way to get there. */
export function checkVersions(
  nodes: readonly VersionedNode[],
  { cluster, to, controlPlaneOnly }: Request,
): void {
  const refuse = (message: string, remedy: string): never => {
    throw new KindredError("UPGRADE_REFUSED", message, { remedy });
  };
  const command = (minor: number): string =>
    `kindred upgrade cluster --name ${cluster} --kubernetes-version ${to.major}.${minor}`;

  for (const { name, role, version } of nodes) {
    if (isEarlier(to, version)) {
      refuse(
        `node "${name}" has Kubernetes ${version.text}, which cannot be downgraded to ${to.text}`,
        "Restore a snapshot from before the upgrade, or create another cluster with that version.",
      );
    }
    const distance = to.minor - version.minor;
    if (role === "control-plane" && distance > 1) {
      const steps = Array.from({ length: distance }, (_, index) => `  ${command(version.minor + index + 1)}`);
      refuse(
        `an upgrade from Kubernetes ${version.text} to ${to.text} would skip a minor version`,
        `Go one at a time, or with --image for each:\n${steps.join("\n")}`,
      );
    }
    if (role === "worker" && controlPlaneOnly && distance > KUBELET_SKEW) {
      refuse(
        `node "${name}" has Kubernetes ${version.text}, and may be at most ${KUBELET_SKEW} minor versions behind ${to.text}`,
        "Leave out --control-plane-only, so that the workers follow.",
      );
    }
  }
}

/** Builds of one patch version count as equal, since their suffixes need have no order. */
function isEarlier(a: KubernetesVersion, b: KubernetesVersion): boolean {
  const patchOf = ({ text }: KubernetesVersion): number => Number.parseInt(text.split(".")[2] ?? "0", 10);
  return (a.major - b.major || a.minor - b.minor || patchOf(a) - patchOf(b)) < 0;
}
