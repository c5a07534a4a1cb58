// The services by which a node eases each of its boots, whoever starts it. Any may fail, and the node boots all the same.
import type { NodeFile } from "../../contract/cluster.ts";
import { SERVING_CERTIFICATES } from "../../plan/kubeadm/pod-patches.ts";
import { CONTAINERD_CONFIG } from "../node/containerd.ts";
import easeFirstPods from "./scripts/ease-first-pods.sh";
import gate from "./scripts/gate.sh";
import restartEarlyKubelet from "./scripts/restart-early-kubelet.sh";
import restrictOomScores from "./scripts/restrict-oom-scores.sh";
import signCertificates from "./scripts/sign-certificates.sh";

export const SCRIPTS = "/usr/local/lib/kindred";
/** It is not in /etc, where users mount units of their own. */
const UNITS = "/usr/local/lib/systemd/system";
/** By then the API server is ready, or waiting for it is of no more use. */
const BOOT_SECONDS = 60;
const GATE = `/bin/bash ${SCRIPTS}/gate.sh ${SERVING_CERTIFICATES}`;

/** Each service runs once in a boot, when the kubelet first has a config to start with. */
const WITH_THE_KUBELET = [
  "After=kindred-first-boot.service",
  "ConditionPathExists=/var/lib/kubelet/config.yaml",
];

export const BOOT_FILES: readonly NodeFile[] = [
  { path: `${SCRIPTS}/gate.sh`, content: gate },
  { path: `${SCRIPTS}/sign-certificates.sh`, content: signCertificates },
  { path: `${SCRIPTS}/ease-first-pods.sh`, content: easeFirstPods },
  { path: `${SCRIPTS}/restart-early-kubelet.sh`, content: restartEarlyKubelet },
  { path: `${SCRIPTS}/restrict-oom-scores.sh`, content: restrictOomScores },
  unitFile("kindred-gate.service", {
    Unit: [
      "Description=Hold the scheduler and the controller manager for the API server",
      ...WITH_THE_KUBELET,
    ],
    Service: [
      "RemainAfterExit=yes",
      // Unless it finds a certificate, the kubelet begins by making two RSA keys.
      `ExecStartPre=-/bin/sh ${SCRIPTS}/sign-certificates.sh /var/lib/kubelet/pki/kubelet kubelet DNS:%H`,
      `ExecStartPre=${GATE} close`,
      `ExecStart=${GATE} open-when-ready ${BOOT_SECONDS}`,
      `ExecStopPost=${GATE} open`,
    ],
  }),
  unitFile("kindred-first-pods.service", {
    Unit: ["Description=Ease the start of the first pods", ...WITH_THE_KUBELET],
    Service: ["RemainAfterExit=yes", `ExecStart=-/bin/bash ${SCRIPTS}/ease-first-pods.sh ${BOOT_SECONDS}`],
  }),
  unitFile("kindred-early-kubelet.service", {
    Unit: ["Description=Restart a kubelet that began before its API server", ...WITH_THE_KUBELET],
    Service: [
      "Type=oneshot",
      "RemainAfterExit=yes",
      `ExecStart=-/bin/bash ${SCRIPTS}/restart-early-kubelet.sh ${BOOT_SECONDS}`,
    ],
  }),
  unitFile("containerd.service.d/00-kindred-boot.conf", {
    Service: [`ExecStartPre=-/bin/bash ${SCRIPTS}/restrict-oom-scores.sh ${CONTAINERD_CONFIG}`],
  }),
  unitFile("kubelet.service.d/00-kindred-boot.conf", {
    // A kubelet that starts before containerd exits, and is started again a second later.
    Unit: [
      "Wants=kindred-gate.service kindred-first-pods.service kindred-early-kubelet.service",
      "After=kindred-gate.service kindred-early-kubelet.service containerd.service",
    ],
  }),
];

export function unitFile(name: string, sections: Readonly<Record<string, readonly string[]>>): NodeFile {
  const lines = Object.entries(sections).flatMap(([section, settings]) => [`[${section}]`, ...settings]);
  return { path: `${UNITS}/${name}`, content: `${lines.join("\n")}\n` };
}
