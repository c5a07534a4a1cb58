import { expect, test } from "vitest";
import { sleeper } from "../../src/cluster-checks.ts";
import { BUSYBOX_IMAGE, eventually, program, useCluster } from "../../src/index.ts";

interface Check {
  id: string;
  status: string;
  remedy: string;
}

const cluster = useCluster({ name: "notes" });
const CONTAINER = {
  name: "app",
  image: "app:latest",
  command: ["sh", "-c", "trap exit TERM; sleep 1d & wait"],
};

/** It rejects unless `status` exits with 0. */
async function notes(): Promise<Check[]> {
  const { checks } = JSON.parse((await cluster.kindred(["status", "-o", "json"])).stdout) as {
    checks: Check[];
  };
  return checks.filter(({ status }) => status === "warning");
}

test("notes each stuck workload with the command that mends it, and still exits with 0", async () => {
  expect(await notes()).toEqual([]);
  await cluster.engine(["tag", BUSYBOX_IMAGE, "app:latest"]);
  await cluster.kindred(["load", "docker-image", "app:latest"]);
  await cluster.apply(sleeper("web", { containers: [CONTAINER] }), {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "files" },
    spec: { accessModes: ["ReadWriteMany"], resources: { requests: { storage: "1Mi" } } },
  });
  await cluster.kubectl(["expose", "deployment", "web", "--type=LoadBalancer", "--port=80"]);
  await cluster.kubectl(["create", "ingress", "web", "--rule=web.localhost/*=web:80"]);
  await cluster.kubectl(["autoscale", "deployment", "web", "--max=2"]);

  const update = (flag: string): unknown =>
    expect.stringContaining(`kindred update cluster ${flag} --name notes`);
  await eventually(async () => {
    expect(await notes()).toMatchObject([
      { id: "services", remedy: update("--cloud-provider") },
      { id: "ingress", remedy: update("--ingress") },
      { id: "claims", remedy: update("--shared-storage") },
      { id: "metrics", remedy: update("--metrics") },
      { id: "images", remedy: expect.stringContaining("patch deployment web") },
    ]);
  });
  expect((await cluster.kindred(["status"])).stdout).toContain(
    "! services LoadBalancer Service default/web has no",
  );
});

test("the command of an image's note gets a Deployment, and then a lone pod, running", async () => {
  for (const running of ["deployment/web", "pod/lone"]) {
    if (running === "pod/lone")
      await cluster.apply({
        apiVersion: "v1",
        kind: "Pod",
        metadata: { name: "lone" },
        spec: { containers: [CONTAINER] },
      });
    const { remedy } = await eventually(async () => {
      const note = (await notes()).find(({ id }) => id === "images");
      expect(note?.remedy).toContain(running.replace("/", " "));
      return note as Check;
    });
    await program("sh")(["-ec", remedy], { env: cluster.env });
    await eventually(() => cluster.kubectl(["exec", running, "--", "true"]));
    await eventually(async () => expect((await notes()).map(({ id }) => id)).not.toContain("images"));
  }
});
