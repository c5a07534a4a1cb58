import { createPrivateKey } from "node:crypto";
import type { Work } from "../../../../base/work.ts";
import { planKubeadm, serializeDocuments } from "../../../../plan/kubeadm/plan.ts";
import { ADMIN_KUBECONFIG, readAdminKubeconfig } from "../../../cluster/credentials.ts";
import { parseAdminKubeconfig } from "../../../kubeconfig/admin.ts";
import { certificatesDirectory, type PreparedNode } from "../../../node/prepared.ts";
import reissueAdmin from "./scripts/reissue-admin.sh";

/** Has kubeadm issue admin.conf again, from the untuned config. Common Java clients can load only an RSA key. */
export async function makeAdminKeyRsa(work: Work, node: PreparedNode): Promise<void> {
  const { key } = parseAdminKubeconfig(await readAdminKubeconfig(node.handle, work));
  if (createPrivateKey(key).asymmetricKeyType === "rsa") return;
  const stdin = serializeDocuments(planKubeadm({ ...node.kubeadmInput, plain: true }).documents);
  const argv = ["sh", "-c", reissueAdmin, "reissue-admin", certificatesDirectory(node), ADMIN_KUBECONFIG];
  await node.handle.run({ argv, stdin }, work);
}
