import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createCluster, docker, engineContents, scratchDirectory } from "../../src/index.ts";
import { playground } from "../../src/load-balancers.ts";

test("a cluster keeps to its engine when docker's context changes", async () => {
  const env = { DOCKER_CONFIG: scratchDirectory(), KINDRED_PROVIDER: "" };
  await docker(["context", "create", "other", "--docker", "host=unix:///run/podman/podman.sock"], { env });
  const onPodman = await engineContents("podman");
  const cluster = await createCluster({ name: "contexts", args: ["--cloud-provider"], env });
  await docker(["context", "use", "other"], { env });
  // kubectl writes the file anew, and must keep the record of the engine.
  await cluster.kubectl(["config", "set-context", "--current", "--namespace=default"]);
  const kubeconfig = readFileSync(cluster.kubeconfig, "utf8");

  await (await playground(cluster, "switched")).serve("contexts-control-plane");
  expect(await engineContents("podman")).toEqual(onPodman);

  const refusal = await cluster.kindred(["delete", "cluster"], { reject: false });
  expect(refusal).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("docker with DOCKER_CONTEXT=default"),
  });
  expect(readFileSync(cluster.kubeconfig, "utf8")).toBe(kubeconfig);

  await cluster.kindred(["delete", "cluster"], { env: { DOCKER_CONTEXT: "default" } });
  expect(readFileSync(cluster.kubeconfig, "utf8")).not.toContain("kind-contexts");
  expect((await engineContents("docker")).containers).toEqual([]);
});
