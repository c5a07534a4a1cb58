import { join } from "node:path";
import { expect } from "vitest";
import { engineContents } from "./engines.ts";
import { NODE_IMAGE, scratchDirectory } from "./environment.ts";
import { kindred, program, type Program } from "./programs.ts";
import { pathWithout } from "./transports.ts";

/** A pod template as kwok's users write them. */
export function fakePodTemplate(app: string, extra: object = {}): object {
  const tolerations = [{ key: "kwok.x-k8s.io/node", operator: "Exists", effect: "NoSchedule" }];
  const containers = [{ name: "main", image: "no-such-image" }];
  return {
    metadata: { labels: { app } },
    spec: { nodeSelector: { type: "kwok" }, tolerations, containers, ...extra },
  };
}

/** Resolves once the Deployment is Available. */
export async function deployFakePods(
  kubectl: Program,
  name: string,
  replicas: number,
  extra?: object,
): Promise<void> {
  const spec = { replicas, selector: { matchLabels: { app: name } }, template: fakePodTemplate(name, extra) };
  const input = JSON.stringify({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name }, spec });
  await kubectl(["apply", "--validate=false", "--filename", "-"], { input });
  await kubectl(["rollout", "status", `deployment/${name}`, "--timeout=180s"]);
}

export interface KwokctlCluster {
  readonly kwokctl: Program;
  readonly kubectl: Program;
}

/** Has kwokctl create a cluster through the kind shim, run a pod on a fake node, and delete it after `more`. */
export async function withKwokctl(
  engine: string,
  more?: (cluster: KwokctlCluster) => Promise<void>,
): Promise<void> {
  const env = {
    PATH: await pathWithShim(engine),
    KUBECONFIG: join(scratchDirectory(), "kubeconfig"),
    KWOK_WORKDIR: scratchDirectory(),
    KWOK_KUBE_VERSION: NODE_IMAGE.split(":").at(-1),
    KINDRED_PROVIDER: undefined,
  };
  const kwokctl: Program = (args) => program("kwokctl")(args, { env });
  const kubectl: Program = (args, options) => program("kubectl")(args, { ...options, env });
  // Nodes do not have the controller's image under this name, so it runs only if kwokctl's load works.
  const image = process.env.LAB_KWOK_IMAGE ?? "";
  const controllerImage = image.replace("registry.k8s.io", "example.test");
  await program(engine)(["tag", image, controllerImage]);

  const before = await engineContents(engine);
  try {
    await kwokctl([
      ...["create", "cluster", "--runtime", engine === "docker" ? "kind" : `kind-${engine}`],
      ...["--kind-node-image", NODE_IMAGE, "--kwok-controller-image", controllerImage],
    ]);
    // With kwokctl's default range, which lies outside the pod subnet, the controller manager cannot restart.
    await kwokctl(["scale", "node", "--replicas", "1", "--param", '.podCIDR="10.244.1.0/24"']);
    await deployFakePods(kubectl, "first", 1);
    expect((await kubectl(["get", "pods", "--output", "jsonpath={..nodeName}"])).stdout).toBe("node-000000");
    await more?.({ kwokctl, kubectl });
  } finally {
    await kwokctl(["delete", "cluster"]);
  }
  expect(await engineContents(engine)).toEqual(before);
}

/** Every program on PATH but the other engines, with kindred in the place of kind. */
async function pathWithShim(engine: string): Promise<string> {
  const bin = pathWithout(...["kind", "docker", "podman", "nerdctl"].filter((name) => name !== engine));
  await kindred(["install", "kind-shim", bin]);
  return bin;
}
