// The tuning makes keys ECDSA. These functions keep the two that clients see RSA, as kind's are.
import { createPrivateKey, generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import type { Work } from "../../../../base/work.ts";
import { ADMIN_KUBECONFIG, readAdminKubeconfig } from "../../../cluster/credentials.ts";
import { parseAdminKubeconfig } from "../../../kubeconfig/admin.ts";
import { certificatesDirectory, type PreparedNode } from "../../../node/prepared.ts";
import { planKubeadm, serializeDocuments } from "../../../../plan/kubeadm/plan.ts";
import reissueAdmin from "./scripts/reissue-admin.sh";
import writeKey from "./scripts/write-service-account-key.sh";

interface KeyPair {
  readonly privateKey: string;
  readonly publicKey: string;
}

/** Consumers of OIDC tokens depend on RS256. */
export function newServiceAccountKey(): Promise<KeyPair> {
  return promisify(generateKeyPair)("rsa", {
    modulusLength: 2048,
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
}

export async function placeServiceAccountKey(work: Work, node: PreparedNode, pair: KeyPair): Promise<void> {
  const args = [certificatesDirectory(node), pair.publicKey];
  const argv = ["sh", "-c", writeKey, "write-service-account-key", ...args];
  await node.handle.run({ argv, stdin: pair.privateKey }, work);
}

/** Has kubeadm issue admin.conf again, from the untuned config. Common Java clients can load only an RSA key. */
export async function makeAdminKeyRsa(work: Work, node: PreparedNode): Promise<void> {
  const { key } = parseAdminKubeconfig(await readAdminKubeconfig(node.handle, work));
  if (createPrivateKey(key).asymmetricKeyType === "rsa") return;
  const stdin = serializeDocuments(planKubeadm({ ...node.kubeadmInput, plain: true }).documents);
  const argv = ["sh", "-c", reissueAdmin, "reissue-admin", certificatesDirectory(node), ADMIN_KUBECONFIG];
  await node.handle.run({ argv, stdin }, work);
}
