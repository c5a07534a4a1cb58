// kubeadm's certificates last a year, and its CAs ten. So an old cluster or snapshot can always be given new ones.
import type { Cancel } from "../../base/cancel.ts";
import { isDueForRenewal } from "../../base/certificate-age.ts";
import type { Work } from "../../base/work.ts";
import { parseAdminKubeconfig } from "../kubeconfig/admin.ts";
import type { NodeHandle } from "../node/handle.ts";
import { KUBEADM_CONFIG } from "../node/prepared.ts";
import listCertificates from "./scripts/list-certificates.sh";
import renewControlPlane from "./scripts/renew-control-plane.sh";

const KUBELET_CERTIFICATE = "/var/lib/kubelet/pki/kubelet-client-current.pem";

/** Renews a booted node's certificates that have under 30 days left. `signer` is a control plane that runs. */
export async function renewCertificates(work: Work, node: NodeHandle, signer: NodeHandle): Promise<void> {
  const listing = await node.run({ argv: ["bash", "-c", listCertificates] }, work);
  const due = listing.split("\n").flatMap((line) => {
    const [file = "", encoded = ""] = line.split(" ");
    return isDueForRenewal(Buffer.from(encoded, "base64")) ? [file] : [];
  });
  if (due.length === 0) return;
  work.emit({ type: "info", message: `Renewing the certificates of node "${node.name}" ...` });
  if (due.includes(KUBELET_CERTIFICATE)) await renewKubelet(node, signer, work);
  if (due.some((file) => file !== KUBELET_CERTIFICATE))
    await node.run({ argv: ["bash", "-c", renewControlPlane] }, work);
}

/** A kubelet renews its own certificate, but only while the old one is valid. */
async function renewKubelet(node: NodeHandle, signer: NodeHandle, options: Cancel): Promise<void> {
  const identity = ["--org=system:nodes", `--client-name=system:node:${await node.kubernetesName(options)}`];
  const argv = ["kubeadm", "kubeconfig", "user", `--config=${KUBEADM_CONFIG}`, ...identity];
  const { certificate, key } = parseAdminKubeconfig(await signer.run({ argv }, options));
  // The kubelet can rotate its certificate only if the current one is a link.
  const path = KUBELET_CERTIFICATE.replace("current", "renewed");
  await node.writeFiles([{ path, content: Buffer.concat([certificate, key]), mode: 0o600 }], options);
  const relink = 'ln -sf "$0" "$1" && systemctl restart --no-block kubelet';
  await node.run({ argv: ["sh", "-c", relink, path, KUBELET_CERTIFICATE] }, options);
}
