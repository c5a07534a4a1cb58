import { describe, expect, test } from "vitest";
import { createCluster, eventually, inLab, NODE_IMAGE } from "../../src/index.ts";
import { isAlive, managerPid, playground, portsOn } from "../../src/load-balancers.ts";
import { ask } from "../../src/traffic.ts";

describe.runIf(inLab)("the manager of --cloud-provider (lab only: needs socat)", () => {
  test("stops and starts with its cluster, and exits when that is removed behind its back", async () => {
    await using cluster = await createCluster({
      name: "life",
      extensions: { cloudProvider: { publishPorts: true, image: NODE_IMAGE } },
    });
    const web = await playground(cluster, "web");
    const host = await web.serve("life-control-plane");
    await eventually(() => ask({ host: "127.0.0.1", port: 80 }));

    const first = await managerPid(cluster);
    await cluster.kindred(["stop", "cluster"]);
    await eventually(async () => expect(await isAlive(first)).toBe(false), 10_000);
    expect((await cluster.engine(["ps", "--quiet", "--filter", "label=io.kindred.owner=life"])).stdout).toBe(
      "",
    );

    await cluster.kindred(["start", "cluster", "--ready"]);
    await eventually(() => Promise.all([ask({ host }), ask({ host: "127.0.0.1", port: 80 })]));
    await web.change({ ports: portsOn(81) });
    await eventually(() => Promise.all([ask({ host, port: 81 }), ask({ host: "127.0.0.1", port: 81 })]));

    const second = await managerPid(cluster);
    await cluster.engine(["rm", "--force", "--volumes", "life-control-plane"]);
    await eventually(async () => expect(await isAlive(second)).toBe(false));
    expect(await web.containers()).toEqual([]);
  });

  test("delete cluster leaves no balancer, even with the manager dead", async () => {
    await using cluster = await createCluster({ name: "dead", args: ["--cloud-provider"] });
    const web = await playground(cluster, "web");
    await web.expose();
    await web.address();
    process.kill(await managerPid(cluster), "SIGKILL");
    expect(await web.containers()).toHaveLength(1);
    await cluster.delete();
    expect(await web.containers()).toEqual([]);
  });

  test("serves a cluster with three control planes, and ends with it", async () => {
    const args = ["--cloud-provider", "--control-planes", "3", "--workers", "1"];
    await using cluster = await createCluster({ name: "three", args });
    const web = await playground(cluster, "web");
    await web.serve("three-worker");
    expect((await web.service()).metadata.annotations).toBeUndefined();
    const pid = await managerPid(cluster);
    await cluster.delete();
    await eventually(async () => expect(await isAlive(pid)).toBe(false), 10_000);
    expect(await web.containers()).toEqual([]);
  });
});
