import { afterAll, expect, test } from "vitest";
import { eventually, kind, NODE_IMAGE, podman, RESOLVE_KUBERNETES, testCluster } from "../../src/index.ts";
import { playground } from "../../src/load-balancers.ts";
import { ask } from "../../src/traffic.ts";

const cluster = testCluster({
  name: "kind",
  provider: "podman",
  env: { KIND_EXPERIMENTAL_PROVIDER: "podman" },
});
afterAll(async () => {
  await podman(["rm", "--force", "--time", "0", "--ignore", "ccm"]);
  await cluster.delete();
});

test("the real kind boots the lab's node image on rootless podman, with no patch", async () => {
  await kind(["create", "cluster", "--image", NODE_IMAGE, "--wait", "4m"], { env: cluster.env });
  await cluster.kubectl(["rollout", "status", "deployment/coredns", "--namespace=kube-system"]);
  // kube-proxy learns of CoreDNS a moment after it is ready.
  expect(await eventually(() => cluster.runPod(RESOLVE_KUBERNETES))).toContain("10.96.0.1");
});

test("a manager in a container that has only the user's podman.sock serves a Service on loopback", async () => {
  const socket = `${process.env.XDG_RUNTIME_DIR}/podman/podman.sock:/run/podman/podman.sock`;
  await podman([
    "run",
    "--detach",
    "--name=ccm",
    "--network=kind",
    "--volume",
    socket,
    process.env.LAB_CCM_IMAGE,
  ]);
  const web = await playground(cluster, "web");
  await Promise.all([web.addServer("a", "kind-control-plane"), web.expose()]);

  for (const protocol of ["TCP", "UDP"]) {
    await eventually(async () => {
      const published = (await web.service()).metadata.annotations?.["kindred/published"];
      // An ordinary user cannot open port 80.
      const spare = new RegExp(`80/${protocol}=127\\.0\\.0\\.1:(2\\d{4})`);
      expect(published).toMatch(spare);
      expect((await ask({ host: "127.0.0.1", port: Number(spare.exec(published)[1]), protocol })).pod).toBe(
        "a",
      );
    });
  }
});
