import { StepResult } from "../../../../base/steps/result.ts";
import { type Step, triedEarly } from "../../../../base/steps/runner.ts";
import type { KubernetesObject } from "../../../../contract/cluster.ts";
import { runPhase } from "../../../node/kubeadm-phases.ts";
import { isAtLeast } from "../../../../plan/kubeadm/version.ts";
import type { Creation } from "../creation.ts";
import { DNS_PHASE, finishControlPlane, PROXY_PHASE, startControlPlane } from "./control-plane.ts";
import { renderCoreDns } from "./coredns.ts";

/** Kubernetes itself does not come up, so the plain way would only fail again, and later. */
const KUBERNETES_FAILURES = [
  "CONTROL_PLANE_FAILED",
  "KUBELET_FAILED",
  "PODS_FAILED",
  "CONTAINERD_FAILED",
  "BALANCER_FAILED",
] as const;

/**
 * `kubeadm init` in parts, each as early as it can run. If the first part fails, the plain step runs the whole
 * of it. If it succeeds, the plain step is skipped, and the later parts are all required.
 */
export function phasedInitSteps(creation: Creation): Step[] {
  const { first, api } = creation;
  const dns = new StepResult<KubernetesObject[]>();
  let isPhased = false;
  const isWhole = (): boolean => !isPhased;
  const addon = (id: string, phase: string): Step => ({
    id,
    needs: ["finish-init"],
    before: ["join-control-planes"],
    skip: isWhole,
    run: (context) => runPhase(first.value, phase, context),
  });
  return [
    {
      id: "api-server",
      title: "Starting control-plane",
      needs: ["prepare-first-node", "balancer"],
      before: ["kubeadm-init"],
      optional: true,
      fatalCodes: KUBERNETES_FAILURES,
      async run(context) {
        api.value = await startControlPlane(creation, context);
        isPhased = true;
      },
    },
    {
      id: "finish-init",
      title: "Configuring control-plane",
      needs: ["kubeadm-init"],
      before: ["control-plane"],
      skip: isWhole,
      run: (context) => finishControlPlane(first.value, context),
    },
    ...triedEarly(addon("install-proxy", PROXY_PHASE), {
      needs: ["kubeadm-init"],
      // In 1.29 each kubeadm process creates the admins' role binding, and the loser of that race fails.
      skip: () => isWhole() || first.value.version.minor === 29,
    }),
    {
      id: "render-dns",
      needs: ["api-server-launched", "name-host"],
      // Older kubeadm cannot print the manifest for a config.
      skip: () => !isAtLeast(first.value.version, 32),
      optional: true,
      async run(context) {
        const { hostAddress } = creation;
        dns.value = await renderCoreDns(
          first.value,
          hostAddress.isSet ? hostAddress.value : undefined,
          context,
        );
      },
    },
    ...triedEarly(
      { ...addon("install-dns", DNS_PHASE), before: ["name-host-in-dns"] },
      {
        needs: ["kubeadm-init", "render-dns"],
        skip: () => isWhole() || !dns.isSet,
        run: ({ signal }) => api.value.apply(dns.value, { signal }),
      },
    ),
  ];
}
