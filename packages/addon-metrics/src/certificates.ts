// A kubelet's own certificate is self-signed and names no address, so metrics-server cannot verify it. Here each node
// signs one whenever its kubelet starts. That needs neither the API nor kindred, so it also holds after a restart that
// changes the node's address, and there is never a request to approve.
import { generateKeyPairSync } from "node:crypto";
import { type Cancel, KindredError, type Node, type NodeFile } from "@kindred/core";
import certificates from "./scripts/certificates.sh";

const SCRIPT = "/etc/kindred/metrics/certificates.sh";
const AUTHORITY_KEY = "/etc/kindred/metrics/authority.v1.key";
const DROP_IN = "/usr/local/lib/systemd/system/kubelet.service.d/20-kindred-metrics.conf";
const CLUSTER_CA = "/etc/kubernetes/pki/ca.crt";

/** Each as PEM. */
export interface Certificates {
  /** Those that may sign a kubelet's certificate. */
  readonly kubeletAuthorities: string;
  readonly serverCertificate: string;
  readonly serverKey: string;
}

/** The authority is a new one and not the cluster's CA, whose key must not be on workers. */
export function signingFiles(): NodeFile[] {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return [
    { path: AUTHORITY_KEY, content: privateKey.export({ type: "pkcs8", format: "pem" }), mode: 0o600 },
    { path: SCRIPT, content: certificates },
    // With the hyphen, a kubelet starts even if this fails.
    { path: DROP_IN, content: `[Service]\nExecStartPre=-/bin/bash ${SCRIPT} sign-kubelet\n` },
  ];
}

export async function adoptKubelet(node: Node, { signal }: Cancel): Promise<void> {
  const { exitCode, stderr } = await node.exec({ argv: ["bash", SCRIPT, "adopt-kubelet"] }, { signal });
  if (exitCode === 0) return;
  const message = `node "${node.name}" cannot give its kubelet a certificate: ${stderr.trim()}`;
  const remedy = "Use a node image that has openssl, or leave out --metrics.";
  throw new KindredError("METRICS_FAILED", message, { remedy });
}

/** The cluster's CA is trusted too, since it signs for kubelets that a user has given `serverTLSBootstrap`. */
export async function makeCertificates(
  controlPlane: Node,
  { serverName, signal }: Cancel & { readonly serverName: string },
): Promise<Certificates> {
  const [authority, clusterCa, server] = await Promise.all([
    controlPlane.run({ argv: ["bash", SCRIPT, "authority"] }, { signal }),
    controlPlane.readFile(CLUSTER_CA, { signal }),
    controlPlane.run({ argv: ["bash", SCRIPT, "server", serverName] }, { signal }),
  ]);
  const [serverKey = "", serverCertificate = ""] = server.split(/(?=-----BEGIN CERTIFICATE)/);
  return { kubeletAuthorities: authority + clusterCa.toString(), serverCertificate, serverKey };
}
