// The phases of `kubeadm init` that need no API server run as the first control plane boots, before anything can be
// run in it from outside.
import { generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import type { Work } from "../../../../base/work.ts";
import type { NodeFile } from "../../../../contract/cluster.ts";
import { isAtLeast } from "../../../../plan/kubeadm/version.ts";
import { SCRIPTS, unitFile } from "../../../boot/units.ts";
import { skipFlag } from "../../../node/kubeadm.ts";
import { certificatesDirectory, KUBEADM_CONFIG, type PreparedNode } from "../../../node/prepared.ts";
import script from "./scripts/first-boot.sh";

const SCRIPT = `${SCRIPTS}/first-boot.sh`;
/** The script removes it, so no later boot runs kubeadm. */
const INPUT = `${SCRIPTS}/first-boot`;
const UNIT = "kindred-first-boot.service";

interface KeyPair {
  readonly privateKey: string;
  readonly publicKey: string;
}

/** The tuning makes kubeadm's keys ECDSA, but consumers of OIDC tokens depend on RS256. */
export function newServiceAccountKey(): Promise<KeyPair> {
  return promisify(generateKeyPair)("rsa", {
    modulusLength: 2048,
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
}

export function phasesNeedingTheApi({ version }: PreparedNode): string[] {
  return [
    ...["wait-control-plane", "upload-config", "upload-certs", "mark-control-plane", "bootstrap-token"],
    ...["kubelet-finalize", "addon"],
    // kubeadm refuses to run this phase, new in 1.26, without those that come before it.
    ...(isAtLeast(version, 26) ? ["show-join-command"] : []),
  ];
}

export function firstBootFiles(node: PreparedNode, serviceAccountKey: KeyPair): NodeFile[] {
  return [
    { path: SCRIPT, content: script },
    { path: `${INPUT}/sa.key`, content: serviceAccountKey.privateKey, mode: 0o600 },
    { path: `${INPUT}/sa.pub`, content: serviceAccountKey.publicKey },
    { path: `${INPUT}/certificates-directory`, content: certificatesDirectory(node) },
    { path: `${INPUT}/skip-flag`, content: skipFlag(node, phasesNeedingTheApi(node)) },
    unitFile(UNIT, {
      Unit: [
        "Description=Write the control plane's files",
        "DefaultDependencies=no",
        `ConditionPathExists=${INPUT}`,
      ],
      Service: [
        "Type=oneshot",
        "RemainAfterExit=yes",
        "TimeoutStartSec=30",
        `ExecStart=-/bin/bash ${SCRIPT} ${INPUT} begin ${KUBEADM_CONFIG}`,
      ],
    }),
    // Multi-User follows the kubelet, so a node that has booted has ended the work above.
    unitFile("kubelet.service.d/00-kindred-first-boot.conf", {
      Unit: [`Wants=${UNIT}`, `After=${UNIT}`, "ConditionPathExists=!/run/kindred-kubelet-waits"],
    }),
  ];
}

/**
 * Tells whether the node ran those phases as it booted, and if so starts its kubelet. It did not if its files came
 * only after the boot, or if kubeadm failed.
 */
export async function endFirstBoot(work: Work, { handle }: PreparedNode): Promise<boolean> {
  return (await handle.run({ argv: ["bash", SCRIPT, INPUT, "end"] }, work)).trim() === "begun";
}
