import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import { certificateDirectoryOf, SELF_SIGNING } from "../../plan/kubeadm/pod-patches.ts";
import sign from "./scripts/sign-certificates.sh";

/**
 * The kubelet, controller manager and scheduler each begin by making two RSA keys for a self-signed
 * certificate, unless they find one. In an image without openssl, they still do.
 */
export async function signServingCertificates(node: Node, options: Cancel): Promise<void> {
  const components = node.role === "control-plane" ? SELF_SIGNING : [];
  const certificates = [
    ["/var/lib/kubelet/pki/kubelet", "kubelet", `DNS:${node.name}`],
    ...components.map((name) => [
      `${certificateDirectoryOf(name)}/${name}`,
      "localhost",
      "DNS:localhost,IP:127.0.0.1",
    ]),
  ];
  await node.run({ argv: ["sh", "-c", sign, "sign-certificates", ...certificates.flat()] }, options);
}
