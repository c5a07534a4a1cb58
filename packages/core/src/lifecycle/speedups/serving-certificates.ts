import type { Cancel } from "../../base/cancel.ts";
import type { Node } from "../../contract/cluster.ts";
import { certificateDirectoryOf, SELF_SIGNING } from "../../plan/kubeadm/pod-patches.ts";

// The arguments come in threes: a path without its extension, a common name, and the other names.
const SIGN = `umask 077
while [ $# -gt 0 ]; do
  mkdir -p "\${1%/*}" && [ -e "$1.crt" ] || [ -e "$1.key" ] ||
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj "/CN=$2" \\
      -addext "subjectAltName=$3" -addext extendedKeyUsage=serverAuth -keyout "$1.key" -out "$1.crt" || exit
  shift 3
done`;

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
  await node.run({ argv: ["sh", "-c", SIGN, "sh", ...certificates.flat()] }, options);
}
