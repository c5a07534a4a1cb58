import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configFile, NODE_IMAGE, scratchDirectory } from "./environment.ts";
import { kindred, type Program, program } from "./programs.ts";

/** Installs the shim, and runs it as Podman Desktop does: with the engines on PATH, but not node. */
export async function installShim(env: Readonly<Record<string, string>>): Promise<Program> {
  const directory = scratchDirectory();
  await kindred(["install", "kind-shim", directory]);
  const shim = program(join(directory, "kind"));
  return (args, options) =>
    shim(args, { ...options, env: { PATH: "/usr/sbin:/usr/bin", ...env, ...options?.env } });
}

export interface CreateCall {
  readonly args: readonly string[];
  readonly input?: string;
}

/**
 * How each tool asks for a cluster. The calls are synthetic: their shape is read from each tool's source.
 * A tool that passes no image gets the lab's through its config.
 */
export function createCalls(name: string, kubeconfig: string): Record<string, CreateCall> {
  const image = NODE_IMAGE;
  const file = configFile({
    name,
    nodes: [{ role: "control-plane", image }],
    containerdConfigPatches: [
      '[plugins."io.containerd.grpc.v1.cri".registry]\n  config_path = "/etc/containerd/certs.d"',
    ],
  });
  const input = readFileSync(file, "utf8");
  const call = (flags: readonly string[]): CreateCall => ({ args: ["create", "cluster", ...flags], input });
  return {
    "kind-action": call([
      ...[`--name=${name}`, "--wait=60s", `--image=${image}`],
      ...[`--config=${file}`, `--kubeconfig=${kubeconfig}`, "--verbosity=0"],
    ]),
    ctlptl: call(["--name", name, "--image", image, "--config", "-"]),
    kubetest2: call([
      ...["--name", name, "--image", image],
      ...["--config", file, "--kubeconfig", kubeconfig, "--verbosity", "3"],
    ]),
    "e2e-framework": call(["--name", name, "--config", file, "--image", image]),
    kubebuilder: call(["--name", name, "--image", image]),
    "Podman Desktop": call(["--config", file, "--kubeconfig", kubeconfig]),
    "chart-testing": call(["--name", name, "--config", file, "--image", image, "--wait", "1m0s"]),
    "the local-registry recipe": call(["--config=-"]),
    "Knative quickstart": call(["--wait=120s", "--config=-"]),
  };
}
