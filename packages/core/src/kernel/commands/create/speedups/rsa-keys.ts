import { createPrivateKey, generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import type { Cancel } from "../../../../base/cancel.ts";
import { StepResult } from "../../../../base/steps/result.ts";
import { type Step, triedEarly } from "../../../../base/steps/runner.ts";
import { ADMIN_KUBECONFIG, readAdminKubeconfig } from "../../../cluster/credentials.ts";
import { parseAdminKubeconfig } from "../../../kubeconfig/admin.ts";
import { certificatesDirectory } from "../../../node/kubeadm-settings.ts";
import type { PreparedNode } from "../../../node/prepared.ts";
import { planKubeadm, serializeDocuments } from "../../../../plan/kubeadm/plan.ts";
import type { Creation } from "../creation.ts";
import reissueAdmin from "./scripts/reissue-admin.sh";
import writeKey from "./scripts/write-service-account-key.sh";

interface KeyPair {
  readonly privateKey: string;
  readonly publicKey: string;
}

/** kubeadm would make it ECDSA like the rest, but consumers of OIDC tokens depend on RS256. */
function newServiceAccountKey(): Promise<KeyPair> {
  return promisify(generateKeyPair)("rsa", {
    modulusLength: 2048,
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
}

async function placeServiceAccountKey(node: PreparedNode, pair: KeyPair, options: Cancel): Promise<void> {
  const argv = [
    "sh",
    "-c",
    writeKey,
    "write-service-account-key",
    certificatesDirectory(node),
    pair.publicKey,
  ];
  await node.handle.run({ argv, stdin: pair.privateKey }, options);
}

/** Has kubeadm issue admin.conf from the untuned config. Common Java clients can load only an RSA key. */
async function reissueAdminKubeconfig(node: PreparedNode, options: Cancel): Promise<void> {
  const { key } = parseAdminKubeconfig(await readAdminKubeconfig(node.handle, options));
  if (createPrivateKey(key).asymmetricKeyType === "rsa") return;
  const stdin = serializeDocuments(planKubeadm({ ...node.kubeadmInput, plain: true }).documents);
  await node.handle.run(
    {
      argv: ["sh", "-c", reissueAdmin, "reissue-admin", certificatesDirectory(node), ADMIN_KUBECONFIG],
      stdin,
    },
    options,
  );
}

/** The tuning makes keys ECDSA. These steps keep the two that clients see as kind's are. */
export function rsaKeySteps({ first }: Creation): Step[] {
  const key = new StepResult<KeyPair>();
  return [
    { id: "make-service-account-key", run: async () => (key.value = await newServiceAccountKey()) },
    {
      id: "service-account-key",
      needs: ["make-service-account-key", "prepare-first-node"],
      before: ["api-server", "kubeadm-init"],
      run: (context) => placeServiceAccountKey(first.value, key.value, context),
    },
    ...triedEarly(
      {
        id: "admin-key",
        needs: ["kubeadm-init"],
        before: ["control-plane"],
        run: (context) => reissueAdminKubeconfig(first.value, context),
      },
      { needs: ["api-server-launched"] },
    ),
  ];
}
