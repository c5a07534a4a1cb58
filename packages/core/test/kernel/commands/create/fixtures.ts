import { fakeProvider } from "../../../../../provider-kit/src/testing/index.ts";
import { createKindred } from "../../../../src/index.ts";

export const IMAGE = "example.test/node:v1.34.0";
export const BOOTED =
  "[\u001b[0;32m  OK  \u001b[0m] Reached target \u001b[0;1;39mmulti-user.target\u001b[0m - Multi-User System.";
const CONTAINERD = 'version = 2\n[plugins."io.containerd.grpc.v1.cri"]\nrestrict_oom_score_adj = false\n';

export function nodeImage(files = {}) {
  return {
    names: [IMAGE],
    files: { "/kind/version": "v1.34.0\n", "/etc/containerd/config.toml": CONTAINERD, ...files },
  };
}

/** An engine on which nodes boot, for everything up to kubeadm. */
export function engine({ capabilities = "000001ffffffffff", ...options } = {}) {
  const commands = [];
  const provider = fakeProvider({
    images: [nodeImage(), "docker.io/library/haproxy:3.0-alpine"],
    logs: () => [BOOTED],
    exec({ argv, container }) {
      commands.push(argv.join(" "));
      if (!argv.join(" ").includes("CapEff")) return undefined;
      return { stdout: `CapEff:\t${capabilities}\n${container.readFile("/etc/containerd/config.toml")}` };
    },
    ...options,
  });
  const events = [];
  const create = ({ cluster = {}, env = {}, addons, ...rest } = {}) =>
    createKindred({ provider, env, addons }).create({
      image: IMAGE,
      config: { object: { kind: "Cluster", apiVersion: "kind.x-k8s.io/v1alpha4", ...cluster } },
      stopBeforeKubernetes: true,
      kubeconfig: false,
      onEvent: (event) => events.push(event),
      ...rest,
    });
  return {
    provider,
    commands,
    events,
    create,
    names: async () => (await provider.containers.list({}, {})).map(({ name }) => name).sort(),
    warnings: () =>
      events.filter(({ type }) => type === "warning").map(({ message, remedy }) => `${message} ${remedy}`),
  };
}
